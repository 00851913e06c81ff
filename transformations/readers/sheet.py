"""Turns one sheet's grid into a table: its header, merged cells, rich text and notices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from transformations import arrays
from transformations.column import Column
from transformations.context import Context
from transformations.names import quote
from transformations.options.formats import Sheet
from transformations.readers.header import (
    HEAD_ROWS,
    HeadRow,
    Spellings,
    find_header,
    name_columns,
    note_odd_rows,
    note_titles,
    stack_start,
)
from transformations.readers.scan import Cell, address_of
from transformations.readers.workbook import Grid
from transformations.table import Table


@dataclass(frozen=True)
class SheetLayout:
    grid: Grid  # transposed, if the sheet is
    titles: list[HeadRow]
    header: list[str]
    first_row: int  # of the data, from 0


def lay_out(grid: Grid, option: Sheet, wanted: Sequence[Spellings], context: Context) -> SheetLayout:
    skip = option.skip_rows or 0
    if option.transpose:
        context.limits.check_table(f"Transposed, sheet {quote(grid.name)}", len(grid.columns), grid.height - skip)
        grid, skip = _transposed(grid, min(skip, grid.height)), 0
    rows = (np.flatnonzero(grid.filled[skip:])[:HEAD_ROWS] + skip).tolist()
    head = head_rows(grid, rows, option.header_rows)
    pass_titles = option.skip_rows is None and not option.transpose
    stacked = option.header_rows > 1 and pass_titles
    start = stack_start(head_rows(grid, rows, 1), option.header_rows) if stacked else 0
    pass_titles &= option.header_rows == 1
    position = start + find_header(head[start:], wanted, pass_titles=pass_titles, subject=f"sheet {quote(grid.name)}")
    if not head:
        return SheetLayout(grid, [], [], grid.height)
    titles = head_rows(grid, rows[:position], 1)
    return SheetLayout(grid, titles, head[position].cells, rows[position] + option.header_rows)


def read_sheet(layout: SheetLayout, label: str, rich_text: dict[Cell, str], context: Context) -> Table:
    grid = layout.grid
    columns = _merged_down(_with_markup(grid.columns, rich_text), grid, layout.first_row)
    data = grid.filled & (np.arange(grid.height) >= layout.first_row)
    kept = arrays.in_threads(lambda column: column.keep(data), columns, worthwhile=grid.height > arrays.SLICE_ROWS)
    table = name_columns(label, layout.header, kept, np.flatnonzero(data) + 1)
    note_titles(label, layout.titles, context)
    note_odd_rows(table, context)
    return table


def note_odd_cells(grid: Grid, context: Context) -> None:
    def note(code: str, message: str, cells: Sequence[tuple[Cell, str]]) -> None:
        places = (address_of(cell) + (f": {text}" if text else "") for cell, text in sorted(cells))
        context.report.notice(code, f"Sheet {quote(grid.name)}: {message}", len(cells), places)

    note("error_cells", "cells that hold an error were read as empty.", grid.errors)
    note(
        "unsaved_formulas",
        "cells with a formula but no saved result were read as empty. Open and save the file in a spreadsheet program.",
        [(cell, "") for cell in grid.unsaved_formulas],
    )
    note(
        "huge_numbers",
        "these numbers are too long for a spreadsheet, which has lost their last digits. Ask for such codes as text.",
        [(cell, "") for cell in grid.huge_numbers],
    )


def head_rows(grid: Grid, rows: list[int], height: int) -> list[HeadRow]:
    """Each of these rows as a header would read, with the rows below it if the header is stacked."""
    needed = sorted({row + n for row in rows for n in range(height) if row + n < grid.height})
    if not needed:
        return []
    index = np.array(needed, np.int64)
    by_column = [arrays.taken(column.text.slice(0, needed[-1] + 1), index).to_pylist() for column in grid.columns]
    cells = dict(zip(needed, map(list, zip(*by_column, strict=True)), strict=True))
    if height == 1:
        return [HeadRow(row + 1, cells[row]) for row in rows]
    for (top, left), (_, right) in grid.merges:
        if top in cells and left < len(grid.columns):
            span = range(left, min(right + 1, len(grid.columns)))
            cells[top][span.start : span.stop] = [cells[top][left]] * len(span)
    stacks = (zip(*(cells[n] for n in range(row, row + height) if n in cells), strict=True) for row in rows)
    return [
        HeadRow(row + 1, [" ".join(filter(None, map(str.strip, parts))) for parts in stack])
        for row, stack in zip(rows, stacks, strict=True)
    ]


def _transposed(grid: Grid, skip: int) -> Grid:
    everything = Column.stacked(grid.columns)
    everything = replace(everything, text=arrays.whole(everything.text))
    starts = np.arange(len(grid.columns)) * grid.height
    merges = [
        ((left, top - skip), (right, bottom - skip)) for (top, left), (bottom, right) in grid.merges if top >= skip
    ]
    return Grid(grid.name, [everything.take(starts + row) for row in range(skip, grid.height)], merges)


def _with_markup(columns: list[Column], rich_text: dict[Cell, str]) -> list[Column]:
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, position), markup in sorted(rich_text.items()):
        if position < len(columns) and 0 <= row < len(columns[position]):
            by_column[position][row] = markup
    changed = list(columns)
    for position, cells in by_column.items():
        rows = np.isin(np.arange(len(columns[position])), list(cells))
        changed[position] = columns[position].with_text(
            arrays.replaced(columns[position].text, rows, arrays.texts(cells.values()))
        )
    return changed


def _merged_down(columns: list[Column], grid: Grid, first_row: int) -> list[Column]:
    sources: dict[int, arrays.Index] = defaultdict(lambda: np.arange(grid.height))
    for (top, left), (bottom, _) in grid.merges:
        if first_row <= top < bottom and left < len(columns):
            sources[left][top : bottom + 1] = top
    # Some programs keep values in the covered cells, and those are not overwritten.
    return [
        column.where(arrays.blank(column.text), column.take(sources[n])) if n in sources else column
        for n, column in enumerate(columns)
    ]
