"""What a table's ordinary rows look like, judged from a sample, and quick ways to find those that differ."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.cell_kinds import (
    LETTER_CODE,
    VALUE_KINDS,
    Kind,
    column_kinds,
    count_filled,
    in_a_line,
    kind_of,
)
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.spool import release
from transformations.table.table import Table

SAMPLE_ROWS = 120
SAMPLE_CELLS = 6_000
SHOWN = 3
Cells = Sequence[str]


def rows_after_gaps(table: Table) -> Index:
    """The ids of the rows below a blank one, unless blank rows are the table's habit."""
    if not table.origins:
        return table.ids[:0]
    origin = table.origins[0]
    after = np.flatnonzero(np.diff(origin.row_numbers[origin.index]) > 1) + 1
    if len(after) > max(len(table) // 2, 1):
        return table.ids[:0]
    above = np.zeros(len(table), bool)
    above[after - 1] = True
    # A CSV row with line ends in a cell takes several numbers.
    for column in table.columns.values() if len(after) else ():
        above[above.copy()] = ~arrays.found(arrays.kept(column.text, above), "[\r\n]")
    return table.ids[np.flatnonzero(above) + 1]


@dataclass
class Body:
    table: Table
    after_gaps: Index

    @cached_property
    def texts(self) -> list[Text]:
        return [column.text for column in self.table.columns.values()]

    @cached_property
    def follows_gap(self) -> Mask:
        return np.isin(self.table.ids, self.after_gaps)

    @cached_property
    def sample(self) -> list[Cells]:
        """Rows from all over the table, without those that hold one cell, if others hold more."""
        size = min(len(self.table), SAMPLE_ROWS, max(SAMPLE_CELLS // len(self.texts), 10))
        rows = self.cells(np.linspace(0, len(self.table) - 1, size).astype(np.int64))
        return [row for row in rows if count_filled(row) > 1] or rows

    @cached_property
    def kinds(self) -> list[Kind]:
        kinds = column_kinds(self.sample)
        return [Kind.CODE, *kinds[1:]] if self.has_letter_codes else kinds

    @cached_property
    def value_columns(self) -> list[int]:
        return [position for position, kind in enumerate(self.kinds) if kind in VALUE_KINDS]

    @cached_property
    def has_letter_codes(self) -> bool:
        """Whether the first column holds article numbers such as BLT-A, which have no digit to tell them by."""
        keys = [row[0].strip() for row in self.sample if row[0].strip()]
        codes = {key for key in keys if LETTER_CODE.fullmatch(key) and kind_of(key) is Kind.TEXT}
        in_capitals = all(cell == cell.upper() for row in self.sample for cell in row)
        return len(codes) > 0.6 * len(keys) and (not in_capitals or max(map(len, codes)) < 4)

    def kind_at(self, column: int, cell: str) -> Kind:
        is_code = column == 0 and self.has_letter_codes and LETTER_CODE.fullmatch(cell.strip())
        return Kind.CODE if is_code else kind_of(cell)

    @cached_property
    def usually_filled(self) -> list[int]:
        counts = map(count_filled, zip(*self.sample, strict=True))
        return [position for position, count in enumerate(counts) if count >= 0.6 * len(self.sample)]

    @cached_property
    def lacks_figure(self) -> Mask:
        """False where a column of figures under a name in words has one. This rules out most rows at little cost."""
        names = list(self.table.columns)
        for position in reversed(self.usually_filled) if len(self.table) > arrays.SLICE_ROWS else ():
            if position and self.kinds[position] is Kind.FIGURE and names[position][:1].isalpha():
                text = self.texts[position]
                return arrays.where(lambda part: pc.or_(pc.less(part, "0"), pc.greater(part, ":")), text)
        return np.ones(len(self.table), bool)

    def where_no_figure(self, test: Callable[..., Any], *columns: int) -> Mask:
        """Those of the rows that lack a figure whose cells in these columns pass an Arrow test."""
        rows = self.lacks_figure.copy()
        rows[self.lacks_figure] = arrays.as_mask(
            test(*(arrays.kept(self.texts[n], self.lacks_figure) for n in columns))
        )
        return rows

    def empty_in(self, columns: Iterable[int]) -> Mask:
        """The rows that have nothing in one of these columns."""
        rows = self.mask(())
        for column in columns:
            rows |= ~arrays.filled(self.texts[column])
        return rows

    def mask(self, positions: Iterable[int]) -> Mask:
        rows = np.zeros(len(self.table), bool)
        rows[list(positions)] = True
        return rows

    def cells(self, positions: Iterable[int]) -> list[Cells]:
        """These rows, in the table's order. Filtering spares Arrow joining a column's chunks."""
        listed = list(positions)
        if not listed:
            return []
        if len(listed) <= SAMPLE_ROWS and len(self.table) > arrays.SLICE_ROWS:
            return [self._row(int(row), nth) for nth, row in enumerate(sorted(listed), 1)]
        rows = self.mask(listed)
        return list(zip(*(arrays.kept(text, rows).to_pylist() for text in self.texts), strict=True))

    def _row(self, position: int, nth: int) -> Cells:
        release(at_once=nth % 20 == 0)  # the system maps megabytes around each cell
        return [text[position].as_py() for text in self.texts]

    def lines(self, rows: Mask) -> list[str]:
        return [in_a_line(cells) for cells in self.cells(np.flatnonzero(rows)[:SHOWN])]

    def about(self, key: str, rows: Mask) -> Message:
        """A message that shows the first of these rows."""
        return Message(key, value=self.lines(rows)[0], place=next(self.table.places(rows)))

    def skip_or_keep(self, rows: Mask) -> list[Answer]:
        """Both answers, each with the rows that then stand around the first of these."""
        first = int(rows.argmax())
        around = self.mask(range(max(first - 1, 0), min(first + SHOWN, len(rows))))
        return [
            Answer("skip", Message("answer.skip_rows"), self.lines(around & ~rows)),
            Answer("keep", Message("answer.keep_rows"), self.lines(around)),
        ]

    def skip_or_ask(
        self, rows: Mask, option: str, choice: str | None, keys: tuple[str, str], context: Context
    ) -> Table:
        """`keys` are those of the question, and of the notice once it is answered."""
        if not rows.any() or choice == "keep":
            return self.table
        if choice == "skip":
            return context.pass_over(self.table, rows, Message(keys[1]))
        return context.set_aside(self.table, rows, Question(self.about(keys[0], rows), option, self.skip_or_keep(rows)))
