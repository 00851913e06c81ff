"""Changes to text that need no more than the text itself."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import spend
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.spool import offsets_of

SPACE_RUN = "[ \u00a0\u202f\u2007]{2,}"


def trim(text: Text, *, multiple: bool) -> Text:
    text = arrays.trimmed(text)
    if not multiple:
        return text
    data = np.frombuffer(arrays.raw_view(text), np.uint8)
    # The no-break spaces start with C2 A0 or E2 80.
    starts = np.flatnonzero(data | 0x20 == 0xE2)
    if len(starts := starts[data[starts + 1] | 0x20 == 0xA0]):
        odd = arrays.holding(text, starts)
        text = arrays.patched(text, odd, lambda t: pc.replace_substring_regex(t, SPACE_RUN, " "))
        data = np.frombuffer(arrays.raw_view(text), np.uint8)
    # The values are trimmed, so no run of spaces reaches from one into the next.
    spaces = data == ord(" ")
    is_surplus = spaces[1:] & spaces[:-1]
    if not len(surplus := np.flatnonzero(is_surplus)):
        return text
    offsets = offsets_of(text := arrays.whole(text)) - offsets_of(text)[0]
    offsets = (offsets - np.searchsorted(surplus, offsets)).astype(np.int32)
    wanted = pa.py_buffer(~np.packbits(np.append(is_surplus, False), bitorder="little"))
    rest = pa.array(data).filter(pa.Array.from_buffers(pa.bool_(), len(data), [None, wanted]))
    return pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), rest.buffers()[1])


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
