"""Where the cells of a sheet are in its table, which may be transposed, filled down where merged, or rearranged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import spend
from transformations.names import Names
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
        spend(sum(len(text) for own in by_column.values() for text in own.values()))
        height = self.layout.grid.height
        nothing = arrays.repeated(None, height if by_column else 0)
        spread = {
            position: arrays.replaced(nothing, mask_of(list(own), height), arrays.texts(own.values()))
            for position, own in by_column.items()
        }
        return self._in_table(table, spread)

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
        found = self._in_table(table, {n: pa.array(mask, mask=~mask) for n, mask in marked.items()})
        return {name: arrays.as_mask(flags) for name, flags in found.items()}

    def _in_table(self, table: Table, by_position: Mapping[int, pa.Array]) -> dict[str, pa.Array]:
        if not by_position:
            return {}
        rows, found = layout_rows(table), {}
        for name in table.columns:
            positions = self._positions(table, name)
            parts = [
                arrays.copied(
                    values, pa.array(self._sources[n][rows] if n in self._sources else rows, mask=positions != n)
                )
                for n, values in by_position.items()
                if (positions == n).any()
            ]
            if parts and (values := pc.coalesce(*parts)).null_count < len(values):
                found[name] = values
        return found

    def _positions(self, table: Table, name: str) -> Index:
        """The layout's column that each of this column's cells is from. An appended table has its own order."""
        grid, column = self.layout.grid, table.columns[name]
        positions = np.full(len(table), self.names.index(name) if name in self.names else -1)
        if column.cells == (name,):
            return positions
        rows = layout_rows(table)
        left_out = np.flatnonzero(grid.filled & ~mask_of(rows, grid.height))
        left_out = left_out[left_out >= self.layout.first_row]
        lines = zip(*(arrays.taken(each.text, left_out).to_pylist() for each in grid.columns), strict=True)
        for row, cells in zip(left_out.tolist(), lines, strict=True):
            if found := Names(cells).find(name):
                positions[rows > row] = cells.index(found)
        return np.where(arrays.blank(column.text), -1, positions)


def layout_rows(table: Table) -> Index:
    return table.origins[0].row_numbers[table.origins[0].index] - 1
