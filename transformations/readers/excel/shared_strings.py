"""How much text a sheet's cells copy from the shared strings, found before the loader makes the copies."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from transformations.table.arrays import Index

FEW_USES = 20  # so many copies of every string stay in proportion to the file
INDEX_DIGITS = 9


def places_of(mark: bytes, data: bytes) -> Index:
    """Everywhere that the bytes start."""
    codes = np.frombuffer(data, np.uint8)
    places = np.flatnonzero(codes[: max(len(codes) - len(mark) + 1, 0)] == mark[0])
    for offset, code in enumerate(mark[1:], 1):
        places = places[codes[places + offset] == code]
    return places


def uses_in_xml(data: bytes, prefix: bytes) -> Index:
    """The string's number for each cell whose type is "s"."""
    codes, ends = np.frombuffer(data, np.uint8), places_of(b"/%bv" % prefix, data) - 1
    types = np.concatenate([places_of(b"s%b" % quote, data) for quote in (b'"', b"'")])
    following = np.searchsorted(ends, types[np.isin(codes[types - 1], tuple(b"\"'"))])
    ends = ends[following[following < len(ends)]]
    numbers, goes_on = np.zeros(len(ends), np.int64), np.ones(len(ends), bool)
    for power in range(INDEX_DIGITS):
        digits = codes.take(ends - 1 - power, mode="clip").astype(np.int64) - ord("0")
        goes_on &= (digits >= 0) & (digits <= 9)
        if not goes_on.any():
            break
        numbers += digits * goes_on * 10**power
    return numbers


def uses_in_records(data: bytes, header: bytes, offset: int) -> Index:
    """The same for a binary sheet, where the number stands `offset` bytes after the start of a cell's record."""
    places = places_of(header, data) + offset
    places = places[places + 4 <= len(data)]
    codes = np.frombuffer(data, np.uint8)
    return np.stack([codes[places + n] for n in range(4)], axis=1).view("<u4").ravel().astype(np.int64)


def copied_bytes(uses: Index, sizes: Callable[[int], Iterable[int]]) -> int:
    """`sizes` gives those of the first so many strings. Reading them is slow, and the much used ones come early."""
    numbers, counts = np.unique(uses, return_counts=True)
    numbers, counts = numbers[counts > FEW_USES], counts[counts > FEW_USES]
    if not len(numbers):
        return 0
    found = np.fromiter(sizes(int(numbers[-1]) + 1), np.int64)
    exists = numbers < len(found)
    return int((found[numbers[exists]] * counts[exists]).sum())
