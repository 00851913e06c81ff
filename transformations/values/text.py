"""Changes to text that need no more than the text itself."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Text
from transformations.names import fold

SPACE_RUN = "[ \u00a0\u202f\u2007]{2,}"
BLOCKS = (
    "address article blockquote br dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr li ol p pre section table "
    "td th tr ul"
)
INLINE = (
    "a abbr b big body caption center cite code col colgroup del em figcaption figure font head html i iframe img ins "
    "label link mark meta nobr o:p q s script small span strike strong style sub sup tbody tfoot thead title tt u wbr"
)
BLOCK_TAGS = re.compile(rf"\s*(?:</?(?:{BLOCKS.replace(' ', '|')})(?:\s[^<>]*)?/?>\s*)+", re.IGNORECASE)
# To an HTML parser "a<b" or "<M8>" opens a tag, and the text after it would be lost.
NOT_A_TAG = re.compile(
    rf"<(?!/?(?:{(BLOCKS + ' ' + INLINE).replace(' ', '|')})(?:\s[^<>]*)?/?>|!--.*?-->|!doctype)", re.I | re.S
)
# Likewise "R&D &copy" or "?a=1&reg=2" holds no entity without a semicolon.
NOT_AN_ENTITY = re.compile(r"&(?!#?\w+;)")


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


def strip_html(text: Text) -> Text:
    import nh3

    cleaner = nh3.Cleaner(tags=set(), clean_content_tags={"script", "style"})

    def strip(value: str) -> str:
        markup = BLOCK_TAGS.sub(" ", NOT_A_TAG.sub("&lt;", NOT_AN_ENTITY.sub("&amp;", value)))
        plain = html.unescape(cleaner.clean(markup))
        return value if plain == value else plain.strip()

    return arrays.patched(text, arrays.found(text, "[<&]"), lambda marked: arrays.each_distinct(marked, strip))
