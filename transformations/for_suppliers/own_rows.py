"""The rejected rows that are a supplier's to mend, in the supplier's own columns."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.for_suppliers.blame import Blame, Complaint
from transformations.for_suppliers.reasons import EMPTY, reason_for
from transformations.messages.message import Message
from transformations.plan import Plan
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.column import READING
from transformations.table.pages import MARK, shown_rows
from transformations.table.parquet import StoredTable
from transformations.table.rejects import ROW_ID, stored_cause
from transformations.table.row_groups import Source, open_parquet, pieces_of
from transformations.table.row_set import RowSet

LONGEST = 10_000
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Settled:
    """What someone in the organization has typed or dropped. The supplier neither sees nor changes it."""

    rows: RowSet
    step: int | None  # None for dropped rows
    column: str


@dataclass
class OwnRow:
    id: int
    sheet: str
    number: int
    values: dict[str, str] = field(default_factory=dict)  # by the columns as read; none if it could not be split
    reasons: list[Message] = field(default_factory=list)
    faulty: dict[str, None] = field(default_factory=dict)


def as_shown(value: str) -> str:
    """As it comes back from a form or a workbook if nobody changes it."""
    value = UNWRITABLE.sub("\ufffd", re.sub("\r\n?", "\n", value))
    return value if len(value) <= LONGEST else value[:LONGEST] + MARK


class OwnRows:
    """Opens a job's rejected.parquet, faults.parquet and as_read.parquet."""

    def __init__(
        self, files: Sequence[Source], plan: Plan, input_format: str | None, settled: Sequence[Settled] = ()
    ) -> None:
        self.rejected, self.as_read, self.settled = open_parquet(files[0]), StoredTable(files[2]), settled
        self.faults = open_parquet(files[1], as_dictionary=("cause", "column"))
        present = [name for name in self.as_read.columns if name not in self.as_read.absent]
        cells = {name: self.as_read.cells.get(name, [name]) for name in present}
        uses = Counter(tuple(own) for own in cells.values())
        # By its name as read, what the supplier calls each column.
        self.labels = {n: own[0] if len(own) == 1 == uses[tuple(own)] else n for n, own in cells.items()}
        self.blame, self.read_ids = Blame(plan, input_format, cells), self.as_read.ids()
        index = self.faults.read([ROW_ID, "cause", "step", "column"])
        self.fault_ids = arrays.as_index(index[ROW_ID])
        self.complaints: list[Complaint] = []
        self.complaint_of = np.full(len(index), -1)
        for positions in _alike(index):
            self._judge(positions)
        in_file_order = arrays.as_index(self.rejected.read([ROW_ID])[ROW_ID])
        self.positions = np.flatnonzero(np.isin(in_file_order, self.fault_ids[self.complaint_of >= 0]))
        self.ids = in_file_order[self.positions]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def key_columns(self) -> list[str]:
        return self.blame.key_columns()

    def page(self, offset: int, limit: int) -> list[OwnRow]:
        return self._rows(self.positions[offset : offset + limit])

    def find(self, ids: Sequence[int]) -> list[OwnRow]:
        return self._rows(self.positions[np.isin(self.ids, np.array(ids, np.int64))])

    def is_settled(self, row_id: int, column: str) -> bool:
        return bool(self._is_settled(np.array([row_id]), {(None, ""), (READING, column)})[0])

    def _judge(self, positions: Index) -> None:
        (fault,) = pa.concat_tables(
            pieces_of(self.faults, positions[:1], ["cause", "step", "column", "cells"])
        ).to_pylist()
        complaint = self.blame.complaint(stored_cause(fault["cause"]), fault["step"], fault["column"], fault["cells"])
        if complaint is None:
            return
        ids = self.fault_ids[positions]
        places = {(None, ""), (fault["step"], fault["column"]), *((READING, name) for name in complaint.columns)}
        is_open = ~self._is_settled(ids, places)
        if complaint.only_if_empty:
            blank = np.logical_or.reduce([self._blank(name) for name in complaint.columns])
            is_open &= np.isin(ids, self.read_ids[blank])
        self.complaint_of[positions[is_open]] = len(self.complaints)
        self.complaints.append(complaint)

    def _is_settled(self, ids: Index, places: set[tuple[int | None, str]]) -> Mask:
        settled = [each.rows.ids for each in self.settled if (each.step, each.column) in places]
        return np.isin(ids, np.concatenate([ids[:0], *settled]))

    def _blank(self, name: str) -> Mask:
        return self.as_read.where(name, lambda text: pc.equal(pc.utf8_trim_whitespace(text), ""))

    def _rows(self, positions: Index) -> list[OwnRow]:
        places = pa.concat_tables(pieces_of(self.rejected, positions, [ROW_ID, "_sheet", "_row"])).to_pylist()
        rows = {each[ROW_ID]: OwnRow(each[ROW_ID], each["_sheet"], each["_row"]) for each in places}
        ids = np.array(list(rows), np.int64)
        for piece in self.as_read.some(list(self.labels), np.flatnonzero(np.isin(self.read_ids, ids))):
            for name, column in piece.columns.items():
                is_hidden = self._is_settled(piece.ids, {(READING, name)}).tolist()
                texts = pc.utf8_slice_codeunits(column.text, 0, 2 * LONGEST + 1).to_pylist()
                for row_id, text, hidden in zip(piece.ids.tolist(), texts, is_hidden, strict=True):
                    if not hidden:
                        rows[row_id].values[name] = as_shown(text)
        told = np.flatnonzero(np.isin(self.fault_ids, ids) & (self.complaint_of >= 0))
        faults = shown_rows(self.faults, told, ["value", "reason"]).select([ROW_ID, "cause", "details"]).to_pylist()
        for position, fault in zip(told.tolist(), faults, strict=True):
            details = dict(zip(json.loads(fault["cause"])[1], fault["details"], strict=True))
            self._tell(rows[fault[ROW_ID]], self.complaints[self.complaint_of[position]], details)
        return list(rows.values())

    def _tell(self, row: OwnRow, complaint: Complaint, details: dict[str, str]) -> None:
        names = [name for name in complaint.columns if name in row.values]
        if complaint.cause.key in EMPTY:
            names = [name for name in names if not row.values[name].strip()] or names
        reason = reason_for(complaint.cause, {self.labels[name]: row.values[name] for name in names}, details)
        row.faulty |= dict.fromkeys(names)
        if reason not in row.reasons:
            row.reasons.append(reason)


def _alike(index: pa.Table) -> Iterator[Index]:
    """The positions of the faults that have one cause in one column."""
    groups = defaultdict(list)
    start = 0
    for batch in index.to_batches():
        causes, columns = batch["cause"], batch["column"]
        parts = [causes.indices, batch["step"], columns.indices.fill_null(-1)]
        codes = np.stack([arrays.as_index(part) for part in parts])
        # A run stores the rows of each fault one after the other.
        starts = np.flatnonzero(np.r_[len(batch) > 0, (codes[:, 1:] != codes[:, :-1]).any(axis=0)])
        for first, end in zip(starts.tolist(), [*starts[1:].tolist(), len(batch)], strict=False):
            kind = causes[first].as_py(), int(codes[1, first]), columns[first].as_py()
            groups[kind].append(np.arange(start + first, start + end))
        start += len(batch)
    return (np.concatenate(runs) for runs in groups.values())
