"""Explains an output row on demand: where each cell came from, and its value after each stage."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from transformations.context import Progress
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.pipeline import run
from transformations.plan import Plan
from transformations.table.arrays import Text
from transformations.table.column import READING
from transformations.table.looked_up import explain_lookups
from transformations.table.reference import References
from transformations.table.table import Origin, Table


@dataclass(frozen=True)
class Snapshot:
    stage: str
    rows: Table


def explain_row(
    files: Sequence[InputFile],
    plan: Plan,
    row_id: int,
    *,
    references: References | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> dict[str, dict[str, Any]]:
    """For each output column of one row: the supplier's cells behind it, and its value after each stage."""
    snapshots: list[Snapshot] = []

    def observe(stage: str, table: Table) -> None:
        snapshots.append(Snapshot(stage, table.keep(table.ids == row_id)))

    output = run(files, plan, references=references, limits=limits, progress=progress, observe=observe).table
    if not len(snapshots[-1].rows):
        raise Refusal(Message("row_not_in_output"))
    return {
        name: {
            "sources": _sources(snapshots[-1].rows, name),
            "stages": history(snapshots, name, lambda _, text: text[0].as_py()),
            "lookups": explain_lookups(output.columns[name].lookups, row_id),
        }
        for name in output.columns
    }


def _sources(row: Table, name: str) -> list[dict[str, Any]]:
    return [
        {
            "sheet": origin.sheets[origin.sheet_numbers(origin.index)[0]],
            "row": int(number),
            "column": own,
            "value": value,
        }
        for cell in row.columns[name].cells
        for origin in row.origins
        if cell in origin.supplied and (index := int(origin.index[0])) >= 0
        for number, own, value in _cells(origin, cell, index)
    ]


def _cells(origin: Origin, cell: str, index: int) -> list[tuple[int, str, str]]:
    """Each as its row, column and value. Those of a pivoted value are elsewhere than in the item's first row."""
    if (sources := origin.sources.get(cell)) and (entries := sources.all_of(index)):
        return [(sources.row_numbers[n], sources.columns[n].as_py(), sources.values[n].as_py()) for n in entries]
    return [(origin.row_numbers[index], cell, origin.supplied[cell][index].as_py())]


def history(snapshots: Sequence[Snapshot], name: str, value: Callable[[Table, Text], Any]) -> list[dict[str, Any]]:
    """Walks back through the stages, to the columns that each value was made from."""
    stages, names = [], [name]
    for step, snapshot in reversed(list(enumerate(snapshots, READING))):
        columns = {own: snapshot.rows.columns[own] for own in names if own in snapshot.rows.columns}
        if columns:
            values = {own: value(snapshot.rows, column.text) for own, column in columns.items()}
            stages.append({"step": step, "stage": snapshot.stage, "values": values})
        names = list(dict.fromkeys(source for column in columns.values() for source in column.inputs))
    return stages[::-1]
