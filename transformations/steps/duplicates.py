"""The deduplicate step, which a format's `unique_columns` is too."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.context import Context
from transformations.messages.message import Message, pieces
from transformations.options.row_steps import DeduplicateStep
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.keys import differing_rows, find_repeats
from transformations.table.rejects import Fault, other_rows, quoted
from transformations.table.table import Table


def key_fault(
    table: Table, names: Sequence[str], rows: Mask, key: str, others: Index | None = None, **params: str
) -> Fault:
    """A fault that names the rows' key as `value`, and their rows in `others` as `other`."""
    keys = (quoted(arrays.kept(table.columns[name].text, rows)) for name in names)
    details = {} if others is None else other_rows(table, others[rows])
    if any(name == "value" for _, name, _ in pieces(key)):
        details["value"] = arrays.joined(*keys, separator=", ")
    general = {"value": Message("repeated_key.value"), "other": Message("repeated_key.other")}
    message = Message(key, count=len(names), names=names, **general, **params)
    return Fault.of(rows, message, names[0], table.columns[names[0]], **details)


def apply_deduplicate(table: Table, step: DeduplicateStep, context: Context) -> Table:
    """An identical repeat is filtered. One that differs is rejected, unless the step says that the first row counts."""
    names = [table.name_of(name, Message("needed_by.key")) for name in step.columns or table.columns]
    if not names:
        return table
    repeats, first, keyless = find_repeats([table.columns[name].text for name in names])
    context.tell(Message("empty_key", names=names), table, keyless)
    differing = differing_rows(
        (column.text for name, column in table.columns.items() if name not in names), repeats, first
    )
    if step.differing == "drop":
        context.tell(Message("duplicates_differed", names=names), table, differing, table.columns[names[0]].text)
        return context.drop(table, repeats, Message("duplicate_rows.by_key", names=names))
    table = context.reject(table, [key_fault(table, names, differing, "repeated_key", first)])
    return context.drop(table, repeats[~differing], Message("duplicate_rows"))
