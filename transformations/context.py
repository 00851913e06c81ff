"""The state of one run. Every row that leaves the table leaves through here, so the counts always balance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from transformations import arrays
from transformations.arrays import Index, Mask, Text
from transformations.column import READING, Anchor, Column, Writer
from transformations.expressions.pattern import compiled
from transformations.limits import Limits
from transformations.names import quote
from transformations.options.corrections import Corrections
from transformations.rejects import Fault, fault_table, reasons_by_row, rejected_table
from transformations.report import Report
from transformations.table import Table
from transformations.values.patterns import Matcher

Progress = Callable[[str, float], None]
DROPPED = "Rows were dropped in review."


@dataclass
class Context:
    limits: Limits = field(default_factory=Limits)
    progress: Progress = lambda label, fraction: None
    corrections: Corrections = field(default_factory=Corrections)
    report: Report = field(default_factory=Report)
    rejected: list[pa.Table] = field(default_factory=list)
    faults: list[pa.Table] = field(default_factory=list)
    anchored: dict[Anchor, tuple[Index, Text]] = field(default_factory=dict)
    matchers: dict[tuple[str, int], Matcher] = field(default_factory=dict)
    step: int = READING
    label: str = ""
    span: tuple[float, float] = (0.0, 1.0)  # the part of the whole run that the present stage stands for
    unreadable: int = 0
    as_read: Table | None = None

    def __post_init__(self) -> None:
        self.report.conventions = dict(self.corrections.conventions)

    def advance(self, fraction: float) -> None:
        start, end = self.span
        self.progress(self.label, start + (end - start) * fraction)

    def matcher(self, pattern: str, flags: int = 0) -> Matcher:
        if (pattern, flags) not in self.matchers:
            self.matchers[pattern, flags] = Matcher(compiled(pattern, flags))
        return self.matchers[pattern, flags]

    def notice(self, code: str, message: str, table: Table, rows: Mask, values: Text | None = None) -> None:
        """A notice about some rows, with the places of the first few."""
        self.report.notice(code, message, int(rows.sum()), table.places(rows, values))

    def filter(self, table: Table, unwanted: Mask, code: str, message: str) -> Table:
        self.notice(code, message, table, unwanted)
        self.report.rows.filtered += int(unwanted.sum())
        return table.keep(~unwanted)

    def reject(self, table: Table, faults: Sequence[Fault]) -> Table:
        faults = [fault for fault in faults if fault.rows.any()]
        if not faults:
            return table
        faulty = np.logical_or.reduce([fault.rows for fault in faults])
        rows = np.flatnonzero(faulty)
        self.rejected.append(
            rejected_table(table.ids[rows], *table.locate(rows), reasons_by_row(faults), table.supplied(rows))
        )
        self.report.rows.rejected += len(rows)
        for fault in faults:
            ids = table.ids[fault.rows]
            self.faults.append(fault_table(fault, ids, self._as_supplied(fault.column, ids)))
        return table.keep(~faulty)

    def reject_unreadable(self, table: Table, fault: Fault) -> None:
        """Sets aside rows that a reader could not split into cells. They count as read, and get ids below zero."""
        count = int(fault.rows.sum())
        if not count:
            return
        broken = replace(table.with_columns({}).keep(fault.rows), ids=-1 - self.unreadable - np.arange(count))
        self.unreadable += count
        dropped = np.isin(broken.ids, self.corrections.dropped)
        remaining = replace(fault, rows=~dropped[~dropped], reasons=arrays.kept(fault.reasons, ~dropped))
        self.reject(self.filter(broken, dropped, "dropped_in_review", DROPPED), [remaining])

    def begin(self, table: Table) -> Table:
        """The table as read, with the corrections made in review."""
        table = table.with_columns(
            {name: self.introduce(table, name, column) for name, column in table.columns.items()}
        )
        self.as_read = table
        return self.filter(table, np.isin(table.ids, self.corrections.dropped), "dropped_in_review", DROPPED)

    def introduce(self, table: Table, name: str, column: Column) -> Column:
        """Anchors a column that is new in this step, and applies the corrections made to it."""
        anchor = Anchor(self.step, name)
        if edits := self.corrections.by_column.get((self.step, name)):
            rows = np.isin(table.ids, list(edits))
            self.notice(
                "corrected", f"Column {quote(name)}: values were corrected in review.", table, rows, column.text
            )
            values = arrays.texts([edits[row] for row in table.ids[rows].tolist()])
            column = column.with_text(arrays.replaced(column.text, rows, values)).written_by(Writer.USER, rows)
        self.anchored[anchor] = (table.ids, column.text)
        return replace(column, anchor=anchor)

    def settled(self, question: str, evidence: Iterable[str]) -> frozenset[str]:
        """What a column's values prove. A replay keeps the first answer, so a correction changes only its own cell."""
        return frozenset(self.report.conventions.setdefault(f"{self.step}:{question}", sorted(evidence)))

    def _as_supplied(self, column: Column | None, ids: Index) -> Text | None:
        if column is None or column.anchor is None:
            return None
        anchored_ids, text = self.anchored[column.anchor]
        return arrays.taken(text, np.searchsorted(anchored_ids, ids))
