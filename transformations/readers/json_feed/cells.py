"""The cells of one column of JSON values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from transformations.readers.json_feed.cursor import Number
from transformations.table import arrays, sparse
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.spool import spooled_marks

MARKS_BYTES = 4_000_000
FLAGS = {True: "true", False: "false"}


class Waiting:
    """Cells that are still Python's objects."""

    def __init__(self) -> None:
        self.rows: list[Any] = []
        self.cells: list[Any] = []

    def add(self, rows: Index | None, cells: Sequence[Any]) -> None:
        self.rows.append(rows)
        self.cells += cells

    def column(self, height: int) -> tuple[Index | None, Column]:
        """With its rows, unless it has all."""
        return None if len(self.cells) == height else np.concatenate(self.rows), column_of(self.cells)

    def odd_rows(self) -> Iterator[int]:
        """Those whose cells hold half a character."""
        for row, cell in zip(np.concatenate(self.rows), self.cells, strict=True):
            if isinstance(cell, str) and cell.encode(errors="ignore").decode() != cell:
                yield int(row)


class Cells:
    def __init__(self) -> None:
        self.texts: list[Text] = []
        self.known: list[tuple[slice | Index, Any]] = []  # rows, with a bit for each
        self.height = 0  # of the texts

    def add(self, start: int, end: int, rows: Index | None, column: Column) -> None:
        """`rows` are counted from `start`."""
        places = np.arange(start, end) if rows is None else rows + start
        if column.known is not None:
            self.known.append((slice(start, end) if rows is None else places, np.packbits(column.known)))
        self.texts.append(sparse.spooled(sparse.placed(places - self.height, column.text, end - self.height)))
        self.height = end

    def text(self, height: int) -> Text:
        rest = [sparse.placed(np.empty(0, np.int64), arrays.texts([]), height - self.height)]
        texts, self.texts = self.texts + rest * (height > self.height), []
        return sparse.spooled(arrays.concat(texts))


def finished(columns: Sequence[Cells], height: int) -> list[Column]:
    """A feature's numbers are marked in every row, so the marks of several columns go to disk together."""
    with_numbers, marks = [cells for cells in columns if cells.known], dict[Cells, Mask]()
    for start in range(0, len(with_numbers), count := MARKS_BYTES // max(height, 1) + 1):
        group = with_numbers[start : start + count]
        block = np.zeros((len(group), height), bool)
        for cells, known in zip(group, block, strict=True):
            for rows, bits in cells.known:
                known[rows] = np.unpackbits(bits, count=len(known[rows]))
        marks |= zip(group, spooled_marks(block.ravel()).reshape(block.shape), strict=True)
    return [Column(cells.text(height), marks.get(cells)) for cells in columns]


def column_of(cells: Sequence[Any]) -> Column:
    """The point of a JSON number is a decimal point, whatever the column's texts use."""
    kinds = set(map(type, cells))
    text = arrays.texts(list(map(FLAGS.get, cells, cells)) if bool in kinds else cells).fill_null("")
    if Number not in kinds:
        return Column(text)
    known = ~arrays.found(text, "[eE]", needing="eE")
    if len(kinds) > 1:
        known &= np.fromiter(map(type, cells), object, len(cells)) == Number
    return Column(text, known if known.any() else None)


class Joined(str):
    __slots__ = ()


def shared(cells: Sequence[Any], spans: Sequence[tuple[int, int]]) -> list[Any]:
    """One cell for each span. A list within a list has commas, which leaves the bars to the outer one."""
    texts = cells
    if set(map(type, cells)) != {str}:
        texts = [cell.replace("|", ", ") if type(cell) is Joined else _text(cell) for cell in cells]
    return [
        cells[start] if end - start == 1 else Joined("|".join(own)) if any(own := texts[start:end]) else ""
        for start, end in spans
    ]


def _text(cell: Any) -> str:
    if type(cell) is Number:
        return cell.decode()
    return cell if isinstance(cell, str) else FLAGS.get(cell, "")
