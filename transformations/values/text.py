"""Changes to text that need no more than the text itself."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.budget import spend
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.spool import offsets_of

NO_BREAK_SPACES = "\u00a0\u202f\u2007"


def trim(text: Text, *, multiple: bool) -> Text:
    text = arrays.trimmed(text)
    if not multiple:
        return text
    data = arrays.raw_array(text)
    if arrays.may_hold(text, NO_BREAK_SPACES):
        starts = np.flatnonzero(data | 0x20 == 0xE2)  # they start with C2 A0 or E2 80
        odd = arrays.holding(text, starts[data[starts + 1] | 0x20 == 0xA0])
        text = arrays.patched(text, odd, lambda t: pc.replace_substring_regex(t, f"[ {NO_BREAK_SPACES}]{{2,}}", " "))
        data = arrays.raw_array(text)
    # The values are trimmed, so no run of spaces reaches from one into the next.
    spaces = data == ord(" ")
    is_surplus = np.zeros(len(data) // 64 * 64 + 64, bool)
    np.logical_and(spaces[1:], spaces[:-1], out=is_surplus[1 : max(len(data), 1)])
    if not (surplus := np.packbits(is_surplus, bitorder="little").view("<u8")).any():
        return text
    offsets = offsets_of(text := arrays.whole(text)) - offsets_of(text)[0]
    offsets, wanted = offsets - _bits_before(surplus, offsets), pa.py_buffer(~surplus)
    rest = pa.array(data).filter(pa.Array.from_buffers(pa.bool_(), len(data), [None, wanted]))
    return pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), rest.buffers()[1])


def _bits_before(words: NDArray[np.uint64], places: NDArray[np.int32]) -> NDArray[np.int32]:
    """How many are set. Counting words of 64 is five times as quick as listing the bits."""
    own, up_to_word_end = places >> 6, np.cumsum(np.bitwise_count(words), dtype=np.int32)
    return up_to_word_end[own] - np.bitwise_count(words[own] >> (places & 63).astype(np.uint8))


def pad(text: Text, fill: str, length: int, direction: str) -> Text:
    def padded(part: Text) -> Text:
        return pc.if_else(pc.equal(part, ""), "", kernel(part, length, fill))

    kernel = pc.utf8_lpad if direction == "left" else pc.utf8_rpad
    if length > arrays.SHORT_BYTES:
        lengths = arrays.as_index(pc.utf8_length(text))
        spend(int(np.maximum(length - lengths[lengths > 0], 0).sum()) * len(fill.encode()))
    return arrays.in_slices(padded, text)


def emptied(text: Text, values: list[str]) -> Text:
    listed = arrays.texts([value.strip() for value in values])
    return pc.if_else(pc.is_in(arrays.trimmed(text), listed), pa.scalar(""), text)
