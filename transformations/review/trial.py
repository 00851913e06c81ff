"""Runs one rejected row through the steps, to show what a correction would make of it.

Checks that compare rows, such as unique, can only be settled by running the whole file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.report import Notice
from transformations.names import quote
from transformations.pipeline import run_stages
from transformations.plan import Plan
from transformations.table.column import Anchor
from transformations.table.parquet import Source, StoredTable
from transformations.table.rejects import Fault
from transformations.table.table import Table


@dataclass
class Trial(Context):
    reached: Table | None = None  # the row as it was last seen, even if that stage rejected it
    reasons_by_cell: list[tuple[Anchor | None, str]] = field(default_factory=list)
    stages: list[Table] = field(default_factory=list)

    @property
    def values(self) -> dict[str, str]:
        columns = {} if self.reached is None else self.reached.columns
        return {name: column.text[0].as_py() for name, column in columns.items()}

    @property
    def reasons(self) -> list[str]:
        return [reason for _, reason in self.reasons_by_cell]

    def values_from(self, cell: Anchor) -> dict[str, str]:
        columns = {} if self.reached is None else self.reached.columns
        return {name: value for name, value in self.values.items() if columns[name].anchor == cell}

    def reasons_at(self, cell: Anchor) -> list[str]:
        return [reason for anchor, reason in self.reasons_by_cell if anchor == cell]

    def notices_about(self, cell: Anchor) -> list[Notice]:
        names = {name for table in self.stages for name, column in table.columns.items() if column.anchor == cell}
        starts = tuple(f"Column {quote(name)}" for name in names)
        return [each for each in self.report.notices if each.message.startswith(starts) and each.code != "corrected"]

    def reject(self, table: Table, faults: Sequence[Fault]) -> Table:
        self.reached = table if len(table) else self.reached
        self.reasons_by_cell += [
            (None if fault.column is None else fault.column.anchor, reason)
            for fault in faults
            for reason in fault.reasons.to_pylist()
        ]
        return super().reject(table, faults)

    def follow(self, row: Table, plan: Plan) -> Trial:
        result = run_stages(self.begin(row), plan, self, lambda stage, table: self.stages.append(table))
        self.reached = result if len(result) else self.reached
        return self


def read_row(as_read: Source, row_id: int) -> Table:
    stored = StoredTable(as_read)
    positions = np.flatnonzero(stored.ids() == row_id)
    if not len(positions):
        raise Refusal("This row is no longer among the rejected rows.")
    row = stored.take(positions)
    return replace(Table.from_sheet("", row.columns, np.zeros(1, np.int64)), ids=row.ids)


def try_row(row: Table, plan: Plan) -> Trial:
    return Trial(corrections=plan.corrections).follow(row, plan)
