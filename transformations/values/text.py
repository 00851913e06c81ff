"""Changes to text that need no more than the text itself."""

from __future__ import annotations

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Text
from transformations.names import fold

SPACE_RUN = "[ \u00a0\u202f\u2007]{2,}"


def trim(text: Text, *, multiple: bool) -> Text:
    text = arrays.trimmed(text)
    if not multiple:
        return text
    if any(space.encode() in arrays.raw_bytes(text) for space in "\u00a0\u202f\u2007"):
        return arrays.patched(
            text, arrays.found(text, SPACE_RUN), lambda t: pc.replace_substring_regex(t, SPACE_RUN, " ")
        )
    while b"  " in arrays.raw_bytes(text):
        text = pc.replace_substring(text, "  ", " ")
    return text


def pad(text: Text, fill: str, length: int, direction: str) -> Text:
    padded = (pc.utf8_lpad if direction == "left" else pc.utf8_rpad)(text, length, fill)
    return pc.if_else(pc.equal(text, ""), "", padded)


def look_up(text: Text, values: Mapping[str, str]) -> Text:
    """Each cell's entry in `values`, or null. An exact match wins; otherwise case and spaces are ignored."""
    folded = {fold(key): value for key, value in reversed(list(values.items()))}
    return arrays.each_distinct(text, lambda cell: values.get(cell.strip(), folded.get(fold(cell))) if cell else None)


def emptied(text: Text, values: list[str]) -> Text:
    listed = arrays.texts([value.strip() for value in values])
    return pc.if_else(pc.is_in(arrays.trimmed(text), listed), pa.scalar(""), text)
