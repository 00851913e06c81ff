"""A table of text columns, and where each of its rows came from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from transformations.messages.errors import Refusal
from transformations.messages.hints import instead
from transformations.messages.message import Message
from transformations.messages.report import SAMPLE_PLACES
from transformations.names import Names, fold
from transformations.table import arrays, packed, sparse, threads
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.sources import Sources
from transformations.table.spool import spooled_marks


@dataclass(frozen=True)
class Origin:
    """The supplier's rows from one sheet, or from appended ones, and which of them each row of the table draws on."""

    sheets: tuple[str, ...]
    sheet_starts: tuple[int, ...]
    supplied: dict[str, Text]
    row_numbers: Index
    index: Index  # -1 where the table's row has no part from here
    sources: dict[str, Sources] = field(default_factory=dict)  # for those of `supplied` that a pivot made
    open_ended: bool = False  # values decide which columns there are, as with a pivot or the XML wildcard
    unlisted: bool = False  # it has columns that no format lists, so that one may be gone unnoticed
    lost: tuple[str, ...] = ()  # the columns that its format lists and the file no longer has
    # By column of `supplied`: the rows of an update that say nothing about it, so that it stays as it was.
    unstated: dict[str, Mask] = field(default_factory=dict)

    def __post_init__(self) -> None:
        vars(self).update(row_numbers=spooled_marks(self.row_numbers), index=spooled_marks(self.index))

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
            {
                name: Sources.stacked([(part.sources[name], start) for part, start in placed if name in part.sources])
                for name in {name for part in parts for name in part.sources}
            },
            any(part.open_ended for part in parts),
            any(part.unlisted for part in parts),
            tuple(name for part in parts for name in part.lost),
            {
                name: np.concatenate([part.unstated.get(name, np.zeros(len(part.row_numbers), bool)) for part in parts])
                for name in {name for part in parts for name in part.unstated}
            },
        )

    def take(self, index: Index) -> Origin:
        return replace(self, index=np.append(self.index, -1)[index])

    def sheet_numbers(self, index: Index) -> Index:
        return np.searchsorted(self.sheet_starts, index, "right") - 1


