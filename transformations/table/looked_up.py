"""Which record of a list each row's value was taken from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from transformations.table.arrays import Index, Text


class Explains(Protocol):
    def explain(self, row_id: int) -> dict[str, Any] | None: ...


@dataclass(frozen=True, eq=False)
class LookedUp:
    """It goes by the rows' ids, so it stays true whichever rows leave the table later."""

    list_name: str
    version: str
    key: Mapping[str, Text]  # the list's key columns
    column: str
    values: Text  # of that column, for all the list's records
    ids: Index
    records: Index  # for each of `ids`, or -1

    def explain(self, row_id: int) -> dict[str, Any] | None:
        if (record := int(self.records[self.ids.searchsorted(row_id)])) < 0:
            return None
        return self.described(record + 1, lambda text: text[record].as_py())

    def described(self, record: Any, value: Callable[[Text], Any]) -> dict[str, Any]:
        return {
            "list": self.list_name,
            "version": self.version,
            "record": record,
            "key": {name: value(text) for name, text in self.key.items()},
            "column": self.column,
            "value": value(self.values),
        }


def explain_lookups(lookups: tuple[Explains, ...], row_id: int) -> list[dict[str, Any]]:
    return [found for lookup in lookups if (found := lookup.explain(row_id))]
