"""Pages and downloads from the Parquet files that a job keeps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from transformations.options.outputs import CsvOutput
from transformations.storage import Source, StoredTable, open_parquet
from transformations.table import Table
from transformations.writers.csv import csv_bytes
from transformations.writers.rejected_xlsx import write_rejected_workbook
from transformations.writers.xlsx import write_xlsx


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


def csv_chunks(file: Source) -> Iterator[bytes]:
    stored = StoredTable(file)
    return map(bytes, csv_bytes(stored.columns, stored.batches(), CsvOutput()))


def write_output_xlsx(file: Source, target: Path) -> None:
    with target.open("wb") as stream:
        write_xlsx(StoredTable(file).read(), "Data", stream)


def write_rejected_xlsx(rejected: Source, faults: Source, target: Path) -> None:
    with target.open("wb") as stream:
        write_rejected_workbook(open_parquet(rejected).read(), open_parquet(faults).read(), stream)
