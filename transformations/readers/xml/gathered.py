"""What a source's records hold, in Arrow and NumPy. It is gathered piece by piece, each numbered from zero."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.spool import spooled

Leaf = tuple[str, ...]  # the tags from the record to a value
Key = TypeVar("Key")
Part = TypeVar("Part")


@dataclass
class Values:
    records: Index  # for a column that makes rows, each value's row
    text: Text
    is_found: bool  # False if they all only hold a place

    @classmethod
    def stacked(cls, parts: Sequence[tuple[Values, int]]) -> Values:
        records = np.concatenate([part.records + start for part, start in parts])
        return cls(records, arrays.concat([part.text for part, _ in parts]), any(part.is_found for part, _ in parts))


@dataclass
class Pivoted:
    names: Values
    values: Text
    repeats: NDArray[Any]  # how often its element had each value before

    @classmethod
    def stacked(cls, parts: Sequence[tuple[Pivoted, int]]) -> Pivoted:
        return cls(
            Values.stacked([(part.names, start) for part, start in parts]),
            arrays.concat([part.values for part, _ in parts]),
            np.concatenate([part.repeats for part, _ in parts]),
        )


@dataclass(frozen=True)
class Gathered:
    lines: Index  # of each record
    row_records: Index  # each row's record
    found: dict[int, Values]  # by position in the source's columns
    repeating: dict[int, Values]
    leaves: dict[Leaf, Values]
    pivots: dict[int, Pivoted]

    @property
    def cells(self) -> int:
        """Those that take memory."""
        loose = sum(len(each.records) for each in self.leaves.values()) + sum(
            len(p.values) for p in self.pivots.values()
        )
        return len(self.row_records) * (len(self.found) + len(self.repeating)) + loose

    def spool(self) -> None:
        columns = (*self.found.values(), *self.repeating.values(), *self.leaves.values())
        for values in (*columns, *(pivot.names for pivot in self.pivots.values())):
            values.text = spooled(values.text)
        for pivot in self.pivots.values():
            pivot.values = spooled(pivot.values)

    @classmethod
    def stacked(cls, parts: Sequence[Gathered]) -> Gathered:
        records = np.cumsum([0, *(len(part.lines) for part in parts)]).tolist()
        rows = np.cumsum([0, *(len(part.row_records) for part in parts)]).tolist()
        return cls(
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.row_records + start for part, start in zip(parts, records, strict=False)]),
            _by_key([part.found for part in parts], records, Values.stacked),
            _by_key([part.repeating for part in parts], rows, Values.stacked),
            _by_key([part.leaves for part in parts], records, Values.stacked),
            _by_key([part.pivots for part in parts], records, Pivoted.stacked),
        )


def _by_key(
    parts: Sequence[dict[Key, Part]], starts: list[int], stacked: Callable[[list[tuple[Part, int]]], Part]
) -> dict[Key, Part]:
    placed = defaultdict(list)
    for part, start in zip(parts, starts, strict=False):
        for key, own in part.items():
            placed[key].append((own, start))
    return {key: stacked(own) for key, own in placed.items()}
