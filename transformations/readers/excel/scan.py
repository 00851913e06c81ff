"""What one quick pass finds out about a sheet before the loader allocates the whole rectangle up to its last value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import pyarrow as pa

from transformations.budget import Budget
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import column_letters
from transformations.readers.excel.marks import Cell, Marks
from transformations.table import arrays

STRAY_COLUMN_GAP = 100
TOLERATED_EMPTY_CELLS = 10_000_000
CORNER = r"\$?([A-Za-z]{0,3})\$?([0-9]{0,9})"


def address_of(cell: Cell) -> str:
    return f"{column_letters(cell[1])}{cell[0] + 1}"


@cache
def column_at(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def cell_at(address: str) -> Cell:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :]) - 1, column_at(letters)


def ranges_in(text: str) -> Iterator[tuple[Cell, Cell]]:
    """The first and last cells of ranges such as `A2:F9 H:H 3:4 J1`."""
    for found in filter(None, (re.fullmatch(f"{CORNER}(?::{CORNER})?", part) for part in text.split())):
        left, top = found[1], found[2]
        right, bottom = (left, top) if found[3] is None else (found[3], found[4])
        yield cell_at(f"{left or 'A'}{top or 1}"), cell_at(f"{right or 'ZZZ'}{bottom or 10**9}")


def holds(data: bytes, pattern: str) -> bool:
    """RE2 answers many times faster than Python's re, and nearly always with no."""
    return bool(arrays.found(arrays.as_one_value(pa.py_buffer(data)), pattern)[0])


@dataclass
class Scan:
    unsaved_formulas: list[Cell] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    has_links: bool = False  # which the loader has to fetch
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)  # of the formats that are XML
    lowest: Cell = (0, 0)
    rightmost: Cell = (0, 0)
    table_width: int = 1  # up to the first wide gap between columns
    rows: int = 0  # row elements
    copied_bytes: int = 0  # the text that the loader will make of shared strings and repeats
    filled_rows: int = 0  # no fewer than the rows that hold a value

    def widen(self, cell: Cell, values: int = 1) -> None:
        """Takes in a cell that holds a value, which is the last of so many new ones in its row."""
        if cell[1] - self.table_width < STRAY_COLUMN_GAP + values - 1:
            self.table_width = max(self.table_width, cell[1] + 1)
        if cell[1] > self.rightmost[1]:
            self.rightmost = cell

    def add_rows(self, last: Cell, values: int, count: int = 1) -> None:
        """Takes in rows with so many values each, which end at the cell `last`."""
        self.widen(last, values)
        self.lowest = last
        self.filled_rows += count

    def check_size(self, name: str, budget: Budget) -> None:
        height, width = self.lowest[0] + 1, self.rightmost[1] + 1
        if height * width - min(height, self.filled_rows) * self.table_width > TOLERATED_EMPTY_CELLS:
            stray = self.rightmost if width > self.table_width else self.lowest
            raise Refusal(Message("stray_cell", cell=address_of(stray), sheet=name))
        what = Message("whole_sheet.so_far", cell=address_of(self.lowest), name=name)
        budget.limits.check_table(what, height - 1, width)
        budget.check(self.copied_bytes)
