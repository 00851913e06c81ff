"""Follows single cells through the steps, on demand: to explain an output cell, or to preview a correction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from transformations.context import Context, Progress
from transformations.errors import Refusal
from transformations.limits import Limits
from transformations.pipeline import run, run_stages
from transformations.plan import Plan
from transformations.readers.file import InputFile
from transformations.rejects import Fault
from transformations.storage import Source, StoredTable
from transformations.table import Table


@dataclass(frozen=True)
class Snapshot:
    stage: str
    row: Table


def explain_row(
    files: Sequence[InputFile],
    plan: Plan,
    row_id: int,
    *,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> dict[str, dict[str, Any]]:
    """For each output column of one row: the supplier's cells behind it, and its value after each stage."""
    snapshots: list[Snapshot] = []

    def observe(stage: str, table: Table) -> None:
        snapshots.append(Snapshot(stage, table.keep(table.ids == row_id)))

    output = run(files, plan, limits=limits, progress=progress, observe=observe).table
    if not len(snapshots[-1].row):
        raise Refusal("This row is not in the output.")
    return {
        name: {"sources": _sources(snapshots[-1].row, name), "stages": _history(snapshots, name)}
        for name in output.columns
    }


def _sources(row: Table, name: str) -> list[dict[str, Any]]:
    return [
        {
            "sheet": origin.sheet,
            "row": int(origin.row_numbers[index]),
            "column": cell,
            "value": origin.supplied[cell][index].as_py(),
        }
        for cell in row.columns[name].cells
        for origin in row.origins
        if cell in origin.supplied and (index := int(origin.index[0])) >= 0
    ]


def _history(snapshots: Sequence[Snapshot], name: str) -> list[dict[str, Any]]:
    """Walks back through the stages, to the columns that each value was made from."""
    history, names = [], [name]
    for snapshot in reversed(snapshots):
        columns = {own: snapshot.row.columns[own] for own in names if own in snapshot.row.columns}
        if columns:
            history.append(
                {"stage": snapshot.stage, "values": {own: column.text[0].as_py() for own, column in columns.items()}}
            )
        names = list(dict.fromkeys(source for column in columns.values() for source in column.inputs))
    return history[::-1]


class _Preview(Context):
    reached: Table | None = None  # the row as it was last checked, even if that rejected it

    def reject(self, table: Table, faults: Sequence[Fault]) -> Table:
        self.reached = table if len(table) else self.reached
        return super().reject(table, faults)


def preview_row(as_read: Source, plan: Plan, row_id: int) -> dict[str, Any]:
    """One rejected row under the plan's corrections: its last `values`, and any `reasons` that are left.

    Checks that compare rows, such as unique, can only be settled by running the whole file.
    """
    stored = StoredTable(as_read)
    positions = np.flatnonzero(stored.ids() == row_id)
    if not len(positions):
        raise Refusal("This row could not be split into cells, so only the supplier can mend it.")
    row = stored.take(positions)
    row = replace(Table.from_sheet("", row.columns, np.zeros(1, np.int64)), ids=row.ids)
    context = _Preview(corrections=plan.corrections)
    result = run_stages(context.begin(row), plan, context, None)
    reached = result if len(result) else context.reached
    values = {} if reached is None else {name: column.text[0].as_py() for name, column in reached.columns.items()}
    return {
        "values": values,
        "reasons": [reason for faults in context.faults for reason in faults["reason"].to_pylist()],
    }
