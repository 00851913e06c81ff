"""Rejected rows, as supplied, and the faults that caused each rejection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Index, Mask, Text
from transformations.column import READING, Column
from transformations.names import CONTROL_CHARACTER, QUOTED_LENGTH, distinct, quote
from transformations.table import Table

ROW_ID = "_id"
LEADING_COLUMNS = (ROW_ID, "_sheet", "_row", "_reason")
FAULTS = pa.schema(
    {
        ROW_ID: pa.int64(),  # negative for a row that the reader could not split into cells
        "cause": pa.string(),
        "reason": pa.string(),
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
    cause: str  # the same for all of these rows
    reasons: Text  # one for each of them
    field: str = ""
    column: Column | None = None

    @classmethod
    def of_values(cls, name: str, column: Column, rows: Mask, complaint: str, detail: Text | str = "") -> Fault:
        """`complaint` completes a sentence about the value: "is not a number."."""
        values = quoted(arrays.kept(column.text, rows)) if rows.any() else arrays.texts([])
        reasons = arrays.joined(f"Column {quote(name)}: ", values, f" {complaint}", detail)
        return cls(rows, f"Column {quote(name)}: the value {complaint}", reasons, name, column)

    @classmethod
    def of_rows(cls, rows: Mask, reason: str, name: str = "", column: Column | None = None) -> Fault:
        return cls(rows, reason, arrays.repeated(reason, int(rows.sum())), name, column)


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
        "cause": fault.cause,
        "field": fault.field,
        "step": anchor.step if anchor else READING,
        "column": anchor.column if anchor else None,
        "cells": list(fault.column.cells) if fault.column is not None else [],
    }
    columns = {
        name: pa.repeat(pa.scalar(value, FAULTS.field(name).type), len(ids)) for name, value in constants.items()
    }
    given = arrays.repeated("", len(ids)) if values is None else values
    return pa.table({ROW_ID: ids, "reason": fault.reasons, "value": given, **columns}, FAULTS)


def reasons_by_row(faults: Sequence[Fault]) -> Text:
    """All the reasons of each faulty row, in the order of the rows."""
    if len(faults) == 1:
        return faults[0].reasons
    rows = np.concatenate([np.flatnonzero(fault.rows) for fault in faults])
    order = np.argsort(rows, kind="stable")
    reasons = arrays.taken(arrays.concat([fault.reasons for fault in faults]), order)
    return arrays.join_runs(reasons, arrays.run_starts(rows[order]), " ")


def rejected_table(ids: Index, sheets: Text, numbers: Index, reasons: Text, supplied: dict[str, Text]) -> pa.Table:
    columns = dict(zip(LEADING_COLUMNS, (ids, sheets, numbers, reasons), strict=True))
    for name, text in supplied.items():
        columns[distinct(name, columns)] = text
    return pa.table(columns)


def in_file_order(batches: Sequence[pa.Table]) -> pa.Table:
    table = pa.concat_tables(batches, promote_options="default")
    table = pa.table([c.fill_null("") if c.null_count else c for c in table.columns], table.column_names)
    sheets = arrays.as_index(arrays.whole(table["_sheet"]).dictionary_encode().indices)
    order = np.lexsort((arrays.as_index(table["_row"]), sheets))
    return table if np.array_equal(order, np.arange(len(order))) else table.take(order)


def as_text_table(rejected: pa.Table) -> Table:
    columns = {name: Column(rejected[name].cast(pa.string())) for name in rejected.column_names if name != ROW_ID}
    return Table(columns, arrays.as_index(rejected[ROW_ID]))
