"""Rejected rows for review: grouped by cause, a page at a time, and the rows that one fix applies to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.messages.message import Message, identity
from transformations.messages.report import SAMPLE_PLACES
from transformations.result import Result
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.pages import Page, shown_rows, whole_rows
from transformations.table.parquet import StoredTable
from transformations.table.rejects import ROW_ID, stored_cause, stored_reason
from transformations.table.row_groups import Source, column_in_pieces, open_parquet, pieces_of
from transformations.table.row_set import RowSet
from transformations.table.table import place


@dataclass(frozen=True)
class CellFault:
    cause: str
    reason: str
    field: str  # the column in which the fault showed
    step: int  # with `column`, the cell to correct
    column: str | None  # None where only the supplier can mend the row
    value: str  # as supplied
    cells: list[str]  # the supplier's columns to highlight
    same_value: int  # the rejected rows with this value in this cell, this one included


@dataclass(frozen=True)
class ReviewRow:
    id: int
    sheet: str
    row: int
    supplied: list[str]
    faults: list[CellFault]


@dataclass(frozen=True)
class ReviewPage:
    columns: list[str]
    rows: list[ReviewRow]
    total: int


class Review:
    """Opens a job's rejected.parquet and faults.parquet."""

    def __init__(self, rejected: Source, faults: Source) -> None:
        self.rejected = StoredTable(rejected)
        self.faults = open_parquet(faults, as_dictionary=("cause", "column"))
        self.index = self.faults.read([ROW_ID, "cause", "step", "column"])
        self.ids = arrays.as_index(self.index[ROW_ID])

    def page(self, cause: str | None, offset: int, limit: int, *, whole: bool = False) -> ReviewPage:
        ids = self.rejected.ids()
        positions = np.flatnonzero(np.isin(ids, self.ids[self._has_cause(cause)])) if cause else np.arange(len(ids))
        page = Page.of(self.rejected, positions[max(offset, 0) :][:limit], len(positions), whole=whole)
        return self._with_faults(page, whole_rows if whole else partial(shown_rows, texts=["value", "reason"]))

    def row(self, row_id: int) -> ReviewRow | None:
        """Its faults have their whole values, which corrections need."""
        page = Page.of(self.rejected, np.flatnonzero(self.rejected.ids() == row_id), 1)
        return next(iter(self._with_faults(page, lambda *own: pa.concat_tables(pieces_of(*own))).rows), None)

    def _with_faults(self, page: Page, read: Callable[[pa.parquet.ParquetFile, Index], pa.Table]) -> ReviewPage:
        faults = self._by_row(read(self.faults, np.flatnonzero(np.isin(self.ids, page.ids))).to_pylist())
        rows = [
            ReviewRow(row_id, sheet, int(number), supplied, faults.get(row_id, []))
            for row_id, (sheet, number, _, *supplied) in zip(page.ids, page.rows, strict=True)
        ]
        return ReviewPage(page.columns[3:], rows, page.total)

    def rows_with_cause(self, cause: str) -> RowSet:
        return RowSet.of(self.ids[self._has_cause(cause)])

    def rows_with_value(self, step: int, column: str, value: str) -> RowSet:
        return RowSet.of(self.ids[self._in_cell(step, column) & self._is("value", value)])

    def _has_cause(self, cause: str) -> Mask:
        """`cause` is one of the report's: a message, or the words that an earlier release stored."""
        stored = {text for chunk in self.index["cause"].chunks for text in chunk.dictionary.to_pylist()}
        same = identity if isinstance(cause, Message) else str
        wanted = [text for text in stored if same(stored_cause(text)) == same(cause)]
        return arrays.as_mask(self._look_up("cause", wanted).is_valid())

    def _in_cell(self, step: int, column: str) -> Mask:
        return (arrays.as_index(self.index["step"]) == step) & self._is("column", column)

    def _is(self, name: str, value: str) -> Mask:
        return arrays.as_mask(self._look_up(name, [value]).is_valid())

    def _look_up(self, name: str, values: list[str]) -> pa.ChunkedArray:
        """Each fault's position in `values`, or null."""
        listed = arrays.texts(values)
        if name not in self.index.column_names:  # the values can be as large as the file
            pieces = column_in_pieces(self.faults, name)
            return pa.chunked_array([pc.index_in(piece, listed) for piece in pieces], pa.int32())
        return pa.chunked_array(
            [pc.index_in(c.dictionary, listed).take(c.indices) for c in self.index[name].chunks], pa.int32()
        )

    def _by_row(self, shown: list[dict[str, Any]]) -> dict[int, list[CellFault]]:
        values = list({fault["value"] for fault in shown})
        which = arrays.as_index(self._look_up("value", values).fill_null(-1))
        alike = {}
        for cell in {(fault["step"], fault["column"]) for fault in shown if fault["column"] is not None}:
            rows = self._in_cell(*cell) & (which >= 0)
            value_of_row = np.full(self.ids.max() + 1, len(values))  # a cell can have several faults, and counts once
            value_of_row[self.ids[rows]] = which[rows]
            alike[cell] = dict(zip(values, np.bincount(value_of_row, minlength=len(values)).tolist(), strict=False))
        found: dict[int, list[CellFault]] = {}
        for fault in shown:
            count = alike.get((fault["step"], fault["column"]), {}).get(fault["value"], 1)
            fault |= {"cause": stored_cause(fault["cause"]), "reason": stored_reason(fault)}
            fault.pop("details", None)
            found.setdefault(fault.pop(ROW_ID), []).append(CellFault(**fault, same_value=count))
        return found


def note_newly_rejected(result: Result, rejected_before: Source) -> None:
    """A fix can make another row a repeat, and an undone one puts its row back. Neither may pass unnoticed."""
    new = np.flatnonzero(~np.isin(arrays.as_index(result.rejected[ROW_ID]), StoredTable(rejected_before).ids()))
    sample = result.rejected.select(["_sheet", "_row"]).take(new[:SAMPLE_PLACES]).to_pylist()
    result.report.tell(Message("newly_rejected"), len(new), (place(row["_sheet"], row["_row"]) for row in sample))
