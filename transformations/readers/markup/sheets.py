"""Collects the cells of a workbook that is written as markup, and offers them like those of any other."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from transformations.budget import Budget
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.readers.excel.cells import Oddities, read_cells
from transformations.readers.excel.grid import Grid
from transformations.readers.excel.marks import Cell, Marks, Style
from transformations.readers.excel.scan import Scan
from transformations.readers.excel.workbook import Workbook
from transformations.table.column import Column
from transformations.table.spool import spooled

BATCH_CELLS, BATCH_ROWS = 100_000, 500


class CollectedSheet:
    def __init__(self, name: str, budget: Budget) -> None:
        self.name, self.budget, self.is_hidden = name, budget, False
        self.scan = Scan()
        self.columns: list[list[Any]] = []  # the values from the row `top` on
        self.top = 0
        self.parts: list[list[Column]] = []  # and those above it, as text
        self.long_numbers: list[Cell] = []
        self.styled: list[tuple[int, int, int, float]] = []

    def add_row(self, row: int, values: dict[int, Any]) -> None:
        """Rows come in order, and their values go by column."""
        if not values:
            return
        self.scan.add_rows((row, last := max(values)), len(values))
        if row % 1000 == 0 or last >= len(self.columns) or row > self.top + len(self.columns[last]) + 100:
            self.scan.check_size(self.name, self.budget)
        if row - self.top >= max(BATCH_CELLS // (len(self.columns) or 1), BATCH_ROWS):
            self._store(row)
        for _ in range(len(self.columns), last + 1):
            self.columns.append([])
            self.parts.append([Column.of("", self.top)] if self.top else [])
        place = row - self.top
        for position, value in values.items():
            cells = self.columns[position]
            if len(cells) < place:
                cells += [None] * (place - len(cells))
            cells.append(value)

    def _store(self, end: int) -> None:
        for position, cells in enumerate(self.columns):
            column = read_cells(cells + [None] * (end - self.top - len(cells)), oddities := Oddities())
            self.parts[position].append(replace(column, text=spooled(column.text)))
            self.long_numbers += [(self.top + row, position) for row in oddities.long]
            cells.clear()
        self.scan.marks.add_styled(self.styled)
        self.top, self.styled = end, []

    def merge(self, first: Cell, down: int, across: int) -> None:
        if down or across:
            self.scan.merges.append((first, (first[0] + down, first[1] + across)))

    def grid(self) -> Grid:
        scan = self.scan
        scan.check_size(self.name, self.budget)
        self._store(scan.lowest[0] + 1)
        columns, self.parts = list(map(Column.stacked, self.parts)), []
        long = sorted(self.long_numbers, key=lambda cell: cell[::-1])
        return Grid(self.name, columns, scan.merges, scan.marks.errors, long, scan.unsaved_formulas, scan.marks)


class Collected:
    """The Scanner of sheets that are read in one pass."""

    def __init__(self, sheets: list[CollectedSheet], styles: dict[int, Style]) -> None:
        self.sheets, self.styles = {sheet.name: sheet for sheet in sheets}, styles

    def scan(self, name: str, styles: Collection[int], *, all_runs: bool = False) -> Scan:
        return self.sheets[name].scan


class MarkupWorkbook(Workbook):
    def __init__(self, file: InputFile, limits: Limits, source: Collected) -> None:
        self.file, self.limits, self.source = file, limits, source
        self.archive = self.package = self.ods = None
        self.idle, self.currency_marks = [], dict[str, Marks]()
        self.names = list(source.sheets)
        self.visible = [name for name, sheet in source.sheets.items() if not sheet.is_hidden]
        self.grids = {name: sheet.grid() for name, sheet in source.sheets.items()}
        for grid in self.grids.values():
            # Only the loader of other workbooks takes some numbers for dates.
            plain = {
                n: replace(each, format=replace(each.format, passes_for_date=False))
                for n, each in source.styles.items()
            }
            grid.apply_formats(grid.marks, plain)
