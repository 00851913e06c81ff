"""A page of rows from a Parquet file. It is kept within a budget in bytes before any value becomes a Python object."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays, packed
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source, pieces_of
from transformations.table.table import Table

SHOWN_BYTES = 1_000_000  # for people: past this, the longest values are cut and marked
WHOLE_BYTES = 64_000_000  # for programs, which get whole values or none
ALWAYS_SHOWN = 100  # characters of each value
MARK = "…"
LONGEST_VALUE = 32_767  # that a person can type, or a step remember: what a cell of a workbook holds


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
        table = stored.as_table(whole_rows(stored.file, positions)) if whole else shown_table(stored, positions)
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
        kept.append(piece)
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


def is_partial(value: str) -> bool:
    """Whether an editor would hold only the beginning of what was supplied."""
    return len(value) > LONGEST_VALUE or (value.endswith(MARK) and len(value) - len(MARK) in _cut_lengths())


def _cut_lengths() -> list[int]:
    return [length for shift in range(2, 30) if (length := SHOWN_BYTES >> shift) >= ALWAYS_SHOWN]


def whole_rows(file: pa.parquet.ParquetFile, positions: arrays.Index) -> pa.Table:
    kept, size = [], 0
    for piece in pieces_of(file, positions):
        kept.append(piece)
        if (size := size + piece.nbytes) > WHOLE_BYTES:
            raise PageTooLarge
    return pa.concat_tables(kept)


def _cut(rows: pa.Table, texts: Collection[str]) -> pa.Table:
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    if (lists := columns.get(packed.TEXTS)) is not None:
        texts, columns[packed.TEXTS] = [*filter(columns.__contains__, texts), packed.TEXTS], pc.list_flatten(lists)
    lengths = {
        name: arrays.as_index(pc.binary_length(columns[name]).fill_null(0))
        for name in texts
        if columns[name].type in (pa.string(), pa.large_string())
    }
    every, choices = np.concatenate([[0], *lengths.values()]), _cut_lengths()
    most = next((each for each in choices if np.minimum(every, each).sum() <= SHOWN_BYTES), choices[-1])
    for name in (name for name, own in lengths.items() if own.max(initial=0) > most):
        text = columns[name].cast(pa.string())
        marked = pc.binary_join_element_wise(pc.utf8_slice_codeunits(text, 0, most), MARK, "")
        columns[name] = pc.if_else(pc.greater(pc.utf8_length(text), most), marked, text).cast(columns[name].type)
    if lists is not None:
        starts = np.append(0, np.cumsum(pc.list_value_length(lists).to_numpy())).astype(np.int32)
        columns[packed.TEXTS] = pa.ListArray.from_arrays(starts, arrays.whole(columns[packed.TEXTS])).cast(lists.type)
    return pa.table(columns, metadata=rows.schema.metadata)
