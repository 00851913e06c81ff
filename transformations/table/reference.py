"""A list that steps read: its records, column by column, and the name of its version."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from transformations.table.column import Column
from transformations.table.parquet import Source, StoredTable
from transformations.table.table import Table


@dataclass(frozen=True)
class Reference:
    names: Sequence[str]
    column: Callable[[str], Column]
    version: str = ""  # as explanations name it
    decimal_mark: str = ""  # if the list's configuration states one

    @classmethod
    def stored(cls, source: Source, version: str = "", decimal_mark: str = "") -> Reference:
        """A list's version.parquet. Only the columns that a step asks for are read, so keep it open during the run."""
        records = StoredTable(source)
        return cls(records.columns, cache(records.column), version, decimal_mark)

    @classmethod
    def of(cls, records: Table, version: str = "") -> Reference:
        return cls(list(records.columns), records.columns.__getitem__, version)


References = Mapping[str, Reference]
