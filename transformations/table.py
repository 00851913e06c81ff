"""A table of text columns, and where each of its rows and values came from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations import arrays
from transformations.arrays import Index, Mask, Text
from transformations.errors import Refusal
from transformations.names import Names, instead, quote
from transformations.options.scalars import NumberText
from transformations.report import SAMPLE_PLACES

READING = -1  # the step number of the table as read


@dataclass(frozen=True)
class Anchor:
    """Where a column first appears, before any transformation. A correction is applied there."""

    step: int
    column: str


class Writer(IntEnum):
    """Whose spelling a text has. Only the supplier's says how the supplier writes numbers and dates."""

    SUPPLIER = 0
    USER = 1  # a default, a replacement or a correction
    KNOWN_NUMBER = 2  # made from one, as "1.234 EUR" is, so its mark is a decimal mark


@dataclass(frozen=True)
class Column:
    text: Text  # never null: an empty cell is ""
    known: Mask | None = None  # the known numbers, which no decimal-comma rule reads again
    cells: tuple[str, ...] = ()  # the supplier's columns that feed this one
    inputs: tuple[str, ...] = ()  # the columns of the stage before that feed it
    anchor: Anchor | None = None
    decimal_marks: frozenset[str] = frozenset()  # those proved by values that have since become known numbers
    writers: NDArray[np.int8] | None = None  # each cell's Writer; None if all are the supplier's

    @classmethod
    def of(cls, value: str, length: int) -> Column:
        """A value from the configuration, in every row."""
        known = np.ones(length, bool) if isinstance(value, NumberText) else None
        writers = np.full(length, Writer.USER, np.int8) if value else None
        return cls(arrays.repeated(value, length), known, writers=writers)

    @classmethod
    def made_from(cls, parts: Sequence[Column], text: Text) -> Column:
        """New text, put together or cut out of other columns. What is known of their numbers carries over."""
        column = cls(text).fed_by(parts)
        for part in parts:
            changed = part.with_text(text)
            column = column.written_by(Writer.KNOWN_NUMBER, changed.rows_of(Writer.KNOWN_NUMBER))
            if changed.known is not None:
                column = replace(column, known=column.numbers | changed.known)
        return column

    @classmethod
    def stacked(cls, parts: Sequence[Column]) -> Column:
        known = None if all(part.known is None for part in parts) else np.concatenate([p.numbers for p in parts])
        return cls(arrays.concat([part.text for part in parts]), known).fed_by(parts)

    def __len__(self) -> int:
        return len(self.text)

    @property
    def numbers(self) -> Mask:
        return np.zeros(len(self), bool) if self.known is None else self.known

    def rows_of(self, writer: Writer) -> Mask:
        return np.full(len(self), writer == Writer.SUPPLIER) if self.writers is None else self.writers == writer

    def written_by(self, writer: Writer, rows: Mask) -> Column:
        if not rows.any():
            return self
        return replace(self, writers=np.where(rows, writer, _or_zero(self.writers)).astype(np.int8))

    def keep(self, mask: Mask) -> Column:
        return self._rearranged(arrays.kept(self.text, mask), lambda marks: marks[mask])

    def take(self, index: Index) -> Column:
        return self._rearranged(arrays.taken(self.text, index), lambda marks: np.append(marks, False)[index])

    def _rearranged(self, text: Text, likewise: Callable[[NDArray[Any]], NDArray[Any]]) -> Column:
        known, writers = (None if marks is None else likewise(marks) for marks in (self.known, self.writers))
        return replace(self, text=text, known=known, writers=writers)

    def with_text(self, text: Text) -> Column:
        """A number that was changed as text is text from then on."""
        if self.known is None:
            return replace(self, text=text)
        return replace(self.as_text(~arrays.as_mask(pc.equal(self.text, text))), text=text)

    def as_text(self, rows: Mask | bool = True) -> Column:
        """These rows are known numbers no longer, but a decimal point among them stays one."""
        if not (lost := self.numbers & rows).any():
            return self
        pointed = lost & arrays.as_mask(pc.match_substring(self.text, "."))
        return replace(self, known=self.numbers & ~lost).written_by(Writer.KNOWN_NUMBER, pointed)

    def with_numbers(self, numbers: Text) -> Column:
        """Takes `numbers` where they are not null."""
        known = self.numbers | arrays.as_mask(numbers.is_valid())
        return replace(self, text=pc.coalesce(numbers, self.text) if numbers.null_count else numbers, known=known)

    def where(self, mask: Mask, other: Column) -> Column:
        """Takes the other column's cell where the mask is set."""
        if not mask.any():
            return self
        known, writers = (
            None if own is None and others is None else np.where(mask, _or_zero(others), _or_zero(own))
            for own, others in ((self.known, other.known), (self.writers, other.writers))
        )
        text = pc.if_else(pa.array(mask), other.text, self.text)
        return replace(self, text=text, known=known, writers=writers).fed_by([self, other])

    def fed_by(self, sources: Sequence[Column]) -> Column:
        cells = dict.fromkeys(cell for source in sources for cell in source.cells)
        inputs = dict.fromkeys(name for source in sources for name in source.inputs)
        return replace(self, cells=tuple(cells), inputs=tuple(inputs))


def _or_zero(marks: NDArray[Any] | None) -> NDArray[Any] | bool:
    return False if marks is None else marks


