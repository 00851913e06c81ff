"""Turns one sheet's grid into a table: its merged cells, rich text and notices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from transformations.context import Context
from transformations.names import quote
from transformations.options.formats import Sheet
from transformations.readers.excel.layout import SheetLayout
from transformations.readers.excel.scan import Cell, address_of
from transformations.readers.excel.workbook import Grid, Workbook
from transformations.readers.header import (
    name_columns,
    note_titles,
)
from transformations.readers.odd_rows import settle_odd_rows
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table


def read_sheet(book: Workbook, layout: SheetLayout, label: str, option: Sheet, context: Context) -> Table:
    grid = layout.grid
    note_odd_cells(book.grid(grid.name), context)
    rich_text = _rich_text(book, grid.name, option, context)
    columns = _merged_down(_with_markup(grid.columns, rich_text), grid, layout.first_row)
    data = grid.filled & (np.arange(grid.height) >= layout.first_row)
    kept = arrays.in_threads(lambda column: column.keep(data), columns, worthwhile=grid.height > arrays.SLICE_ROWS)
    table = name_columns(label, layout.header, kept, np.flatnonzero(data) + 1)
    note_titles(label, layout.titles, context)
    return settle_odd_rows(table, label, context)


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


def _rich_text(book: Workbook, name: str, option: Sheet, context: Context) -> dict[Cell, str]:
    if not option.read_rich_text_formatting:
        return {}
    if book.package is None:
        message = f"Sheet {quote(name)} was read as plain text, since formatting is only read from xlsx and xlsm files."
        context.report.notice("rich_text_unavailable", message)
    cells = book.rich_text(name)
    if option.transpose:
        return {
            (column, row - (option.skip_rows or 0)): markup
            for (row, column), markup in cells.items()
            if row >= (option.skip_rows or 0)
        }
    return cells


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
