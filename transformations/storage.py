"""Tables in Parquet files. Beside the text, hidden columns keep each row's id and the known numbers."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from transformations import arrays
from transformations.table import Column, Table

GROUP_CELLS = 400_000  # a page of rows is read from one or two groups
NAMES_KEY = b"sdm.columns"
Source = Path | IO[bytes]


def write_arrow(table: pa.Table, target: Source) -> None:
    import pyarrow.parquet as pq

    rows = max(GROUP_CELLS // max(table.num_columns, 1), 2_000)
    pq.write_table(table, target, row_group_size=rows, compression="lz4", use_dictionary=False, write_statistics=False)


def open_parquet(source: Source) -> pa.parquet.ParquetFile:
    import pyarrow.parquet as pq

    return pq.ParquetFile(source)


def write_table(table: Table, target: Source) -> None:
    """Columns are stored by position, so that no name of a user's can collide with a hidden one."""
    stored = {"id": table.ids}
    for position, column in enumerate(table.columns.values()):
        stored[f"text{position}"] = column.text
        if column.known is not None:
            stored[f"known{position}"] = column.known
    write_arrow(pa.table(stored, metadata={NAMES_KEY: json.dumps(list(table.columns))}), target)


class StoredTable:
    """Reads only the groups of rows, and the columns, that are asked for."""

    def __init__(self, source: Source) -> None:
        self.file = open_parquet(source)
        schema = self.file.schema_arrow
        self.fields = set(schema.names)
        listed = (schema.metadata or {}).get(NAMES_KEY)
        self.plain = listed is None  # written by write_arrow, under its own column names
        self.columns: list[str] = (
            [name for name in schema.names if name != "_id"] if listed is None else json.loads(listed)
        )
        self.positions = {name: position for position, name in enumerate(self.columns)}
        groups = range(self.file.num_row_groups)
        self.starts = np.cumsum([0, *(self.file.metadata.row_group(group).num_rows for group in groups)])

    def __len__(self) -> int:
        return int(self.starts[-1])

    def read(self, columns: list[str] | None = None) -> Table:
        return self.read_groups(list(range(self.file.num_row_groups)), columns)

    def batches(self, columns: list[str] | None = None) -> Iterator[Table]:
        for group in range(self.file.num_row_groups):
            yield self.read_groups([group], columns)

    def take(self, rows: arrays.Index) -> Table:
        """Rows by position, in the order given."""
        group_of = np.searchsorted(self.starts, rows, "right") - 1
        groups, nth = np.unique(group_of, return_inverse=True)
        offsets = np.cumsum([0, *np.diff(self.starts)[groups]])
        index = offsets[nth] + rows - self.starts[group_of]
        table = self.read_groups(groups.tolist(), None)
        return Table(table.take(index).columns, table.ids[index])

    def read_groups(self, groups: list[int], columns: list[str] | None) -> Table:
        names = self.columns if columns is None else columns
        stored = {
            name: (name, "") if self.plain else (f"text{self.positions[name]}", f"known{self.positions[name]}")
            for name in names
        }
        id_field = "_id" if self.plain else "id"
        wanted = [field for pair in stored.values() for field in pair if field in self.fields]
        # Parquet reads a dot in a name as a path, so plain tables are read whole.
        data = self.file.read_row_groups(groups, None if self.plain else [id_field, *wanted])
        return Table(
            {
                name: Column(
                    data[text].cast(pa.string()), arrays.as_mask(data[known]) if known in self.fields else None
                )
                for name, (text, known) in stored.items()
            },
            arrays.as_index(data[id_field]),
        )