@dataclass(frozen=True)
class Origin:
    """The supplier's rows from one sheet, or from appended ones, and which of them each row of the table draws on."""

    sheets: tuple[str, ...]
    sheet_starts: tuple[int, ...]
    supplied: dict[str, Text]
    row_numbers: Index
    index: Index  # -1 where the table's row has no part from here

    @classmethod
    def stacked(cls, parts: Sequence[Origin]) -> Origin:
        starts = np.cumsum([0, *(len(part.row_numbers) for part in parts)]).tolist()
        placed = list(zip(parts, starts, strict=False))

        def supplied(name: str) -> Text:
            own = (part.supplied.get(name, None) or arrays.repeated("", len(part.row_numbers)) for part in parts)
            return arrays.concat(list(own))

        return cls(
            tuple(sheet for part in parts for sheet in part.sheets),
            tuple(start + own for part, start in placed for own in part.sheet_starts),
            {name: supplied(name) for name in dict.fromkeys(name for part in parts for name in part.supplied)},
            np.concatenate([part.row_numbers for part in parts]),
            np.concatenate([np.where(part.index < 0, -1, part.index + start) for part, start in placed]),
        )

    def take(self, index: Index) -> Origin:
        return replace(self, index=np.append(self.index, -1)[index])

    def sheet_numbers(self, index: Index) -> Index:
        return np.searchsorted(self.sheet_starts, index, "right") - 1


def place(sheet: str, row: int) -> str:
    return f"sheet {quote(sheet)}, row {row}" if sheet else f"row {row}"


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    ids: Index = field(repr=False)  # each row's position in the table as read
    origins: tuple[Origin, ...] = ()

    @classmethod
    def from_sheet(cls, sheet: str, columns: dict[str, Column], row_numbers: Index) -> Table:
        rows = np.arange(len(row_numbers))
        origin = Origin((sheet,), (0,), {name: column.text for name, column in columns.items()}, row_numbers, rows)
        return cls({name: replace(column, cells=(name,)) for name, column in columns.items()}, rows, (origin,))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def names(self) -> Names:
        return Names(self.columns)

    def name_of(self, name: str, needed_by: str) -> str:
        """The table's spelling of a column that must exist."""
        if (found := self.names.find(name)) is None:
            raise Refusal(
                f"{needed_by} needs column {quote(name)}, which the table lacks; {instead(name, self.columns)}. "
                "Correct the name, or add the column to the file."
            )
        return found

    def column(self, name: str, needed_by: str) -> Column:
        return self.columns[self.name_of(name, needed_by)]

    def with_columns(self, columns: dict[str, Column]) -> Table:
        return Table(columns, self.ids, self.origins)

    def with_column(self, name: str, column: Column) -> Table:
        return self.with_columns({**self.columns, name: column})

    def keep(self, mask: Mask) -> Table:
        if mask.all():
            return self
        large = len(self) > arrays.SLICE_ROWS
        columns = arrays.in_threads(lambda column: column.keep(mask), self.columns.values(), worthwhile=large)
        origins = tuple(replace(origin, index=origin.index[mask]) for origin in self.origins)
        return Table(dict(zip(self.columns, columns, strict=True)), self.ids[mask], origins)

    def slice(self, start: int, length: int) -> Table:
        rows = slice(start, start + length)
        columns = {
            name: Column(column.text.slice(start, length), None if column.known is None else column.known[rows])
            for name, column in self.columns.items()
        }
        return Table(
            columns, self.ids[rows], tuple(replace(origin, index=origin.index[rows]) for origin in self.origins)
        )

    def take(self, index: Index) -> Table:
        """Rows by position, numbered anew; -1 gives an empty row."""
        if np.array_equal(index, np.arange(len(self))):
            return Table(self.columns, index, self.origins)
        large = len(index) > arrays.SLICE_ROWS
        columns = arrays.in_threads(lambda column: column.take(index), self.columns.values(), worthwhile=large)
        origins = tuple(origin.take(index) for origin in self.origins)
        return Table(dict(zip(self.columns, columns, strict=True)), np.arange(len(index)), origins)

    def locate(self, rows: Index) -> tuple[Text, Index]:
        """The sheet and row number of rows given by position. A joined row has its left row's."""
        sheets, numbers = np.full(len(rows), -1), np.zeros(len(rows), np.int64)
        names: list[str] = []
        for origin in reversed(self.origins):
            index = origin.index[rows]
            sheets[index >= 0] = len(names) + origin.sheet_numbers(index[index >= 0])
            numbers[index >= 0] = origin.row_numbers[index[index >= 0]]
            names += origin.sheets
        return arrays.taken(arrays.texts(names), sheets), numbers

    @property
    def has_several_sheets(self) -> bool:
        return sum(len(origin.sheets) for origin in self.origins) > 1

    def places(self, rows: Mask, values: Text | None = None) -> Iterator[str]:
        """The first few of these rows in words, each with its value if given."""
        sample = np.flatnonzero(rows)[:SAMPLE_PLACES]
        sheets, numbers = self.locate(sample)
        for row, sheet, number in zip(sample.tolist(), sheets.to_pylist(), numbers.tolist(), strict=True):
            at = place(sheet, number) if self.origins else f"row {row + 1} of the result"
            yield at if values is None else f"{at}: {quote(values[row].as_py())}"

    def supplied(self, rows: Index) -> dict[str, Text]:
        """Rows given by position, in the supplier's own columns."""
        columns: dict[str, Text] = {}
        for origin in self.origins:
            index = origin.index[rows]
            for name, text in origin.supplied.items():
                values = arrays.taken(text, index) if len(rows) else arrays.texts([])
                columns[name] = pc.if_else(pa.array(index >= 0), values, columns[name]) if name in columns else values
        return columns

    def to_arrow(self) -> pa.Table:
        return pa.table({name: column.text for name, column in self.columns.items()})
