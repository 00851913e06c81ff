"""Finds rows that share a key: the one finder behind joins, pivots, duplicate checks and version diffs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text, as_index, blank_rows, in_slices, trimmed, whole
from transformations.table.sorted_keys import SortedKeys

PARTITION = "partition_id"
MAIN_PARTITION = "main"


def group_codes(columns: Iterable[Text], length: int) -> Index:
    """Numbers the distinct combinations of values 0, 1, 2… in the order of their first rows."""
    codes, groups = np.zeros(length, np.int64), 1
    for values in columns:
        if groups >= length:
            break
        own, count = _codes(values)
        codes, groups = _codes(pa.array(codes * count + own)) if groups > 1 else (own, count)
    return codes


def _codes(values: Text) -> tuple[Index, int]:
    sample = values.slice(0, arrays.SLICE_ROWS // 16 + 1)
    is_large = len(values) > arrays.SLICE_ROWS and values.type in (pa.string(), pa.int64()) and not values.null_count
    if not is_large or 4 * len(sample.unique()) <= len(sample):
        encoded = whole(values).dictionary_encode()
        return as_index(encoded.indices), len(encoded.dictionary)
    rows, firsts = SortedKeys(values).repeats()
    is_first = np.ones(len(values), bool)
    is_first[rows] = False
    codes = is_first.astype(np.int64)
    np.cumsum(codes, out=codes)
    codes -= 1
    codes[rows] = codes[firsts]
    return codes, len(values) - len(rows)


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
        differing[open_rows] = arrays.where(
            pc.not_equal, arrays.taken(values, open_rows), arrays.taken(values, others[open_rows])
        )
    return differing


def first_rows(codes: Index) -> Index:
    """The first row of each group. Codes rise in that order, so each new maximum is one."""
    highest = np.maximum.accumulate(codes)
    return np.flatnonzero(np.append(codes[:1] >= 0, highest[1:] > highest[:-1]))


def first_namesakes(codes: Index) -> Index:
    """For each row, the first one of its group."""
    return codes if not len(codes) or codes[-1] == len(codes) - 1 else first_rows(codes)[codes]


def find_repeats(key: Sequence[Text]) -> tuple[Mask, Index, Mask]:
    """The rows that repeat an earlier key, each row's first namesake, and the rows with no key, which never repeat."""
    codes = key_codes(key)
    first = first_namesakes(codes)
    keyless = blank_rows(key, len(codes))
    return (first != np.arange(len(codes))) & ~keyless, first, keyless
