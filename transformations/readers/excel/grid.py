"""A sheet's cells as columns of text, made from the loader's values and mended by the sheet's marks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

import numpy as np
import python_calamine as calamine
from numpy.typing import NDArray

from transformations.budget import spend
from transformations.readers.excel.cells import EXACT_BELOW, Oddities, number_text, read_cells
from transformations.readers.excel.marks import Cell, Marks, Style
from transformations.readers.excel.number_formats import NumberFormat
from transformations.table import arrays
from transformations.table.arrays import Index
from transformations.table.column import Column

BATCH_CELLS = 100_000


@dataclass
class Grid:
    """A sheet's cells, from A1 on."""

    name: str
    columns: list[Column]
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    errors: list[tuple[Cell, str]] = field(default_factory=list)
    long_numbers: list[Cell] = field(default_factory=list)
    unsaved_formulas: list[Cell] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    has_times: bool = False

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def filled(self) -> arrays.Mask:
        """The rows that are not blank."""
        return ~arrays.blank_rows((column.text for column in self.columns), self.height)

    def has(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < len(self.columns)

    def text_at(self, cell: Cell) -> str:
        return str(self.columns[cell[1]].text[cell[0]].as_py()) if self.has(cell) else ""

    def fill(self, sheet: calamine.CalamineSheet, left: int) -> None:
        """Rows start at the top of the sheet, but columns at the first one that is used."""
        parts: list[list[Column]] = [[] for _ in range(sheet.width)]
        rows, top = sheet.iter_rows(preserve_errors=True, empty_as_none=True), 0
        width = sheet.width
        while cells := list(chain.from_iterable(islice(rows, max(BATCH_CELLS // width, 2000)))):
            for position in range(width):
                oddities = Oddities()
                parts[position].append(read_cells(cells[position::width], oddities))
                self.errors += [((top + row, left + position), text) for row, text in oddities.errors]
                self.long_numbers += [(top + row, left + position) for row in oddities.long]
                self.has_times |= oddities.has_times
            top += len(cells) // width
        self.columns = [*[Column.of("", top)] * left, *map(Column.stacked, parts)]

    def styled(self, marks: Marks) -> Iterator[tuple[int, int, Index, NDArray[np.float64]]]:
        """Each column and style of the styled cells, with their rows and numbers."""
        cells = np.concatenate([np.empty((0, 4)), *marks.styled])
        cells = cells[(cells[:, 0] >= 0) & (cells[:, 0] < self.height) & (cells[:, 1] < len(self.columns))]
        keys = (cells[:, 2] * len(self.columns) + cells[:, 1]).astype(np.int64)
        order = np.lexsort((cells[:, 0], keys))
        for part in np.split(cells[order], arrays.run_starts(keys[order]))[1:]:
            part = part[arrays.run_starts(part[:, 0].astype(np.int64))]
            yield int(part[0, 1]), int(part[0, 2]), part[:, 0].astype(np.int64), part[:, 3]

    def apply_formats(self, marks: Marks, styles: Mapping[int, Style]) -> None:
        for position, style, rows, numbers in self.styled(marks):
            self.columns[position] = _as_formatted(self.columns[position], styles[style].format, rows, numbers)

    def mend_texts(self) -> None:
        """The loader leaves out the cells that it cannot read, so they may lie beyond its last."""
        if not (texts := self.marks.texts):
            return
        height, width = (max(cell[side] for cell in texts) + 1 for side in (0, 1))
        height, width = max(height, self.height), max(width, len(self.columns))
        columns = [Column.stacked([column, Column.of("", height - len(column))]) for column in self.columns]
        self.columns = with_texts([*columns, *[Column.of("", height)] * (width - len(columns))], texts)


def mask_of(rows: Index | list[int], length: int) -> arrays.Mask:
    mask = np.zeros(length, bool)
    mask[rows] = True
    return mask


def with_texts(columns: list[Column], texts: Mapping[Cell, str]) -> list[Column]:
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, position), text in sorted(texts.items()):
        if 0 <= position < len(columns) and 0 <= row < len(columns[position]):
            by_column[position][row] = text
    spend(sum(map(len, texts.values())))
    changed = list(columns)
    for position, cells in by_column.items():
        rows = mask_of(list(cells), len(column := columns[position]))
        changed[position] = column.with_text(arrays.replaced(column.text, rows, arrays.texts(cells.values())))
    return changed


def _as_formatted(column: Column, format: NumberFormat, rows: Index, numbers: NDArray[np.float64]) -> Column:
    is_no_date = np.isfinite(numbers) & (format.passes_for_date | (format.is_date & (numbers < 0)))
    if is_no_date.any():
        nothing, mask = arrays.repeated(None, len(column)), mask_of(rows[is_no_date], len(column))
        column = column.with_numbers(arrays.replaced(nothing, mask, number_text(numbers[is_no_date])))
    whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < EXACT_BELOW) & column.numbers[rows]
    for code in format.masks:
        codes = whole & code.holds_for(numbers)
        column = column.with_text(arrays.patched(column.text, mask_of(rows[codes], len(column)), code.shown))
        whole &= ~codes
    return column
