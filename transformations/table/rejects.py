"""Rejected rows, as supplied, and the faults that caused each rejection."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import spend, within
from transformations.messages.message import Message, Translate, dump, load, pieces, spelt, verbatim
from transformations.names import CONTROL_CHARACTER, QUOTED_LENGTH, distinct, quote
from transformations.table import arrays, packed
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import READING, Column
from transformations.table.spool import spooled
from transformations.table.table import Table

ROW_ID = "_id"
LEADING_COLUMNS = (ROW_ID, "_sheet", "_row", "_reason")
SOURCE = ("source_sheet", "source_row", "source_column")
FREE_REASON_LENGTH = 500  # every row may be rejected, but not with a page of text for each
OWN_MESSAGE = "own_message"  # a detail that holds the whole reason, as JSON
OTHER_ROW = ("other_sheet", "other_row")
FAULTS = pa.schema(
    {
        ROW_ID: pa.int64(),  # negative for a row that the reader could not split into cells
        "cause": pa.string(),  # the message and the names of its `details`, as JSON; in older files, its words
        "reason": pa.string(),
        "details": pa.list_(pa.string()),
        "field": pa.string(),
        "step": pa.int64(),  # with `column`, the place to correct; `value` is what stands there
        "column": pa.string(),
        "value": pa.string(),
        "cells": pa.list_(pa.string()),
    }
)


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong, in some of a table's rows."""

    rows: Mask
    cause: Message  # the same for all of these rows
    reasons: Text  # one for each of them
    field: str = ""
    column: Column | None = None
    details: Mapping[str, Text] = dataclasses.field(default_factory=dict)

    @classmethod
    def of(
        cls, rows: Mask, message: Message, name: str = "", column: Column | None = None, /, **details: Text
    ) -> Fault:
        """`message` is the cause. In each row's reason, `details` replace the parameters of their names.

        They stand there as they are, so pass a user's text through `quoted`.
        """
        count = int(rows.sum())
        spend((len(message) - FREE_REASON_LENGTH) * count)
        with within(None):
            parts = list(_parts(_with_other_row(message, details), details)) if details else []
            varies = any(not isinstance(part, str) for part in parts)
            reasons = arrays.joined(*parts) if varies else arrays.repeated(str(message), count)
        return cls(rows, message, reasons, name, column, details)

    @classmethod
    def of_each(cls, rows: Mask, messages: Sequence[Message]) -> Fault:
        """For a reader that has a message for each row. The first stands for all as their cause."""
        stored = arrays.texts(json.dumps(dump(message)) for message in messages)
        return cls(rows, messages[0], arrays.texts(messages), details={OWN_MESSAGE: stored})

    def with_sources(self, table: Table) -> Fault:
        """A pivoted value is not in the row that is rejected, so each reason goes on to say where it is."""
        cells = self.column.cells if self.column is not None else ()
        found = [(origin, origin.sources[cell]) for cell in cells for origin in table.origins if cell in origin.sources]
        if len(found) != 1:
            return self
        ((origin, sources),) = found
        index = origin.index[self.rows]
        entries = sources.first_of(index)
        sheets = arrays.taken(arrays.texts(origin.sheets), np.where(entries < 0, -1, origin.sheet_numbers(index)))
        rows = arrays.taken(arrays.as_text(sources.row_numbers), entries)
        details = dict(zip(SOURCE, (quoted(sheets), rows, quoted(arrays.taken(sources.columns, entries))), strict=True))
        return dataclasses.replace(
            self, reasons=with_source(self.reasons, details), details={**self.details, **details}
        )

    def reason_at(self, position: int) -> Message:
        return _reason(self.cause, {name: text[position].as_py() for name, text in self.details.items()})


def with_source(reasons: Text, source: Mapping[str, Text]) -> Text:
    has_sheets = arrays.where(pc.not_equal, source["source_sheet"], quote("")).any()
    message = Message(
        "pivoted_value.in_sheet" if has_sheets else "pivoted_value", reason="", **dict.fromkeys(SOURCE, "")
    )
    told = Fault.of(np.ones(len(reasons), bool), message, reason=reasons, **source)
    return pc.if_else(pa.array(arrays.filled(source["source_row"])), told.reasons, reasons)


def other_rows(table: Table, rows: Index) -> dict[str, Text]:
    """Details that put a row's place into a message's parameter `other`, with its sheet where there are several."""
    sheets, numbers = table.locate(rows)
    details = {"other_row": arrays.as_text(numbers)}
    return details | {"other_sheet": quoted(sheets)} if table.has_several_sheets else details


def _with_other_row(message: Message, details: Mapping[str, Any]) -> Message:
    if "other_row" not in details:
        return message
    key = "other_row.in_sheet" if "other_sheet" in details else "other_row"
    place = {name: value if isinstance(value, str) else "" for name, value in details.items() if name in OTHER_ROW}
    return Message(message.key, **(message.params | {"other": Message(key, **place)}))


def _parts(message: Message, details: Mapping[str, Text]) -> Iterator[Text | str]:
    for literal, name, spec in pieces(message.key):
        yield literal
        if name is not None and name in details:
            yield details[name]
        elif name == "other" and "other_row" in details:
            yield from _parts(message.params[name], details)
        elif name is not None:
            yield spelt(message.params[name], spec)


