"""Finds equal keys among millions in eight bytes for each, where a hash table of texts takes a hundred.

Sorted fingerprints only propose rows. The values themselves are then compared, so the answers are exact.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.spool import offsets_of

LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
MOST_WORDS = 8
Prints = NDArray[np.uint64]


class SortedKeys:
    def __init__(self, values: Text) -> None:
        """Texts or whole numbers. Each entry has a fingerprint in its high bits, and its row in the low ones."""
        self.values, self.low = values, np.uint64((1 << len(values).bit_length()) - 1)
        self.entries = np.arange(len(values), dtype=np.uint64)
        arrays.slices(lambda part, own: np.bitwise_or(own, self._prints(part), out=own), values, self.entries)
        self.entries.sort()

    def _prints(self, values: pa.Array) -> Prints:
        return _fingerprints(values) & ~self.low

    def repeats(self) -> tuple[Index, Index]:
        """The rows whose value an earlier row has, and for each the first such row."""
        proposed = self._proposed()
        rows = np.flatnonzero(proposed >= 0)
        firsts, own = proposed[rows], arrays.kept(self.values, proposed >= 0)
        del proposed
        if (wrong := arrays.where(pc.not_equal, own, arrays.taken(self.values, firsts))).any():
            codes = arrays.as_index(arrays.whole(arrays.kept(own, wrong)).dictionary_encode().indices)
            firsts[wrong] = rows[wrong][np.unique(codes, return_index=True)[1][codes]]
            rows, firsts = rows[firsts != rows], firsts[firsts != rows]
        return rows, firsts

    def _proposed(self) -> Index:
        """For each row, the first with its fingerprint, or -1 if it is that one."""
        proposed = np.full(len(self.entries), -1, np.int32)
        for start in range(0, len(self.entries), arrays.SLICE_ROWS):
            part = self.entries[start : start + arrays.SLICE_ROWS + 1]
            later = part[1:][(part[1:] ^ part[:-1]) <= self.low]
            proposed[later & self.low] = self.entries[self.entries.searchsorted(later & ~self.low)] & self.low
        return proposed

    def positions(self, keys: Text) -> Index:
        """Where each key first stands, or -1."""

        def propose(part: pa.Array, rows: Index) -> None:
            prints = self._prints(part)
            order = np.argsort(prints)  # searching in order spares the cache
            entries = self.entries.take(self.entries.searchsorted(prints := prints[order]), mode="clip")
            rows[order] = np.where((entries ^ prints) <= self.low, (entries & self.low).astype(np.int64), -1)

        found = np.empty(len(keys), np.int64)
        arrays.slices(propose, keys, found)
        if (wrong := (found >= 0) & arrays.where(pc.not_equal, keys, arrays.taken(self.values, found))).any():
            sought = arrays.whole(arrays.kept(keys, wrong))
            rows = arrays.as_mask(pc.is_in(self.values, sought))
            places = pc.index_in(sought, arrays.whole(arrays.kept(self.values, rows))).fill_null(-1)
            found[wrong] = np.append(np.flatnonzero(rows), -1)[arrays.as_index(places)]
        return found


def _mixed(prints: Prints) -> Prints:
    prints = prints * ODD_MULTIPLIER
    return (prints ^ (prints >> np.uint64(29))) * ODD_MULTIPLIER


def _fingerprints(values: pa.Array) -> Prints:
    """Equal for equal values: made of a text's length, its first 64 bytes and its last eight."""
    if values.type != pa.string():
        return _mixed(arrays.as_index(values).view(np.uint64))
    offsets, raw = offsets_of(values).astype(np.int64), arrays.raw_bytes(values)
    starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
    words: Prints = np.ndarray(len(raw) + 1, "<u8", raw + bytes(8), strides=(1,))
    last = np.maximum(lengths - 8, 0)
    prints = _mixed((words[starts + last] & LOW_BYTES[np.minimum(lengths, 8)]) + lengths.view(np.uint64))
    for offset in range(0, min(int(last.max(initial=0)), 8 * MOST_WORDS), 8):
        prints = np.where(offset < last, _mixed(prints + words[starts + np.minimum(offset, last)]), prints)
    return prints
