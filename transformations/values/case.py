"""Upper and lower case, with the results of Python's own str methods."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.spool import offsets_of

MICRO = "µ"  # in upper case it would read as M: mega, not micro
# Outside these ranges Arrow's one-to-one mappings differ from Python's, as for ß, İ and a final Σ.
NOT_ONE_TO_ONE = r"[^\x00-\xb4\xb6-\xde\xe0-\x{12f}\x{131}-\x{148}\x{14a}-\x{17e}\x{400}-\x{45f}\x{2000}-\x{20cf}™%s]"
OTHER_SPACE = r"[\t-\r\x1c-\x1f\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"
STARTS = {
    "start": re.compile(r"\A()(.)", re.DOTALL),
    "words": re.compile(r"(?<!\S)()(\S)"),
    "sentences": re.compile(r"(\A\s*|(?<=[.?!])\s+)(\S)"),
}
SPACE = ord(" ")
ASCII_CAPITALS = np.frombuffer(bytes(range(256)).upper(), np.uint8)
ASCII_SPACES = np.array([byte < 0x80 and chr(byte).isspace() for byte in range(256)])
WIDTHS = np.repeat([1, 2, 3, 4], [0xC0, 0x20, 0x10, 0x10])  # of a character, by its first byte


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
    changed, unfit = _with_capitals(text := arrays.whole(text), which)

    def exact(value: str) -> str:
        return STARTS[which].sub(lambda start: start[1] + _capital(start[2]), value)

    return _by_kernel(text, lambda _: changed, unfit, exact)


def _by_kernel(text: Text, kernel: Callable[[Text], Text], unfit: arrays.Mask, exact: Callable[[str], str]) -> Text:
    if not unfit.any():
        return kernel(text)
    return arrays.replaced(kernel(text), unfit, arrays.each_distinct(arrays.kept(text, unfit), exact))


def _capital(character: str) -> str:
    return character if character == MICRO else character.title()


def _with_capitals(text: Text, which: str) -> tuple[Text, arrays.Mask]:
    """Changes the bytes where they stand. That fails for unusual white space, and for a capital of another size."""
    offsets = offsets_of(text) - offsets_of(text)[0]
    data = np.concatenate([np.frombuffer(arrays.raw_view(text), np.uint8), np.zeros(4, np.uint8)])
    breaks, odd = offsets[:0], offsets[:0]
    if which == "words":
        breaks = np.flatnonzero(data == SPACE)
    elif which == "sentences":
        raw = arrays.raw_bytes(text)
        after = np.concatenate([breaks, *(np.flatnonzero(data == mark) + 1 for mark in b".?!" if mark in raw)])
        breaks, odd = after[data[after] == SPACE], after[data[after] != SPACE]
        odd = odd[_are_spaces(data, odd)] - 1
    # A start just past the end of a text is that of the next one.
    starts = np.concatenate([offsets[:-1], breaks + 1])
    if which == "sentences":
        is_own = np.ones(len(data), bool)
        is_own[offsets] = False  # a text that starts with a space does not go on from the full stop before it
        starts = starts[np.append(np.ones(len(text), bool), is_own[breaks])]
        odd = np.append(odd, starts[_are_spaces(data, starts)])
    data[starts] = ASCII_CAPITALS[data[starts]]
    for character, places in _accented(data, starts):
        if len(capital := _capital(character).encode()) != len(character.encode()):
            odd = np.append(odd, places)
        else:
            data[places[:, None] + np.arange(len(capital))] = list(capital)
    unfit = arrays.found(text, OTHER_SPACE) if which == "words" else np.zeros(len(text), bool)
    unfit = unfit | arrays.holding(text, odd)
    return pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), pa.py_buffer(data)), unfit


def _are_spaces(data: NDArray[np.uint8], places: Index) -> arrays.Mask:
    others = [own for character, own in _accented(data, places) if character.isspace()]
    return ASCII_SPACES[data[places]] | (np.isin(places, np.concatenate(others)) if others else False)


def _accented(data: NDArray[np.uint8], places: Index) -> Iterator[tuple[str, Index]]:
    """Each character beyond ASCII that starts at some of these places, and those places."""
    places = places[data[places] >= 0x80]
    words: NDArray[np.uint32] = np.ndarray(len(data) - 3, "<u4", data, strides=(1,))
    codes = words[places] & (256 ** WIDTHS[data[places]] - 1)
    order = np.argsort(codes)
    codes, places = codes[order], places[order]
    for start, end in pairwise([*arrays.run_starts(codes).tolist(), len(codes)]):
        yield int(codes[start]).to_bytes(4, "little").rstrip(b"\0").decode(), places[start:end]
