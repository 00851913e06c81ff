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


class CollectedSheet:
    def __init__(self, name: str, budget: Budget) -> None:
        self.name, self.budget, self.is_hidden = name, budget, False
        self.scan = Scan()
        self.columns: list[list[Any]] = []
        self.styled: list[tuple[int, int, int, float]] = []

    def add_row(self, row: int, values: dict[int, Any]) -> None:
        """Rows come in order, and their values go by column."""
        if not values:
            return
        self.scan.add_rows((row, max(values)), len(values))
        if row % 1000 == 0 or max(values) >= len(self.columns) or row > len(self.columns[max(values)]) + 100:
            self.scan.check_size(self.name, self.budget)
        self.columns += [[] for _ in range(len(self.columns), max(values) + 1)]
        for position, value in values.items():
            cells = self.columns[position]
            if len(cells) < row:
                cells += [None] * (row - len(cells))
            cells.append(value)

    def merge(self, first: Cell, down: int, across: int) -> None:
        if down or across:
            self.scan.merges.append((first, (first[0] + down, first[1] + across)))

    def grid(self) -> Grid:
        scan, height = self.scan, self.scan.lowest[0] + 1
        scan.check_size(self.name, self.budget)
        scan.marks.add_styled(self.styled)
        grid = Grid(self.name, [], scan.merges, scan.marks.errors, [], scan.unsaved_formulas, scan.marks)
        while self.columns:
            cells, oddities = self.columns.pop(0), Oddities()
            grid.columns.append(read_cells(cells + [None] * (height - len(cells)), oddities))
            grid.long_numbers += [(row, len(grid.columns) - 1) for row in oddities.long]
        return grid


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