def quoted(values: Text) -> Text:
    """`names.quote`, for a whole column."""
    long = arrays.as_mask(pc.greater(pc.utf8_length(values), QUOTED_LENGTH))
    values = arrays.patched(values, long, lambda t: arrays.joined(pc.utf8_slice_codeunits(t, 0, QUOTED_LENGTH), "…"))
    odd = arrays.found(values, CONTROL_CHARACTER)
    return arrays.joined(
        '"', arrays.patched(values, odd, lambda t: pc.replace_substring_regex(t, CONTROL_CHARACTER, " ")), '"'
    )


def fault_table(fault: Fault, ids: Index, values: Text | None) -> pa.Table:
    anchor = fault.column.anchor if fault.column is not None else None
    constants = {
        "cause": json.dumps([dump(fault.cause), list(fault.details)]),
        "field": fault.field,
        "step": anchor.step if anchor else READING,
        "column": anchor.column if anchor else None,
        "cells": list(fault.column.cells) if fault.column is not None else [],
    }
    spend((len(json.dumps(constants)) - 4 * FREE_REASON_LENGTH) * len(ids))
    columns = {
        name: arrays.filled_with(pa.scalar(value, FAULTS.field(name).type), len(ids))
        for name, value in constants.items()
    }
    given = arrays.repeated("", len(ids)) if values is None else values
    details = _by_row(list(fault.details.values()), len(ids))
    return pa.table({ROW_ID: ids, "reason": fault.reasons, "details": details, "value": given, **columns}, FAULTS)


def _by_row(columns: Sequence[Text], length: int) -> pa.ListArray:
    order = np.arange(len(columns) * length).reshape(len(columns), length).T.ravel()
    offsets = pa.array(np.arange(length + 1) * len(columns), pa.int32())
    return pa.ListArray.from_arrays(offsets, arrays.whole(arrays.taken(arrays.concat(columns), order)))


def stored_cause(cause: str, translate: Translate = str) -> Message:
    return load(json.loads(cause)[0], translate) if cause.startswith('[{"$message"') else verbatim(cause)


def own_message(stored: str) -> Message:
    return load(json.loads(stored))


def stored_reason(fault: Mapping[str, Any], translate: Translate | None = None) -> Message:
    """One row of a faults table, in words."""
    cause = stored_cause(fault["cause"])
    if cause.key == "verbatim":
        return verbatim(fault["reason"])
    details = dict(zip(json.loads(fault["cause"])[1], fault["details"], strict=True))
    return _reason(cause, details).translated(translate)


def _reason(cause: Message, details: dict[str, str]) -> Message:
    if OWN_MESSAGE in details:
        return own_message(details[OWN_MESSAGE])
    source = {name: details.pop(name) for name in SOURCE if name in details}
    reason = _with_other_row(Message(cause.key, **(cause.params | details)), details)
    if source.get("source_row"):
        key = "pivoted_value" if source["source_sheet"] == quote("") else "pivoted_value.in_sheet"
        reason = Message(key, reason=reason, **source)
    return reason


def reasons_by_row(faults: Sequence[Fault]) -> Text:
    """All the reasons of each faulty row, in the order of the rows."""
    if len(faults) == 1:
        return faults[0].reasons
    rows = np.concatenate([np.flatnonzero(fault.rows) for fault in faults])
    order = np.argsort(rows, kind="stable")
    reasons = arrays.taken(arrays.concat([fault.reasons for fault in faults]), order)
    starts = np.append(arrays.run_starts(rows[order]), len(rows))
    parts = (starts[first : first + arrays.SLICE_ROWS + 1] for first in range(0, len(starts) - 1, arrays.SLICE_ROWS))
    return arrays.concat(
        [spooled(arrays.join_runs(reasons[own[0] : own[-1]], own[:-1] - own[0], " ")) for own in parts]
    )


def rejected_table(ids: Index, sheets: Text, numbers: Index, reasons: Text, supplied: dict[str, Text]) -> pa.Table:
    leading = pa.table([ids, sheets, numbers, reasons], LEADING_COLUMNS)  # which are never packed
    columns = packed.unpacked(leading)
    for name, text in supplied.items():
        columns[distinct(name, columns)] = text
    return packed.packed(columns)


def in_file_order(batches: Sequence[pa.Table]) -> pa.Table:
    parts = [(packed.unpacked(batch), arrays.repeated("", len(batch))) for batch in batches]
    names = dict.fromkeys(name for columns, _ in parts for name in columns)
    table = packed.packed({name: arrays.concat([columns.get(name, gap) for columns, gap in parts]) for name in names})
    sheets = arrays.as_index(arrays.whole(table["_sheet"]).dictionary_encode().indices)
    order = np.lexsort((arrays.as_index(table["_row"]), sheets))
    if arrays.counts_up(order):
        return table
    with within(None):
        return pa.table([arrays.taken(column, order) for column in table.columns], schema=table.schema)


def as_text_table(rejected: pa.Table) -> Table:
    fields = packed.unpacked(rejected)
    fields["_row"] = fields["_row"].cast(pa.string())
    columns = {name: Column(text) for name, text in fields.items() if name != ROW_ID}
    return Table(columns, arrays.as_index(rejected[ROW_ID]))
