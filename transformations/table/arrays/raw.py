"""A column's values as the bytes that Arrow holds, which are far quicker to search."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from transformations.table.arrays.slicing import Index, Mask, Text, whole
from transformations.table.spool import offsets_of

COPIED_BYTES = 20_000  # up to here, a copy is cheaper than a call to NumPy


def raw_view(text: Text) -> memoryview:
    """All the values, end to end."""
    array = whole(text)
    _, offsets, data = array.buffers()
    if not len(array) or data is None:
        return memoryview(b"")
    bounds = np.frombuffer(offsets, np.int32)
    return memoryview(data)[bounds[array.offset] : bounds[array.offset + len(array)]]


def raw_bytes(text: Text) -> bytes:
    return bytes(raw_view(text))


def raw_array(text: Text) -> NDArray[np.uint8]:
    return np.frombuffer(raw_view(text), np.uint8)


def is_ascii(text: Text) -> bool:
    return bool(raw_array(text).max(initial=0) < 0x80)


def may_hold(text: Text | memoryview, characters: str) -> bool:
    """Whether one of these may occur, at a hundredth of a pattern's cost. For ASCII characters it is exact."""
    raw = text if isinstance(text, memoryview) else raw_view(text)
    if len(raw) < COPIED_BYTES:
        copy = bytes(raw)
        return any(character.encode()[-1] in copy for character in characters)
    as_one = np.frombuffer(raw, f"S{len(raw)}")
    return any(np.strings.find(as_one, character.encode()[-1:])[0] >= 0 for character in characters)


def holding(text: Text, places: Index) -> Mask:
    """The rows that have these places of `raw_view`."""
    offsets = offsets_of(whole(text))
    return np.bincount(np.searchsorted(offsets - offsets[0], places, "right") - 1, minlength=len(offsets))[:-1] > 0


def as_one_value(buffer: pa.Buffer) -> pa.Array:
    """Lets a kernel search raw bytes without copying them."""
    return pa.Array.from_buffers(pa.binary(), 1, [None, pa.py_buffer(np.array([0, buffer.size], np.int32)), buffer])
