"""What a list's delivery says beside its rows: that it is an update, the cells it leaves alone, and what it deletes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.row_groups import Source, open_parquet, write_arrow
from transformations.table.table import Table

UPDATE = "update.parquet"


@dataclass(frozen=True)
class Update:
    is_stated: bool = False  # the file says that it is not the whole list
    unstated: dict[str, Mask] = field(default_factory=dict)  # the rows that say nothing about a column
    deleted: dict[str, arrays.Text] = field(default_factory=dict)  # the key's columns

    @classmethod
    def of(cls, table: Table, deleted: Table | None, key: Sequence[str], *, is_stated: bool) -> Update:
        masks = {name: table.unstated(column) for name, column in table.columns.items() if name not in key}
        found = {} if deleted is None else {name: deleted.names.find(name) for name in key}
        keys = {name: deleted.columns[own].text for name, own in found.items() if own and deleted is not None}
        return cls(is_stated, {name: rows for name, rows in masks.items() if rows.any()}, keys)

    def write(self, path: Path) -> None:
        """One row, with a list in each cell, since the parts differ in length."""
        parts = {f"u{name}": pa.array(rows) for name, rows in self.unstated.items()}
        parts |= {f"d{name}": arrays.whole(text) for name, text in self.deleted.items()}
        cells = {name: pa.ListArray.from_arrays([0, len(part)], part) for name, part in parts.items()}
        write_arrow(pa.table({"is_stated": [self.is_stated], **cells}), path, 1)

    @classmethod
    def read(cls, source: Source) -> Update:
        stored = open_parquet(source).read()
        parts = {name: stored[name][0].values for name in stored.column_names[1:]}
        return cls(
            stored["is_stated"][0].as_py(),
            {name[1:]: arrays.as_mask(part) for name, part in parts.items() if name[0] == "u"},
            {name[1:]: part for name, part in parts.items() if name[0] == "d"},
        )
