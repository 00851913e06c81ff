"""Runs one rejected row through the steps, to show what a correction would make of it.

Checks that compare rows, such as unique, can only be settled by running the whole file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.report import Notice
from transformations.pipeline import FORMAT, run_stages
from transformations.plan import Plan
from transformations.steps.kinds import Needs, needs
from transformations.table.column import Anchor
from transformations.table.pages import shown_table
from transformations.table.parquet import StoredTable
from transformations.table.reference import References
from transformations.table.rejects import Fault
from transformations.table.row_groups import Source
from transformations.table.table import Table


@dataclass
class Trial(Context):
    reached: Table | None = None  # the row as it was last seen, even if that stage rejected it
    reasons_by_cell: list[tuple[Anchor | None, str]] = field(default_factory=list)
    codes_by_cell: set[tuple[Anchor | None, str]] = field(default_factory=set)
    tables: list[Table] = field(default_factory=list)  # after each stage
    compares_rows: bool = False  # a stage needs the other rows, so only the whole run can tell what becomes of this one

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
        names = {name for table in self.tables for name, column in table.columns.items() if column.anchor == cell}
        notices = (each for each in self.report.notices if each.code != "corrected")
        return [each for each in notices if each.message.params.get("name") in names]

    def reject(self, table: Table, faults: Sequence[Fault]) -> Table:
        self.reached = table if len(table) else self.reached
        self.reasons_by_cell += [
            (None if fault.column is None else fault.column.anchor, fault.reason_at(position))
            for fault in faults
            for position in range(len(fault.reasons))
        ]
        found = (fault for fault in faults if fault.rows.any())
        self.codes_by_cell |= {(fault.column.anchor, fault.cause.code) for fault in found if fault.column is not None}
        return super().reject(table, faults)

    def follow(self, row: Table, plan: Plan) -> Trial:
        self.report.format = next(iter(plan.corrections.conventions.get(FORMAT, ())), None)
        self.stages, self.choices = plan.stages, plan.choices
        used = (each for each in plan.delivery.formats if plan.list_import or each.name == self.report.format)
        is_unique = any(each.params.unique_columns for each in used)
        self.compares_rows = is_unique or any(needs(stage) == Needs.KEY for stage in plan.stages)
        result = run_stages(self.begin(row), plan, self, lambda stage, table: self.tables.append(table))
        self.reached = result if len(result) else self.reached
        return self


def read_row(as_read: Source, row_id: int, for_page: bool = False) -> Table:
    stored = StoredTable(as_read)
    positions = np.flatnonzero(stored.ids() == row_id)
    if not len(positions):
        raise Refusal(Message("row_not_rejected"))
    row = shown_table(stored, positions) if for_page else stored.take(positions)
    return replace(Table.from_sheet("", row.columns, np.zeros(1, np.int64)), ids=row.ids)


def try_row(row: Table, plan: Plan, references: References | None = None) -> Trial:
    return Trial(corrections=plan.corrections, references=references or {}).follow(row, plan)
