"""Finds rows that share a key: the one finder behind joins, pivots, duplicate checks and version diffs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from transformations.arrays import Index, Mask, Text, as_index, blank_rows, in_slices, trimmed, whole


def group_codes(columns: Iterable[Text], length: int) -> Index:
    """Numbers the distinct combinations of values 0, 1, 2… in the order of their first rows."""
    codes, groups = np.zeros(length, np.int64), 1
    for values in columns:
        if groups >= length:
            break
        encoded = whole(values).dictionary_encode()
        if groups > 1:
            encoded = pa.array(codes * len(encoded.dictionary) + as_index(encoded.indices)).dictionary_encode()
        codes, groups = as_index(encoded.indices), len(encoded.dictionary)
    return codes


def key_codes(columns: Sequence[Text]) -> Index:
    return group_codes((in_slices(trimmed, text) for text in columns), len(columns[0]))


def first_rows(codes: Index) -> Index:
    """The first row of each group. Codes rise in that order, so each new maximum is one."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def find_repeats(key: Sequence[Text]) -> tuple[Mask, Index, Mask]:
    """The rows that repeat an earlier key, each row's first namesake, and the rows with no key, which never repeat."""
    codes = key_codes(key)
    first = first_rows(codes)[codes]
    keyless = blank_rows(key, len(codes))
    return (first != np.arange(len(codes))) & ~keyless, first, keyless
