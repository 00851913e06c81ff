"""A column of text, with its known numbers and where its values came from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.options.scalars import NumberText
from transformations.table import arrays, sparse
from transformations.table.arrays import Index, Mask, Text
from transformations.table.looked_up import Explains
from transformations.table.spool import spooled, spooled_marks

READING = -1  # the step number of the table as read
ValueType = Literal["text", "number", "integer", "date", "boolean"]


@dataclass(frozen=True)
class Anchor:
    """Where a column first appears, before any transformation. A correction is applied there."""

    step: int
    column: str


class Writer(IntEnum):
    """Whose spelling a text has. Only the supplier's says how the supplier writes numbers and dates."""

    SUPPLIER = 0
    USER = 1  # a default or a replacement, which must mean the same for every file
    KNOWN_NUMBER = 2  # made from one, as "1.234 EUR" is, so its mark is a decimal mark
    CORRECTION = 3  # typed for this file, and read as its preview showed
    CALCULATION = 4
    # From an earlier delivery, with what that one's file proved, so that a later file's marks never change it.
    EARLIER = 5
    EARLIER_POINT = 6
    EARLIER_COMMA = 7
    EARLIER_DAY = 8
    EARLIER_MONTH = 9


EARLIER_READINGS = {
    ".": Writer.EARLIER_POINT,
    ",": Writer.EARLIER_COMMA,
    "day": Writer.EARLIER_DAY,
    "month": Writer.EARLIER_MONTH,
}


@dataclass(frozen=True)
class Column:
    text: Text  # never null: an empty cell is ""
    known: Mask | None = None  # the known numbers, which no decimal-comma rule reads again
    cells: tuple[str, ...] = ()  # the supplier's columns that feed this one
    inputs: tuple[str, ...] = ()  # the columns of the stage before that feed it
    anchor: Anchor | None = None
    proved: frozenset[tuple[str, str, str]] = frozenset()  # sheet, convention and reading, by values since rewritten
    writers: NDArray[np.int8] | None = None  # each cell's Writer; None if all are the supplier's
    is_absent: bool = False  # the file does not have it at all, so an update must leave what it stands for alone
    type: ValueType | None = None  # as a field's type says, whatever its values look like
    lookups: tuple[Explains, ...] = ()  # the lists' records and people's choices that feed it

    def __post_init__(self) -> None:
        if isinstance(self.text, sparse.Sparse):
            vars(self).update(known=sparse.compact(self.known), writers=sparse.compact(self.writers))
        elif len(self.text) > arrays.SLICE_ROWS:
            vars(self).update(
                text=spooled(self.text), known=spooled_marks(self.known), writers=spooled_marks(self.writers)
            )

    @classmethod
    def absent(cls, length: int) -> Column:
        return cls(arrays.repeated("", length), is_absent=True)

    @classmethod
    def of(cls, value: str, length: int) -> Column:
        """A value from the configuration, in every row."""
        known = np.ones(length, bool) if isinstance(value, NumberText) else None
        writers = np.full(length, Writer.USER, np.int8) if value else None
        return cls(arrays.repeated(value, length), known, writers=writers)

    @classmethod
    def made_from(cls, parts: Sequence[Column], text: Text) -> Column:
        """New text, put together or cut out of other columns. What is known of their numbers carries over."""
        column = cls(text, is_absent=any(part.is_absent for part in parts)).fed_by(parts)
        for part in parts:
            changed = part.with_text(text)
            for writer in (
                ()
                if changed.writers is None
                else (Writer.EARLIER, *EARLIER_READINGS.values(), Writer.CORRECTION, Writer.KNOWN_NUMBER)
            ):
                column = column.written_by(writer, changed.rows_of(writer))
            if changed.known is not None:
                column = replace(column, known=column.numbers | changed.known)
        return column

    @classmethod
    def stacked(cls, parts: Sequence[Column]) -> Column:
        known = None if all(part.known is None for part in parts) else np.concatenate([p.numbers for p in parts])
        writers = None
        if any(part.writers is not None for part in parts):
            writers = np.concatenate([np.zeros(len(p), np.int8) if p.writers is None else p.writers for p in parts])
        text, is_absent = arrays.concat([part.text for part in parts]), all(part.is_absent for part in parts)
        kind = next((part.type for part in parts if part.type and (len(part) or not len(text))), None)
        return cls(text, known, writers=writers, is_absent=is_absent and bool(parts), type=kind).fed_by(parts)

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
        return replace(self, writers=np.where(rows, np.int8(writer), _or_zero(self.writers)))

    def keep(self, mask: Mask) -> Column:
        return self._rearranged(arrays.kept(self.text, mask), lambda marks: marks[mask])

    def take(self, index: Index) -> Column:
        if len(index) == len(self) and arrays.counts_up(index):
            return self
        return self._rearranged(arrays.taken(self.text, index), lambda marks: np.append(marks, False)[index])

    def _rearranged(self, text: Text, likewise: Callable[[NDArray[Any]], NDArray[Any]]) -> Column:
        known, writers = (None if marks is None else likewise(marks) for marks in (self.known, self.writers))
        return replace(self, text=text, known=known, writers=writers)

    def with_text(self, text: Text) -> Column:
        """A number that was changed as text is text from then on."""
        text = sparse.like(text, self.text)
        if self.known is None:
            return replace(self, text=text)
        return replace(self.as_text(~arrays.where(pc.equal, self.text, text)), text=text)

    def as_text(self, rows: Mask | bool = True) -> Column:
        """These rows are known numbers no longer, but a decimal point among them stays one."""
        if not (lost := self.numbers & rows).any():
            return self
        pointed = lost & arrays.as_mask(pc.match_substring(self.text, "."))
        return replace(self, known=self.numbers & ~lost).written_by(Writer.KNOWN_NUMBER, pointed)

    def with_numbers(self, numbers: Text) -> Column:
        """Takes `numbers` where they are not null."""
        valid = arrays.as_mask(numbers.is_valid())
        text = arrays.cell_by_cell(pc.coalesce, numbers, self.text) if numbers.null_count else numbers
        return replace(self, text=text, known=self.numbers | valid).written_by(Writer.CALCULATION, valid)

    def where(self, mask: Mask, other: Column) -> Column:
        """Takes the other column's cell where the mask is set."""
        if not mask.any():
            return self
        known, writers = (
            None if own is None and others is None else np.where(mask, _or_zero(others), _or_zero(own))
            for own, others in ((self.known, other.known), (self.writers, other.writers))
        )
        text = sparse.like(arrays.chosen(mask, other.text, self.text), self.text, other.text)
        return replace(self, text=text, known=known, writers=writers).fed_by([self, other])

    def fed_by(self, sources: Sequence[Column]) -> Column:
        cells = dict.fromkeys(cell for source in sources for cell in source.cells)
        inputs = dict.fromkeys(name for source in sources for name in source.inputs)
        lookups = dict.fromkeys(lookup for source in sources for lookup in source.lookups)
        return replace(self, cells=tuple(cells), inputs=tuple(inputs), lookups=tuple(lookups))


def _or_zero(marks: NDArray[Any] | None) -> NDArray[Any] | bool:
    return False if marks is None else marks
