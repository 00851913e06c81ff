"""A page of rows from a Parquet file."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from transformations.table.parquet import Source, StoredTable
from transformations.table.table import Table


@dataclass(frozen=True)
class Page:
    columns: list[str]
    rows: list[list[str]]
    total: int
    ids: list[int]  # each row's id, by which it can be explained or corrected

    @classmethod
    def of(cls, table: Table, total: int) -> Page:
        rows = zip(*(column.text.to_pylist() for column in table.columns.values()), strict=True)
        return cls(list(table.columns), list(map(list, rows)), total, table.ids.tolist())


def read_page(file: Source, offset: int, limit: int) -> Page:
    stored = StoredTable(file)
    first = min(max(offset, 0), len(stored))
    return Page.of(stored.take(np.arange(first, min(first + limit, len(stored)))), len(stored))
