"""The last stage of a run that has a target: its columns in their order, and rows that each name one record."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.parser import parse_expression
from transformations.messages.errors import Refusal
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.names import Names
from transformations.options.row_steps import ComputeStep
from transformations.options.stage import Target
from transformations.steps.duplicates import key_fault
from transformations.steps.evaluate import Evaluator
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.keys import differing_rows, first_rows, record_codes
from transformations.table.reference import Reference
from transformations.table.rejects import Fault, quoted
from transformations.table.supplied import LIVE, is_among, key_text, positions
from transformations.table.table import Table


def fit_target(table: Table, target: Target, context: Context) -> Table:
    table = _in_target_columns(table, target, context)
    if context.is_update:
        if not target.key or _is_numbered(target, context):
            raise Refusal(Message("update_needs_key"))
        target = replace(target, is_update=True)
    if not target.key or not len(table):
        return table
    if unmapped := [name for name in target.needed if name not in table.columns or table.columns[name].is_absent]:
        if target.is_update:
            raise Refusal(Message("key_not_mapped", names=unmapped))
        context.report.tell(Message("key_not_mapped.kept", names=unmapped))
        return table
    table = _checked_keys(table, target, context)
    if target.unique and context.merged and context.merged.is_update and (live := context.references.get(LIVE)):
        return context.reject(table, list(_repeats_of_live(table, target, live, context.merged.deleted_keys, context)))
    return table


def _is_numbered(target: Target, context: Context) -> bool:
    """A row's number in an update says nothing of which record it is."""
    computing = [stage.step for stage in context.stages or () if isinstance(stage.step, ComputeStep)]
    fields = (field for step in computing for field in step.fields if field.name in target.key)
    return any(parse_expression(field.expression).has("row_number") for field in fields)


def _repeats_of_live(table: Table, target: Target, live: Reference, deleted: Text, context: Context) -> Iterator[Fault]:
    """The rule `unique` has seen only the update's rows. An article may keep the value that it has."""
    tested = (name for each in target.unique if each.when for name in parse_expression(each.when).column_names())
    wanted = (*target.key, *(each.name for each in target.unique), *tested)
    names = [name for name in map(Names(live.names).find, wanted) if name]
    if not names:
        return
    articles = Table({name: live.column(name) for name in names}, np.arange(len(live.column(names[0]).text)))
    live_keys, own_keys = key_text(articles, target.key), key_text(table, target.key)
    stays, partner = ~is_among(live_keys, own_keys, deleted), positions(own_keys, live_keys)
    for field in target.unique:
        if (name := table.names.find(field.name)) and (found := articles.names.find(name)):
            new, old = table.columns[name], articles.columns[found]
            is_new = arrays.filled(new.text) & arrays.as_mask(pc.not_equal(new.text, old.take(partner).text))
            is_new &= _holds(field.when, table, context)
            rows = is_new & is_among(new.text, arrays.kept(old.text, stays & _holds(field.when, articles, context)))
            message = Message("not_unique.among_articles", name=name, value=Message("repeated_key.value"))
            yield Fault.of(rows, message, name, new, value=quoted(arrays.kept(new.text, rows)))


def _holds(condition: str | None, table: Table, context: Context) -> Mask | bool:
    """Without the condition's columns, every row may be concerned."""
    if condition is None or not all(map(table.names.find, parse_expression(condition).column_names())):
        return True
    return Evaluator(table, Context(context.limits), condition, Message("needed_by.key")).test()


def _in_target_columns(table: Table, target: Target, context: Context) -> Table:
    found = {table.names.find(name): name for name in target.columns or target.key}
    if not target.columns:
        return table.with_columns({found.get(name, name): column for name, column in table.columns.items()})
    if foreign := [name for name in table.columns if name not in found]:
        as_read = () if target.is_mapped or context.as_read is None else context.as_read.columns
        if supplied := [name for name in foreign if name in as_read]:
            raise Refusal(
                Message("foreign_columns", names=supplied, suggestion=suggestion(supplied[0], target.columns))
            )
        context.report.tell(Message("columns_left_out", names=foreign))
    return table.with_columns({name: table.columns[own] for own, name in found.items() if own})


def _checked_keys(table: Table, target: Target, context: Context) -> Table:
    """An update cannot tell which of a key's differing rows is meant, so it takes none of them."""
    key = {name: table.columns[name].text for name in (*target.key, *target.within) if name in table.columns}
    if not (names := list(target.needed or key)):
        return table
    keyless = arrays.blank_rows((key[name] for name in target.needed), len(table)) & bool(target.needed)
    codes = record_codes(key, len(table))
    first = first_rows(codes)[codes]
    repeats = (first != np.arange(len(table))) & ~keyless
    differing = differing_rows((own.text for name, own in table.columns.items() if name not in key), repeats, first)
    shared, others = _in_conflict(differing, first)
    if not target.is_update:
        context.tell(Message("empty_key", names=names), table, keyless)
        context.tell(Message("shared_key.kept", names=names), table, shared, key[names[0]])
        return table
    faults = [
        key_fault(table, names, keyless, "empty_key.rejected"),
        key_fault(table, names, shared, "shared_key", others),
    ]
    return context.drop(context.reject(table, faults), repeats[~(keyless | shared)], Message("duplicate_rows"))


def _in_conflict(differing: Mask, first: Index) -> tuple[Mask, Index]:
    """All rows of the keys that have differing ones, and for each a row that it differs from."""
    opponent = np.full(len(first), -1)
    opponent[first[differing]] = np.flatnonzero(differing)
    return opponent[first] >= 0, np.where(differing, first, opponent[first])
