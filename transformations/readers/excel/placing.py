"""Where the cells of a sheet are in its table, which may be transposed and has merged cells filled down."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from transformations.options.formats import Sheet
from transformations.readers.excel.grid import Grid, mask_of
from transformations.readers.excel.layout import SheetLayout
from transformations.readers.excel.marks import Cell
from transformations.readers.header import column_names
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.table import Table

Value = TypeVar("Value")


@dataclass(frozen=True)
class Placing:
    sheet: Grid  # as it is in the file
    layout: SheetLayout
    option: Sheet

    @cached_property
    def names(self) -> list[str]:
        """Of each column of the layout. The table lacks those with neither name nor values."""
        header = self.layout.header
        return column_names([*header, *[""] * (len(self.layout.grid.columns) - len(header))])

    @cached_property
    def _sources(self) -> dict[int, Index]:
        """For each column with merged cells, the row that each cell has its value from."""
        grid = self.layout.grid
        sources: dict[int, Index] = defaultdict(lambda: np.arange(grid.height))
        for (top, left), (bottom, _) in grid.merges:
            if self.layout.first_row <= top < bottom and left < len(grid.columns):
                sources[left][top : bottom + 1] = top
        # Some programs keep values in the covered cells, and those are not overwritten.
        own = np.arange(grid.height if sources else 0)
        return {n: np.where(arrays.blank(grid.columns[n].text), rows, own) for n, rows in sources.items()}

    def merged_down(self, columns: list[Column]) -> list[Column]:
        return [column.take(self._sources[n]) if n in self._sources else column for n, column in enumerate(columns)]

    def turned(self, cells: Mapping[Cell, Value]) -> Mapping[Cell, Value]:
        """By their places in the layout."""
        if not self.option.transpose:
            return cells
        return {(column, row - (self.option.skip_rows or 0)): value for (row, column), value in cells.items()}

    def texts(self, table: Table, cells: Mapping[Cell, str]) -> dict[str, Text]:
        """For each of the table's columns that has any of these cells, their texts, and null in its other rows."""
        by_column: dict[int, dict[int, str]] = defaultdict(dict)
        for cell, text in sorted(self.turned(cells).items()):
            if self.layout.grid.has(cell):
                by_column[cell[1]][cell[0]] = text
        height, found = self.layout.grid.height, {}
        for position, own in by_column.items():
            if self.names[position] in table.columns:
                text = arrays.replaced(
                    arrays.repeated(None, height), mask_of(list(own), height), arrays.texts(own.values())
                )
                found[self.names[position]] = text.take(self._rows(table, position))
        return {name: text for name, text in found.items() if text.null_count < len(text)}

    def masks(self, table: Table, cells: Iterable[tuple[int, Index]]) -> dict[str, Mask]:
        """The same for rows of the sheet's columns, which may be too many to name one by one."""
        grid = self.layout.grid
        marked: dict[int, Mask] = defaultdict(lambda: np.zeros(grid.height, bool))
        for column, rows in cells:
            if not self.option.transpose:
                marked[column][rows] = True
                continue
            for position in (rows - (self.option.skip_rows or 0)).tolist():
                if position >= 0:
                    marked[position][column] = True
        names = {n: self.names[n] for n in sorted(marked) if self.names[n] in table.columns}
        found = {name: marked[n][self._rows(table, n)] for n, name in names.items()}
        return {name: mask for name, mask in found.items() if mask.any()}

    def _rows(self, table: Table, position: int) -> Index:
        rows = layout_rows(table)
        return self._sources[position][rows] if position in self._sources else rows


def layout_rows(table: Table) -> Index:
    return table.origins[0].row_numbers[table.origins[0].index] - 1
