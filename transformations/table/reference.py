"""A list that steps read: its records, column by column, and the name of its version."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from transformations.messages.errors import Refusal
from transformations.messages.hints import instead
from transformations.messages.message import Message
from transformations.names import Names
from transformations.table.column import Column
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source
from transformations.table.table import Table

Built = TypeVar("Built")


@dataclass(frozen=True)
class Reference:
    names: Sequence[str]
    column: Callable[[str], Column]
    version: str = ""  # as explanations name it
    decimal_mark: str = ""  # if the list's configuration states one
    _built: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def stored(cls, source: Source, version: str = "", decimal_mark: str = "") -> Reference:
        """A list's version.parquet. Only the columns that a step asks for are read, so keep it open during the run."""
        records = StoredTable(source)
        return cls(records.columns, cache(records.column), version, decimal_mark)

    @classmethod
    def of(cls, records: Table, version: str = "") -> Reference:
        return cls(list(records.columns), records.columns.__getitem__, version)

    def name_of(self, name: str, list_name: str) -> str:
        if (found := Names(self.names).find(name)) is None:
            raise Refusal(Message("missing_list_column", list=list_name, name=name, instead=instead(name, self.names)))
        return found

    def built(self, key: Hashable, build: Callable[[], Built]) -> Built:
        """What a step makes of the whole list, once for all the rows that it sees."""
        if key not in self._built:
            self._built[key] = build()
        made: Built = self._built[key]
        return made


References = Mapping[str, Reference]
