"""A set of row ids, packed so that a correction of half a million rows is one small value."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from transformations.table.arrays import Index


@dataclass(frozen=True, eq=False)
class RowSet:
    ids: Index  # ascending, each once

    @classmethod
    def of(cls, ids: Sequence[int] | Index) -> RowSet:
        ordered = np.sort(np.asarray(ids, np.int64))
        return cls(ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0])

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> RowSet:
        return cls(np.cumsum(np.frombuffer(zlib.decompress(packed), "<i4"), dtype=np.int64))

    def pack(self) -> bytes:
        return zlib.compress(np.diff(self.ids, prepend=0).astype("<i4").tobytes(), 1)

    def __len__(self) -> int:
        return len(self.ids)

    def __and__(self, other: RowSet) -> RowSet:
        few, many = sorted((self.ids, other.ids), key=len)
        return RowSet(few[many.take(np.searchsorted(many, few), mode="clip") == few])

    def without(self, others: Iterable[RowSet]) -> RowSet:
        unwanted = np.concatenate([self.ids[:0], *(other.ids for other in others)])
        return RowSet(self.ids[~np.isin(self.ids, unwanted)])

    def as_list(self) -> list[int]:
        return self.ids.tolist()
