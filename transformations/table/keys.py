"""Finds rows that share a key: the one finder behind joins, pivots, duplicate checks and version diffs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text, as_index, blank_rows, in_slices, trimmed, whole

PARTITION = "partition_id"
MAIN_PARTITION = "main"
LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def group_codes(columns: Iterable[Text], length: int) -> Index:
    """Numbers the distinct combinations of values 0, 1, 2… in the order of their first rows."""
    codes, groups = np.zeros(length, np.int64), 1
    for values in columns:
        if groups >= length:
            break
        if _plainly_distinct(values):
            return np.arange(length)
        encoded = whole(values).dictionary_encode()
        if groups > 1:
            encoded = pa.array(codes * len(encoded.dictionary) + as_index(encoded.indices)).dictionary_encode()
        codes, groups = as_index(encoded.indices), len(encoded.dictionary)
    return codes


def _plainly_distinct(values: Text) -> bool:
    """Keys seldom repeat, and sorted fingerprints prove that several times faster than a hash table of texts."""
    if len(values) <= arrays.SLICE_ROWS or values.type != pa.string():
        return False
    for part in (values.slice(0, arrays.SLICE_ROWS // 16), values):
        prints = np.sort(np.concatenate(arrays.slices(_fingerprints, part)))
        if (prints[1:] == prints[:-1]).any():
            return False
    return True


def _fingerprints(text: pa.Array) -> NDArray[np.uint64]:
    """Equal for equal texts: made of each one's length and its first and last eight bytes."""
    lengths = as_index(pc.binary_length(text))
    starts, raw = np.cumsum(lengths) - lengths, arrays.raw_bytes(text)
    words: NDArray[np.uint64] = np.ndarray(len(raw) + 1, "<u8", raw + bytes(8), strides=(1,))
    own = LOW_BYTES[np.minimum(lengths, 8)]
    first, last = words[starts] & own, words[starts + np.maximum(lengths - 8, 0)] & own
    mixed = first * ODD_MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) * ODD_MULTIPLIER + last + lengths.astype(np.uint64)


def key_codes(columns: Sequence[Text]) -> Index:
    return group_codes((in_slices(trimmed, text) for text in columns), len(columns[0]))


def partitions_of(text: Text) -> Text:
    """A row with no partition applies to all customers."""
    text = trimmed(text)
    return pc.if_else(pc.equal(text, ""), MAIN_PARTITION, text)


def record_codes(key: Mapping[str, Text], length: int) -> Index:
    """Numbers the records of a list, whose key may include the partition."""
    spelt = (in_slices(partitions_of if name == PARTITION else trimmed, text) for name, text in key.items())
    return group_codes(spelt, length)


def differing_rows(columns: Iterable[Text], rows: Mask, others: Index) -> Mask:
    """Those of `rows` that differ in some column from their row in `others`."""
    differing = np.zeros(len(rows), bool)
    for values in columns:
        if not len(open_rows := np.flatnonzero(rows & ~differing)):
            break
        text = whole(values)
        differing[open_rows] = arrays.as_mask(
            pc.not_equal(arrays.taken(text, open_rows), arrays.taken(text, others[open_rows]))
        )
    return differing


def first_rows(codes: Index) -> Index:
    """The first row of each group. Codes rise in that order, so each new maximum is one."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def find_repeats(key: Sequence[Text]) -> tuple[Mask, Index, Mask]:
    """The rows that repeat an earlier key, each row's first namesake, and the rows with no key, which never repeat."""
    codes = key_codes(key)
    first = first_rows(codes)[codes]
    keyless = blank_rows(key, len(codes))
    return (first != np.arange(len(codes))) & ~keyless, first, keyless
