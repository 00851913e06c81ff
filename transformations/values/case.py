"""Upper and lower case, with the results of Python's own str methods."""

from __future__ import annotations

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Text

MICRO = "µ"  # in upper case it would read as M: mega, not micro
# Outside these ranges Arrow's one-to-one mappings differ from Python's, as for ß, İ and a final Σ.
NOT_ONE_TO_ONE = r"[^\x00-\xb4\xb6-\xde\xe0-\x{12f}\x{131}-\x{148}\x{14a}-\x{17e}\x{400}-\x{45f}\x{2000}-\x{20cf}™%s]"
OTHER_SPACE = r"[\t-\r\x1c-\x1f\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"
STARTS = {"words": re.compile(r"(?<!\S)()(\S)"), "sentences": re.compile(r"(\A\s*|(?<=[.?!])\s+)(\S)")}
BREAKS = {"start": (), "words": (" ",), "sentences": (". ", "? ", "! ")}
# Texts in which splitting at BREAKS would miss a start.
IRREGULAR = {"words": OTHER_SPACE, "sentences": rf"(?:^|[.?!] )(?: |{OTHER_SPACE})|[.?!]{OTHER_SPACE}"}


def upper(text: Text) -> Text:
    def exact(value: str) -> str:
        return MICRO.join(part.upper() for part in value.split(MICRO))

    if "ß".encode() in arrays.raw_bytes(text):
        text = pc.replace_substring(text, "ß", "SS")
    return _by_kernel(text, pc.utf8_upper, arrays.found(text, NOT_ONE_TO_ONE % ""), exact)


def lower(text: Text) -> Text:
    return _by_kernel(text, pc.utf8_lower, arrays.found(text, NOT_ONE_TO_ONE % f"ß{MICRO}"), str.lower)


def capitalize(text: Text, which: str, *, strict: bool) -> Text:
    if which in ("all", "none"):
        return upper(text) if which == "all" else lower(text)
    if strict:
        text = lower(text)
    if which == "start":
        return _capital_after(text, ())
    return _by_kernel(
        text,
        lambda regular: _capital_after(regular, BREAKS[which]),
        arrays.found(text, IRREGULAR[which]),
        lambda value: STARTS[which].sub(lambda start: start[1] + _capital(start[2]), value),
    )


def _by_kernel(text: Text, kernel: Callable[[Text], Text], unfit: arrays.Mask, exact: Callable[[str], str]) -> Text:
    if not unfit.any():
        return kernel(text)
    return arrays.replaced(kernel(text), unfit, arrays.each_distinct(arrays.kept(text, unfit), exact))


def _capital(character: str) -> str:
    return character if character == MICRO else character.title()


def _capital_after(text: Text, breaks: tuple[str, ...]) -> Text:
    if not breaks:
        first = arrays.each_distinct(pc.utf8_slice_codeunits(text, 0, 1), _capital)
        return arrays.joined(first, pc.utf8_replace_slice(text, 0, 1, ""))
    if breaks[0][0].encode() not in arrays.raw_bytes(text):
        return _capital_after(text, breaks[1:])
    pieces = pc.split_pattern(arrays.whole(text), breaks[0])
    changed = arrays.whole(_capital_after(pieces.values, breaks[1:]))
    return pc.binary_join(pa.ListArray.from_arrays(pieces.offsets, changed), breaks[0])
