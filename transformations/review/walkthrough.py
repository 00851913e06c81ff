"""What a dry run shows of each stage: a few rows before and after it, and which other formats fit the file too."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context, Progress
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.plan import InputFormat
from transformations.readers.match import OpenFile, fitting
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.column import Column
from transformations.table.table import Table, place

SHOWN_ROWS, MORE_ROWS, SHOWN_COLUMNS, SHOWN_LENGTH = 5, 10, 200, 200


class Walkthrough:
    """Give `observe` to `run()`. `stages` then describes every stage that finished, even if a later one refused."""

    def __init__(self) -> None:
        self.stages: list[dict[str, Any]] = []
        self.table: Table | None = None

    def observe(self, name: str, table: Table) -> None:
        self.stages.append({"name": name, "rows_out": len(table), **_compare(self.table, table)})
        self.table = table


def fitting_formats(file: InputFile, formats: Sequence[InputFormat], limits: Limits, progress: Progress) -> list[str]:
    """The names of those formats that would take the file if each were tried first."""
    context = Context(limits, progress, label=Message("trying_other_formats"), span=(0.9, 1))
    # In an archive of several tables, each format may mean another.
    with suppress(Refusal), closing(OpenFile(file, limits)) as opened:
        return [input_format.name for input_format, _ in fitting(opened.judge(formats, context))]
    return []


def _compare(before: Table | None, after: Table) -> dict[str, Any]:
    """For the reading, every column. For a step, those that it added, renamed or changed."""
    if before is None:
        rows = np.arange(min(len(after), SHOWN_ROWS))
        columns: list[dict[str, Any]] = [
            {"name": name, "after": _cells(column, rows)} for name, column in _first(after.columns)
        ]
        return {"places": _places(after, rows), "columns": columns, "more_columns": len(after.columns) - len(columns)}

    survivors = np.searchsorted(before.ids, after.ids)
    changes: dict[str, Mask] = {}
    for name, column in after.columns.items():
        changed = _changed(before, column, survivors)
        if column.inputs != (name,) or changed.any():
            changes[name] = changed
    # The first rows, and a row for each column's first change, which may be far down the file.
    firsts = dict.fromkeys(int(changed.argmax()) for changed in changes.values() if changed.any())
    further = [row for row in firsts if row >= SHOWN_ROWS][:MORE_ROWS]
    rows = np.array([*range(min(len(after), SHOWN_ROWS)), *sorted(further)], np.int64)
    columns = []
    for name, changed in _first(changes):
        column = after.columns[name]
        sources = [_cells(before.columns[source], survivors[rows]) for source in _sources(before, column)]
        columns.append(
            {
                "name": name,
                "from": _sources(before, column),
                "changed": int(changed.sum()),
                "before": [" · ".join(cells) for cells in zip(*sources, strict=True)] or [""] * len(rows),
                "after": _cells(column, rows),
                "differs": changed[rows].tolist(),
            }
        )
    used = {source for column in after.columns.values() for source in column.inputs}
    return {
        "rows_in": len(before),
        "places": _places(after, rows),
        "columns": columns,
        "more_columns": len(changes) - len(columns),
        "untouched": len(after.columns) - len(changes),
        "dropped": [name for name in before.columns if name not in used and name not in after.columns],
    }


def _sources(before: Table, column: Column) -> list[str]:
    return [name for name in column.inputs if name in before.columns]


def _changed(before: Table, column: Column, survivors: Index) -> Mask:
    sources = _sources(before, column)
    if len(sources) != 1:
        return arrays.filled(column.text)
    old = before.columns[sources[0]].text
    return arrays.as_mask(pc.not_equal(old if len(old) == len(column) else arrays.taken(old, survivors), column.text))


def _first(by_name: dict[str, Any]) -> list[tuple[str, Any]]:
    return list(by_name.items())[:SHOWN_COLUMNS]


def _cells(column: Column, rows: Index) -> list[str]:
    values = arrays.taken(column.text, rows).to_pylist()
    return [value if len(value) <= SHOWN_LENGTH else f"{value[:SHOWN_LENGTH]}…" for value in values]


def _places(table: Table, rows: Index) -> list[str]:
    sheets, numbers = table.locate(rows)
    several = table.has_several_sheets
    return [place(sheet * several, row) for sheet, row in zip(sheets.to_pylist(), numbers.tolist(), strict=True)]
