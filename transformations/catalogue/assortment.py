"""The articles of one version of one supplier, as the catalogue reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from transformations.names import fold
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.pages import MARK
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source
from transformations.table.supplied import stacked
from transformations.table.table import Table


@dataclass(frozen=True)
class Assortment:
    """A version's files never change, so what was read of them can be kept by their folder."""

    supplier: int
    name: str
    folder: str
    records: int
    open: Callable[[str], AbstractContextManager[Source]] = field(compare=False)  # takes a name without its extension

    @contextmanager
    def stored(self, name: str = "version") -> Iterator[StoredTable]:
        with self.open(name) as source:
            yield StoredTable(source)


@lru_cache(maxsize=10_000)
def own_columns(assortment: Assortment) -> list[str]:
    with assortment.stored() as stored:
        return stored.columns


def columns_of(assortments: Sequence[Assortment]) -> list[str]:
    """Every column that any of them has. Names that differ only in letter case or spaces are one."""
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(name for assortment in assortments for name in own_columns(assortment)):
        spellings.setdefault(fold(name), name)
    return list(spellings.values())


def gathered(
    assortments: Sequence[Assortment], rows: Sequence[Index], names: Sequence[str], longest: int
) -> tuple[Table, Index]:
    """Some ascending rows of each, one below the other, and the assortment of each. Longer values are cut."""

    def read(number: int) -> list[Table]:
        with assortments[number].stored() as stored:
            pieces = stored.some(names, rows[number])
            return [p.with_columns({n: _cut(c, longest) for n, c in p.columns.items()}) for p in pieces]

    parts = threads.in_threads(read, (number for number, own in enumerate(rows) if len(own)))
    none = Table({name: Column.of("", 0) for name in names}, np.empty(0, np.int64))
    return stacked(none, *chain.from_iterable(parts)), np.repeat(np.arange(len(rows)), [len(own) for own in rows])


def shortened(text: Text, longest: int) -> Text:
    marked = arrays.joined(pc.utf8_slice_codeunits(text, 0, longest), MARK)
    return pc.if_else(pc.greater(pc.utf8_length(text), longest), marked, text)


def _cut(column: Column, longest: int) -> Column:
    return (
        column
        if column.text.get_total_buffer_size() <= longest
        else Column(shortened(column.text, longest), column.known)
    )
