"""The first stage of a supplier's delivery: an update's rows get the values that earlier deliveries brought."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names, fold, is_similar
from transformations.options.stage import Merging, Stage, Target
from transformations.options.steps import MappingStep
from transformations.steps.mapped_sources import for_file, source_of
from transformations.steps.mapping import apply_mapping
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.later_fixes import FIXED, LaterFixes
from transformations.table.reference import Reference
from transformations.table.rejects import Fault
from transformations.table.supplied import KEY, SUPPLIED, VALUE, Merged, key_text, positions
from transformations.table.table import Table

ApplyStage = Callable[[Table, Stage, Context], Table]


def apply_merging(table: Table, step: Merging, context: Context, apply_stage: ApplyStage) -> Table:
    stated = step.is_update or context.report.format in step.update_formats
    stated = stated if context.is_update is None else context.is_update
    is_update = bool(context.settled("update", ["yes"] if stated else []))
    deleted_ids = table.ids[_says_delete(table)]
    elsewhere = _of_other_files(table, step, context)
    context.later_fixes = LaterFixes()
    if step.choosing:
        chosen = (
            _lenient(table, step.choosing, len(step.key), bool(len(deleted_ids)), context)
            if is_update
            else step.choosing
        )
        table, taken = apply_mapping(table, chosen, context), {field.name for field in chosen.fields}
        left_out = (field.name for field in step.choosing.fields if field.name not in taken)
        table = table.with_columns(table.columns | dict.fromkeys(left_out, Column.absent(len(table))))
    is_deleted = np.isin(table.ids, deleted_ids) | _says_delete(table)
    delivered = [name for name, column in table.columns.items() if not column.is_absent]
    if is_update and (earlier := context.references.get(SUPPLIED)):
        table = _with_earlier(table, earlier, step, context, apply_stage)
        delivered = [table.names.find(name) or name for name in delivered]
    elif elsewhere and (earlier := context.references.get(SUPPLIED)):
        table = _with_earlier(table, earlier, replace(step, choosing=None), context, apply_stage, only=elsewhere)
    context.merged = Merged(table, delivered, is_deleted, is_update)
    return context.drop(table, is_deleted, Message("deletions"))


def _of_other_files(table: Table, step: Merging, context: Context) -> list[str]:
    """The fields that only another kind of file fills, such as the stock. A whole delivery has no say about them."""
    fields = [field for field in step.choosing.fields if field.exceptions] if step.choosing else []
    return [field.name for field in fields if for_file(field, context.report.format, table.names)[0].source == ""]


def _says_delete(table: Table) -> Mask:
    if (name := table.names.find("mode")) is None:
        return np.zeros(len(table), bool)
    return arrays.as_mask(pc.equal(pc.utf8_lower(arrays.trimmed(table.columns[name].text)), "delete"))


def _lenient(table: Table, step: MappingStep, key_size: int, deletes: bool, context: Context) -> MappingStep:
    """An update need not have every column. But one that was only renamed must not pass for one that is left out."""
    sources = {
        field.name: source_of(for_file(field, context.report.format, table.names)[0], table.names)
        for field in step.fields
    }
    wanted = {field: source.columns for field, source in sources.items() if source and source.columns}
    found = {field: names for field, names in wanted.items() if all(map(table.names.find, names))}
    used = {fold(name) for names in found.values() for name in names}
    unused = [name for name in table.columns if fold(name) not in used]
    missing = [
        name
        for field in step.fields
        if field.required and field.name not in found
        for name in wanted.get(field.name, ())
    ]
    if (len(found) <= key_size and not deletes) or any(is_similar(a, b) for a in missing for b in unused):
        return step
    if missing and unused and not step.keep_unmapped:
        context.report.tell(Message("update_leaves_out", names=unused))
    if context.is_update:  # a standard's update carries only some columns, whatever the fields ask for
        found = {field: names for field, names in found.items() if not _is_absent(table, names)}
    return step.model_copy(
        update={"fields": [field for field in step.fields if field.name in found or field.name not in wanted]}
    )


def _is_absent(table: Table, names: Sequence[str]) -> bool:
    return all(table.columns[table.names.find(name) or name].is_absent for name in names)


def _with_earlier(
    table: Table, earlier: Reference, step: Merging, context: Context, apply_stage: ApplyStage, only: Sequence[str] = ()
) -> Table:
    kept = [name.removeprefix(VALUE) for name in earlier.names if name.startswith(VALUE)]
    kept = [name for name in kept if not only or name in only]
    if step.choosing and not step.choosing.keep_unmapped:
        fields = [field.name for field in step.choosing.fields]
        lost = [name for name in fields if name not in kept and name in table.columns and table.columns[name].is_absent]
        if lost and set(kept) - set(fields):
            raise Refusal(Message("mapping_changed", names=lost))
        kept = [name for name in kept if name in fields]
    spelt = {table.names.find(name): name for name in kept}
    table = table.with_columns({spelt.get(name, name): column for name, column in table.columns.items()})
    wanted = [name for name in kept if name not in table.columns or table.columns[name].is_absent]
    padded = table.with_columns(table.columns | {name: Column.absent(len(table)) for name in wanted})
    keys = keys_of(padded, step.key, context, apply_stage)
    if len(table) and not arrays.filled(keys).any() and any(Names(wanted).find(name) for name in step.key):
        raise Refusal(Message("key_not_mapped", names=step.key))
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
    return table.with_columns({name: table.columns[name] for name in (*kept, *table.columns)})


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
    trial = _KeepingAll(context.limits, answers=context.answers, readings=context.readings, stages=context.stages)
    trial.references, trial.corrections, trial.is_update = context.references, context.corrections, context.is_update
    trial.report.format, trial.report.conventions = context.report.format, dict(context.report.conventions)
    for trial.step, stage in list(enumerate(context.stages or ()))[first:]:
        if not isinstance(stage.step, Target):
            rows = apply_stage(rows, stage, trial)
    return key_text(rows, key)