def place(sheet: str, row: int) -> Message:
    return Message("place.in_sheet", sheet=sheet, row=row) if sheet else Message("place", row=row)


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    ids: Index = field(repr=False)  # each row's position in the table as read
    origins: tuple[Origin, ...] = ()

    def __post_init__(self) -> None:
        vars(self).update(ids=spooled_marks(self.ids))

    @classmethod
    def from_sheet(cls, sheet: str, columns: dict[str, Column], row_numbers: Index) -> Table:
        rows = spooled_marks(np.arange(len(row_numbers)))
        origin = Origin((sheet,), (0,), {name: column.text for name, column in columns.items()}, row_numbers, rows)
        return cls({name: replace(column, cells=(name,)) for name, column in columns.items()}, rows, (origin,))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def text_bytes(self) -> int:
        return sum(arrays.size_of(column.text) for column in self.columns.values())

    @property
    def held_cells(self) -> int:
        """Without the empty ones of sparse columns."""
        return sum(sparse.held_cells(column.text) for column in self.columns.values())

    @property
    def is_wide(self) -> bool:
        """Whether it has many sparse columns."""
        return packed.is_wide([column.text for column in self.columns.values()])

    @cached_property
    def names(self) -> Names:
        return Names(self.columns)

    def name_of(self, name: str, needed_by: Message) -> str:
        """The table's spelling of a column that must exist."""
        if (found := self.names.find(name)) is None:
            hint = instead(name, self.columns)
            raise Refusal(Message("missing_column", needed_by=needed_by, name=name, instead=hint))
        return found

    @property
    def open_ended(self) -> bool:
        """Whether, as the file was read, a column may be missing only because no item has that feature or element."""
        return any(origin.open_ended for origin in self.origins) and not any(o.unlisted for o in self.origins)

    def may_lack(self, name: str) -> bool:
        """Whether a missing column can be such a feature: it is neither one that the file lost, nor a typing error."""
        if not self.open_ended or Names(lost for origin in self.origins for lost in origin.lost).find(name):
            return False
        from rapidfuzz.distance import OSA

        is_word = len(name) > 3 and not any(map(str.isdigit, name))
        return not (is_word and any(OSA.distance(fold(name), own) == 1 for own in self.names.folded))

    def unstated(self, column: Column) -> Mask:
        """The rows in which an update says nothing about this column."""
        rows = np.full(len(self), column.is_absent)
        for origin in self.origins:
            for cell in origin.unstated.keys() & column.cells:
                rows |= np.append(origin.unstated[cell], False)[origin.index]
        return rows

    def with_origin(self, **changes: Any) -> Table:
        """For a table of one sheet or file."""
        (origin,) = self.origins
        return Table(self.columns, self.ids, (replace(origin, **changes),))

    def column(self, name: str, needed_by: Message) -> Column:
        return self.columns[self.name_of(name, needed_by)]

    def with_columns(self, columns: dict[str, Column]) -> Table:
        return Table(columns, self.ids, self.origins)

    def with_column(self, name: str, column: Column) -> Table:
        return self.with_columns({**self.columns, name: column})

    def _each(self, change: Callable[[Column], Column], rows: int) -> dict[str, Column]:
        """A column that stands under several names, as the source of a row's values does, stays one."""
        distinct = {id(column): column for column in self.columns.values()}
        is_large = rows > arrays.SLICE_ROWS and not self.is_wide
        changed = dict(zip(distinct, threads.in_threads(change, distinct.values(), worthwhile=is_large), strict=True))
        return {name: changed[id(column)] for name, column in self.columns.items()}

    def keep(self, mask: Mask) -> Table:
        if mask.all():
            return self
        columns = self._each(lambda column: column.keep(mask), len(self))
        origins = tuple(replace(origin, index=origin.index[mask]) for origin in self.origins)
        return Table(columns, self.ids[mask], origins)

    def slice(self, start: int, length: int) -> Table:
        rows = slice(start, start + length)
        columns = {
            name: Column(
                column.text.slice(start, length), None if column.known is None else column.known[rows], type=column.type
            )
            for name, column in self.columns.items()
        }
        return Table(
            columns, self.ids[rows], tuple(replace(origin, index=origin.index[rows]) for origin in self.origins)
        )

    def take(self, index: Index) -> Table:
        """Rows by position, numbered anew; -1 gives an empty row."""
        columns = self._each(lambda column: column.take(index), len(index))
        origins = tuple(origin.take(index) for origin in self.origins)
        return Table(columns, np.arange(len(index)), origins)

    def locate(self, rows: Index) -> tuple[Text, Index]:
        """The sheet and row number of rows given by position. A joined row has its left row's."""
        sheets, numbers = np.full(len(rows), -1, np.int32), np.zeros(len(rows), np.int64)
        names: list[str] = []
        for origin in reversed(self.origins):
            index = origin.index[rows]
            index = index[has_part := index >= 0]
            sheets[has_part] = len(names) + (origin.sheet_numbers(index) if len(origin.sheets) > 1 else 0)
            numbers[has_part] = origin.row_numbers[index]
            names += origin.sheets
        return arrays.taken(arrays.texts(names), sheets), numbers

    @property
    def has_several_sheets(self) -> bool:
        return sum(len(origin.sheets) for origin in self.origins) > 1

    def places(self, rows: Mask, values: Text | None = None) -> Iterator[Message]:
        """The first few of these rows in words, each with its value if given."""
        sample = np.flatnonzero(rows)[:SAMPLE_PLACES]
        sheets, numbers = self.locate(sample)
        for row, sheet, number in zip(sample.tolist(), sheets.to_pylist(), numbers.tolist(), strict=True):
            at = place(sheet, number) if self.origins else Message("place.in_result", row=row + 1)
            yield at if values is None else Message("place.with_value", place=at, value=values[row].as_py())

    def supplied(self, rows: Index) -> dict[str, Text]:
        """Rows given by position, in the supplier's own columns."""
        columns: dict[str, Text] = {}
        for origin in self.origins:
            index = origin.index[rows]
            for name, text in origin.supplied.items():
                values = arrays.taken(text, index) if len(rows) else arrays.texts([])
                columns[name] = arrays.chosen(index >= 0, values, columns[name]) if name in columns else values
        return columns

    def to_arrow(self) -> pa.Table:
        return pa.table({name: column.text for name, column in self.columns.items()})
