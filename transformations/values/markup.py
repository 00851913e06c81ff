"""Takes the HTML out of a text. Unlike a browser it keeps "<M8>", "d<D" and "R&D", which catalogues are full of."""

from __future__ import annotations

import html
from html.entities import html5

import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Text

BLOCKS = (
    "address|article|aside|blockquote|br|caption|dd|div|dl|dt|figcaption|figure|footer|h[1-6]|header|hr|li|nav|ol|p|"
    "pre|section|table|td|th|title|tr|ul"
)
INLINE = (
    "a|abbr|b|big|body|center|cite|code|col|colgroup|del|em|font|head|html|i|iframe|img|ins|label|link|mark|meta|nobr|"
    "q|s|small|span|strike|strong|sub|sup|tbody|tfoot|thead|tt|u|wbr|[a-z][a-z0-9]*:[a-z]+"
)
VALUE = r"""\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+)"""
# Words without a value count as attributes only beside a real one, so that "a<b and c>d" stays.
ATTRIBUTES = rf"(?:\s+[\w:-]+)*?\s+[\w:-]+{VALUE}(?:\s*[\w:-]+(?:{VALUE})?)*"
# One pass each: as alternatives, one that is never closed would be searched to its end again after every match.
INVISIBLE = (
    r"(?s)<!--.*?-->",
    r"(?i)<(?:!doctype|\?xml)[^>]*>",
    *(rf"(?is)<{t}\b.*?</{t}\s*>" for t in ("script", "style")),
)
POWER = r"(?i)([0-9])<sup>([-−0-9])"  # 10<sup>2</sup> is not 102
BLOCK_TAGS = rf"(?i)\s*(?:</?(?:{BLOCKS})(?:{ATTRIBUTES})?\s*/?>\s*)+"
OTHER_TAGS = rf"(?i)</?(?:{INLINE})\s*/?>|<[a-z][\w:-]*{ATTRIBUTES}\s*/?>|</[a-z][\w:-]*>"
ENTITY = "^&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
CUT = b"\xff"  # never part of UTF-8


def strip_html(text: Text) -> Text:
    plain = arrays.patched(text, arrays.as_mask(pc.match_substring(text, "<")), _without_tags)
    changed = pc.not_equal(plain, text)
    return _without_entities(pc.if_else(changed, arrays.trimmed(plain), plain))


def _without_tags(text: Text) -> Text:
    if arrays.found(text, r"(?i)<(?:[!?]|script|style)").any():
        for pattern in INVISIBLE:
            text = pc.replace_substring_regex(text, pattern, "")
    for pattern, replacement in ((POWER, r"\1^\2"), (BLOCK_TAGS, " "), (OTHER_TAGS, "")):
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _without_entities(text: Text) -> Text:
    """Cuts each text before every &, and decodes the entities that the pieces start with."""
    pieces = pc.split_pattern(pc.replace_substring(arrays.whole(text).cast(pa.binary()), b"&", CUT + b"&"), CUT)
    values = pieces.values.cast(pa.string())
    starts = arrays.found(values, ENTITY)

    def decode(marked: Text) -> Text:
        halves = pc.split_pattern(marked, ";", max_splits=1)
        return arrays.joined(arrays.each_distinct(pc.list_element(halves, 0), _character), pc.list_element(halves, 1))

    return pc.binary_join(pa.ListArray.from_arrays(pieces.offsets, arrays.patched(values, starts, decode)), "")


def _character(entity: str) -> str:
    return html.unescape(f"{entity};") if entity[1] == "#" else html5.get(f"{entity[1:]};", f"{entity};")
