"""Writes and reads Parquet files a group of rows at a time, so that memory does not grow with them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from transformations.table import arrays, packed, threads
from transformations.table.spool import release

GROUP_CELLS = 100_000  # a page of scattered rows reads one group for each
MOST_GROUPS = 400  # each takes memory while the file is open
WIDE_GROUP_BYTES = 100_000_000  # smaller groups of thousands of columns make a file slow to open
PIECE_BYTES = 16_000_000
Source = Path | IO[bytes]


def write_arrow(table: pa.Table, target: Source, group_rows: int | None = None) -> None:
    rows = group_rows or max(arrays.rows_in_a_batch(table.columns, GROUP_CELLS), len(table) // MOST_GROUPS)
    write_groups(table.schema, (table.slice(start, rows) for start in range(0, max(len(table), 1), rows)), target)


def write_columns(columns: dict[str, Any], target: Source) -> None:
    """For other programs, so sparse columns are written out in full, a group of rows at a time."""
    if not packed.is_wide(columns.values()):
        write_arrow(pa.table(columns), target)
        return
    schema, length = pa.schema({name: cells.type for name, cells in columns.items()}), max(map(len, columns.values()))
    rows = length * WIDE_GROUP_BYTES // max(sum(cells.nbytes for cells in columns.values()), 1) + 1
    groups = ([cells.slice(start, rows) for cells in columns.values()] for start in range(0, max(length, 1), rows))
    write_groups(schema, threads.ahead(lambda group: pa.table(group, schema=schema), groups, 2), target)


def write_groups(schema: pa.Schema, groups: Iterable[pa.Table], target: Source) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(target, schema, compression="lz4", use_dictionary=False, write_statistics=False) as writer:
        for group in groups:
            release()
            writer.write_table(group)


def open_parquet(source: Source, as_dictionary: Sequence[str] = ()) -> pa.parquet.ParquetFile:
    import pyarrow.parquet as pq

    # Reading ahead in other threads costs more than it saves on a local file.
    file, is_remote = (pa.OSFile(str(source)), False) if isinstance(source, Path) else (source, True)
    return pq.ParquetFile(file, read_dictionary=list(as_dictionary), pre_buffer=is_remote)


def pieces_of(file: pa.parquet.ParquetFile, rows: arrays.Index, fields: list[str] | None = None) -> Iterator[pa.Table]:
    """Rows by position, which must ascend, in one piece or more. Only about PIECE_BYTES are loaded at a time."""
    if not len(rows):
        yield file.read_row_groups([], fields)
    start = 0
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        own = rows[np.searchsorted(rows, start) : np.searchsorted(rows, start + group.num_rows)] - start
        start += group.num_rows
        if not len(own):
            continue
        for batch in file.iter_batches(
            _rows_in_a_piece(group), row_groups=[number], columns=fields, use_threads=not fields
        ):
            if len(wanted := own[own < len(batch)]):
                yield pa.Table.from_batches([batch.take(pa.array(wanted))])
            if not len(own := own[len(wanted) :] - len(batch)):
                break


def column_in_pieces(file: pa.parquet.ParquetFile, field: str) -> Iterator[pa.Array]:
    for number in range(file.num_row_groups):
        rows = _rows_in_a_piece(file.metadata.row_group(number))
        yield from (batch.column(0) for batch in file.iter_batches(rows, row_groups=[number], columns=[field]))


def _rows_in_a_piece(group: pa.parquet.RowGroupMetaData) -> int:
    return max(int(group.num_rows * PIECE_BYTES // max(group.total_byte_size, PIECE_BYTES)), 1)
