"""Downloads from the Parquet files that a job keeps."""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from transformations.options.outputs import CsvOutput
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.parquet import StoredTable
from transformations.table.reasons import Reasons
from transformations.table.row_groups import Source, open_parquet
from transformations.table.table import Table
from transformations.writers.csv import csv_bytes, in_batches
from transformations.writers.rejected_xlsx import write_rejected_workbook
from transformations.writers.xlsx import write_xlsx


def csv_chunks(file: Source, *, for_spreadsheets: bool = False, reasons: Reasons | None = None) -> Iterator[bytes]:
    """Excel takes a file for UTF-8 only if it starts with a byte-order mark, which programs would trip over."""
    stored = StoredTable(file)
    batches = map(reasons.put_into, stored.batches()) if reasons else stored.batches()
    chunks = map(bytes, csv_bytes(stored.columns, batches, CsvOutput()))
    return chain([codecs.BOM_UTF8], chunks) if for_spreadsheets else chunks


def rows_as_csv(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[bytes]:
    """For a spreadsheet."""
    columns = {name: Column(arrays.texts(row[n] for row in rows)) for n, name in enumerate(header)}
    batches = in_batches(Table(columns, np.arange(len(rows))))
    return chain([codecs.BOM_UTF8], map(bytes, csv_bytes(list(header), batches, CsvOutput())))


def write_output_xlsx(file: Source, target: Path) -> None:
    with target.open("wb") as stream:
        write_xlsx(StoredTable(file).read(), "Data", stream)


def write_rejected_xlsx(rejected: Source, faults: Source, target: Path, *, translated: bool = False) -> None:
    with target.open("wb") as stream:
        write_rejected_workbook(
            open_parquet(rejected).read(), open_parquet(faults).read(), stream, translated=translated
        )
