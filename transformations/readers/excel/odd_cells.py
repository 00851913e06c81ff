"""Cells whose value the file does not hold in full, and cells that it hides."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.excel.marks import Cell
from transformations.readers.excel.placing import Placing, layout_rows
from transformations.readers.excel.scan import address_of
from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.table import Table

SHOWN = 3


def note_odd_cells(placing: Placing, context: Context) -> None:
    def note(key: str, cells: Sequence[tuple[Cell, str]]) -> None:
        places = (address_of(cell) + (f": {text}" if text else "") for cell, text in sorted(cells))
        context.report.tell(Message(key, sheet=placing.sheet.name), len(cells), places)

    note("error_cells", placing.sheet.errors)
    note("unsaved_formulas", [(cell, "") for cell in placing.sheet.unsaved_formulas])
    note("huge_numbers", [(cell, "") for cell in placing.sheet.long_numbers])


def note_hidden(table: Table, placing: Placing, context: Context) -> None:
    marks, grid, option = placing.sheet.marks, placing.layout.grid, placing.option
    rows, columns, skipped = marks.hidden_rows, marks.hidden_columns, 0
    if option.transpose:
        rows, columns, skipped = columns, rows, option.skip_rows or 0
    if rows:
        context.tell(Message("hidden_rows"), table, _within(rows, grid.height)[layout_rows(table)])
    hidden = _within(columns, skipped + len(placing.names))[skipped:]
    names = [name for name, is_hidden in zip(placing.names, hidden, strict=True) if is_hidden and name in table.columns]
    context.report.tell(Message("hidden_columns", sheet=grid.name, names=names), len(names))


def _within(spans: Sequence[range], length: int) -> Mask:
    mask = np.zeros(length, bool)
    for span in spans:
        mask[span.start : span.stop] = True
    return mask


def settle_long_numbers(
    table: Table, placing: Placing, used: Collection[str], answer: str | None, context: Context
) -> Table:
    cells = _among(table, placing, placing.sheet.long_numbers, used)
    if not cells or answer == "keep":
        return table
    if answer == "empty":
        for name, rows in cells.items():
            table = table.with_column(
                name, table.columns[name].with_text(pc.if_else(rows, "", table.columns[name].text))
            )
        return table
    name, rows = next(iter(cells.items()))
    values = arrays.kept(table.columns[name].text, rows)[:SHOWN].to_pylist()
    answers = [
        Answer("keep", Message("long_numbers.keep"), values),
        Answer("empty", Message("long_numbers.empty"), [""] * len(values)),
    ]
    question = Question(Message("long_numbers", names=cells), "long_numbers", answers)
    return context.set_aside(table, np.logical_or.reduce(list(cells.values())), question)


def settle_unsaved_formulas(
    table: Table, placing: Placing, named: Collection[str], answer: str | None, context: Context
) -> Table:
    if answer or not (cells := _among(table, placing, placing.sheet.unsaved_formulas, named)):
        return table
    answers = [Answer("empty", Message("unsaved_formulas.empty"))]
    question = Question(Message("unsaved_formulas.question", names=cells), "unsaved_formulas", answers)
    return context.set_aside(table, np.logical_or.reduce(list(cells.values())), question)


def _among(table: Table, placing: Placing, cells: Sequence[Cell], names: Collection[str]) -> dict[str, Mask]:
    found = placing.texts(table, dict.fromkeys(cells, ""))
    return {name: arrays.as_mask(text.is_valid()) for name, text in found.items() if name in names}
