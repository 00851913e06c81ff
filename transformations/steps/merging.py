"""The first stage of a supplier's delivery: an update's rows get the values that earlier deliveries brought."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.merging import FROM_TEMPLATE
from transformations.options.stage import Merging, Stage, Target
from transformations.steps.deletions import MODE, is_delete, is_made_by_steps, says_delete
from transformations.steps.mapped_sources import for_file
from transformations.steps.mapping import apply_mapping
from transformations.steps.update_columns import has_price, lenient, still_valid
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.later_fixes import FIXED, LaterFixes
from transformations.table.reference import Reference
from transformations.table.rejects import Fault
from transformations.table.supplied import (
    KEY,
    SEPARATOR,
    SOURCE,
    SUPPLIED,
    VALUE,
    Merged,
    is_among,
    is_from,
    key_text,
    positions,
)
from transformations.table.table import Table

ApplyStage = Callable[[Table, Stage, Context], Table]


def apply_merging(table: Table, step: Merging, context: Context, apply_stage: ApplyStage) -> Table:
    is_declared = context.report.format in step.update_formats if context.is_update is None else context.is_update
    stated = is_declared or (step.is_update and context.is_update is None)
    is_update = bool(context.settled("update", ["yes"] if stated else []))
    deleted_ids = table.ids[says_delete(table)]
    elsewhere = _of_other_files(table, step, context)
    context.later_fixes = LaterFixes()
    if step.is_template and is_update:
        unused = (name for name, column in table.columns.items() if arrays.blank(column.text).all())
        table = table.with_columns(table.columns | {n: replace(table.columns[n], is_absent=True) for n in unused})
    if step.choosing:
        chosen = lenient(table, step.choosing, len(step.key), is_declared, context) if is_update else step.choosing
        table, taken = apply_mapping(table, chosen, context), {field.name for field in chosen.fields}
        left_out = (field.name for field in step.choosing.fields if field.name not in taken)
        table = table.with_columns(table.columns | dict.fromkeys(left_out, Column.absent(len(table))))
    is_deleted = np.isin(table.ids, deleted_ids) | says_delete(table)
    delivered = [name for name, column in table.columns.items() if not column.is_absent]
    leaves_prices, cannot_be_added = False, table.ids[:0]
    if is_update and (earlier := context.references.get(SUPPLIED)):
        kept = _stored_columns(table, earlier, step, is_declared, context)
        table, is_known = _with_earlier(table, earlier, kept, step.key, context, apply_stage)
        delivered = [table.names.find(name) or name for name in delivered]
        leaves_prices = has_price(kept) and not has_price(delivered)
        if leaves_prices and is_declared and context.is_update is None:
            cannot_be_added = table.ids[~is_known]
    elif elsewhere and (earlier := context.references.get(SUPPLIED)):
        kept = [name for name in elsewhere if VALUE + name in earlier.names]
        table, _ = _with_earlier(table, earlier, kept, step.key, context, apply_stage)
    if context.deleted_later is not None:
        is_gone = is_among(keys_of(table, step.key, context, apply_stage), context.deleted_later)
        table, is_deleted = context.drop(table, is_gone, Message("deletions.later")), is_deleted[~is_gone]
    if context.later_jobs and (earlier := context.references.get(SUPPLIED)):
        table = _with_newer(table, earlier, step.key, context, apply_stage)
    if is_made_by_steps(context.stages or ()):
        is_deleted |= is_delete(keys_of(table, [MODE], context, apply_stage))
    deleted_keys = keys_of(table.keep(is_deleted), step.key, context, apply_stage)
    context.merged = Merged(table, delivered, is_deleted, deleted_keys, is_update, leaves_prices)
    table = context.drop(table, is_deleted, Message("deletions"))
    return context.reject(table, [Fault.of(np.isin(table.ids, cannot_be_added), Message("unknown_article"))])


def _of_other_files(table: Table, step: Merging, context: Context) -> list[str]:
    """The fields that only another kind of file fills, such as the stock. A whole delivery has no say about them."""
    fields = [field for field in step.choosing.fields if field.exceptions] if step.choosing else []
    return [field.name for field in fields if for_file(field, context.report.format, table.names)[0].source == ""]


def _stored_columns(table: Table, earlier: Reference, step: Merging, is_declared: bool, context: Context) -> list[str]:
    """Those that the update is laid over."""
    kept = [name.removeprefix(VALUE) for name in earlier.names if name.startswith(VALUE)]
    if not step.choosing or step.choosing.keep_unmapped:
        return still_valid(table, kept, is_declared, context)
    fields = [field.name for field in step.choosing.fields]
    lost = [name for name in fields if name not in kept and name in table.columns and table.columns[name].is_absent]
    if lost and {name for name in kept if not name.endswith(FROM_TEMPLATE)} - set(fields):
        raise Refusal(Message("mapping_changed", names=lost))
    return [name for name in kept if name in fields or name.endswith(FROM_TEMPLATE)]


def _with_earlier(
    table: Table, earlier: Reference, kept: list[str], key: Sequence[str], context: Context, apply_stage: ApplyStage
) -> tuple[Table, Mask]:
    """Also tells which rows name a stored article."""
    spelt = {table.names.find(name): name for name in kept}
    table = table.with_columns({spelt.get(name, name): column for name, column in table.columns.items()})
    wanted = [name for name in kept if name not in table.columns or table.columns[name].is_absent]
    padded = table.with_columns(table.columns | dict.fromkeys(wanted, Column.absent(len(table))))
    keys = keys_of(padded, key, context, apply_stage)
    if wanted and (lacking := _lacking_parts(padded, keys, wanted, earlier, key, context, apply_stage)):
        raise Refusal(Message("key_not_mapped.update", names=lacking))
    rows = positions(keys, earlier.column(KEY).text)
    for name in earlier.names:
        if context.later_fixes and name.startswith(FIXED):
            context.later_fixes.load(name, table.ids, earlier.column(name).take(rows))
    for name in wanted:
        column = replace(earlier.column(VALUE + name).take(rows), is_absent=False)
        table = table.with_column(name, context.introduce(table, name, column))
    for name in kept:
        if (gaps := table.unstated(column := table.columns[name]) & (rows >= 0)).any():
            table = table.with_column(name, column.where(gaps, earlier.column(VALUE + name).take(rows)))
    return table.with_columns({name: table.columns[name] for name in (*kept, *table.columns)}), rows >= 0


def _with_newer(
    table: Table, stored: Reference, key: Sequence[str], context: Context, apply_stage: ApplyStage
) -> Table:
    """A price list that is accepted late must not bring back its stock, if a stock file has passed it."""
    rows = positions(keys_of(table, key, context, apply_stage), stored.column(KEY).text)
    for name in (name.removeprefix(SOURCE) for name in stored.names if name.startswith(SOURCE)):
        if own := table.names.find(name):
            is_newer = is_from(stored.column(SOURCE + name).take(rows).text, context.later_jobs)
            table = table.with_column(own, table.columns[own].where(is_newer, stored.column(VALUE + name).take(rows)))
    return table


def _lacking_parts(
    table: Table,
    keys: Text,
    left_out: Sequence[str],
    earlier: Reference,
    key: Sequence[str],
    context: Context,
    apply_stage: ApplyStage,
) -> list[str]:
    """The fields of the key that are empty throughout, and would not be if the update had the columns it leaves out."""
    if not len(table) or not (blank := _blank_parts(keys, key)):
        return []
    probe = table.slice(0, 1)
    for name in left_out:
        stored = earlier.column(VALUE + name)
        if len(filled := np.flatnonzero(arrays.filled(stored.text))):
            probe = probe.with_column(name, replace(stored.take(filled[:1]), is_absent=False))
    still_blank = _blank_parts(keys_of(probe, key, context, apply_stage), key)
    return [name for name in blank if name not in still_blank]


def _blank_parts(keys: Text, key: Sequence[str]) -> list[str]:
    parts = pc.split_pattern(arrays.kept(keys, arrays.filled(keys)), SEPARATOR)
    return [name for place, name in enumerate(key) if arrays.blank(pc.list_element(parts, place)).all()]


@dataclass
class _KeepingAll(Context):
    def reject(self, table: Table, faults: Sequence[Fault]) -> Table:
        return table

    def drop(self, table: Table, unwanted: Mask, message: Message) -> Table:
        return table


def keys_of(rows: Table, key: Sequence[str], context: Context, apply_stage: ApplyStage, first: int = 1) -> Text:
    """The key that the stages from `first` on make for each row, even for one that they would reject or filter."""
    if not len(rows):
        return arrays.texts([])
    return key_text(after_stages(rows, context, apply_stage, first), key)


def after_stages(rows: Table, context: Context, apply_stage: ApplyStage, first: int) -> Table:
    """What the stages make of rows if they reject and filter none."""
    trial = _KeepingAll(context.limits, answers=context.answers, readings=context.readings, stages=context.stages)
    trial.references, trial.corrections, trial.is_update = context.references, context.corrections, context.is_update
    trial.choices = context.choices
    trial.report.format, trial.report.conventions = context.report.format, dict(context.report.conventions)
    for trial.step, stage in list(enumerate(context.stages or ()))[first:]:
        if not isinstance(stage.step, Target):
            rows = apply_stage(rows, stage, trial)
    return rows
