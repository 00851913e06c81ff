"""A page of rows from a Parquet file. It is kept within a budget in bytes before any value becomes a Python object."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.parquet import Source, StoredTable, pieces_of
from transformations.table.table import Table

SHOWN_BYTES = 1_000_000  # for people: past this, the longest values are cut and marked
WHOLE_BYTES = 64_000_000  # for programs, which get whole values or none
ALWAYS_SHOWN = 100  # characters of each value
MARK = "…"


class PageTooLarge(Exception):
    """The rows have more than WHOLE_BYTES."""


@dataclass(frozen=True)
class Page:
    columns: list[str]
    rows: list[list[str]]
    total: int
    ids: list[int]  # each row's id, by which it can be explained or corrected

    @classmethod
    def of(cls, stored: StoredTable, positions: arrays.Index, total: int, *, whole: bool = False) -> Page:
        table = _whole_table(stored, positions) if whole else shown_table(stored, positions)
        rows = zip(*(column.text.to_pylist() for column in table.columns.values()), strict=True)
        return cls(list(table.columns), list(map(list, rows)), total, table.ids.tolist())


def read_page(file: Source, offset: int, limit: int, *, whole: bool = False) -> Page:
    stored = StoredTable(file)
    first = min(max(offset, 0), len(stored))
    return Page.of(stored, np.arange(first, min(first + limit, len(stored))), len(stored), whole=whole)


def shown_table(stored: StoredTable, positions: arrays.Index) -> Table:
    return stored.as_table(shown_rows(stored.file, positions, {text for text, _ in stored.stored_as.values()}))


def shown_rows(file: pa.parquet.ParquetFile, positions: arrays.Index, texts: Collection[str]) -> pa.Table:
    """Rows by ascending position. `texts` names the columns that may be cut."""
    kept: list[pa.Table] = []
    for piece in pieces_of(file, positions):
        columns = {name: _plain(piece[name]) if name in texts else piece[name] for name in piece.column_names}
        kept.append(pa.table(columns))
        if sum(each.nbytes for each in kept) > SHOWN_BYTES:
            kept = [_cut(pa.concat_tables(kept), texts)]
    return pa.concat_tables(kept)


def shown_json(data: Any, cells: int) -> Any:
    """For what a worker hands to a page about so many cells."""
    if isinstance(data, dict):
        return {name: shown_json(value, cells) for name, value in data.items()}
    if isinstance(data, list):
        return [shown_json(value, cells) for value in data]
    most = max(SHOWN_BYTES // 10 // max(cells, 1), ALWAYS_SHOWN)  # a value comes up again at each stage
    return data[:most] + MARK if type(data) is str and len(data) > most else data


def _whole_table(stored: StoredTable, positions: arrays.Index) -> Table:
    kept, size = [], 0
    for piece in pieces_of(stored.file, positions):
        kept.append(piece)
        if (size := size + piece.nbytes) > WHOLE_BYTES:
            raise PageTooLarge
    return stored.as_table(pa.concat_tables(kept))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column


def _cut(rows: pa.Table, texts: Collection[str]) -> pa.Table:
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    lengths = {
        name: arrays.as_index(pc.binary_length(columns[name]).fill_null(0))
        for name in texts
        if columns[name].type in (pa.string(), pa.large_string())
    }
    most, every = SHOWN_BYTES // 4, np.concatenate([[0], *lengths.values()])
    while most // 2 >= ALWAYS_SHOWN and np.minimum(every, most).sum() > SHOWN_BYTES:
        most //= 2
    for name in (name for name, own in lengths.items() if own.max(initial=0) > most):
        text = columns[name].cast(pa.string())
        marked = pc.binary_join_element_wise(pc.utf8_slice_codeunits(text, 0, most), MARK, "")
        columns[name] = pc.if_else(pc.greater(pc.utf8_length(text), most), marked, text).cast(columns[name].type)
    return pa.table(columns)
