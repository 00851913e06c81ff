"""Upper and lower case, with the results of Python's own str methods."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import reduce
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
MAY_START_SPACE = np.array([chr(byte).isspace() if byte < 0x80 else byte in b"\xc2\xe1\xe2\xe3" for byte in range(256)])
# By a character's first byte, which of the four bytes from there are its own.
OWN_BYTES = np.repeat(np.array([0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF], np.uint32), [0xC0, 0x20, 0x10, 0x10])


def upper(text: Text) -> Text:
    def exact(value: str) -> str:
        return MICRO.join(part.upper() for part in value.split(MICRO))

    if arrays.may_hold(text, "ß"):
        text = pc.replace_substring(text, "ß", "SS")
    return _by_kernel(text, pc.utf8_upper, _mapped_otherwise(text, ""), exact)


def lower(text: Text) -> Text:
    return _by_kernel(text, pc.utf8_lower, _mapped_otherwise(text, f"ß{MICRO}"), str.lower)


def _mapped_otherwise(text: Text, but: str) -> arrays.Mask:
    is_latin_1 = arrays.raw_array(text).max(initial=0) <= 0xC3
    return arrays.found(text, NOT_ONE_TO_ONE % but, needing=f"ß{MICRO}" if is_latin_1 else "")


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
    data = np.concatenate([arrays.raw_array(text), np.zeros(4, np.uint8)])
    breaks = odd = np.empty(0, np.int64)
    if which == "words":
        breaks = np.flatnonzero(data == SPACE)
    elif which == "sentences" and (marks := [ord(mark) for mark in ".?!" if arrays.may_hold(text, mark)]):
        is_mark = reduce(np.logical_or, (data == mark for mark in marks))
        is_mark[offsets - 1] = False  # the next text does not go on from this full stop
        after = np.flatnonzero(is_mark) + 1
        is_break = data.take(after) == SPACE
        breaks, odd = after[is_break], _spaces_among(data, after[~is_break])
    # A start just past the end of a text is that of the next one.
    starts = np.concatenate([offsets[:-1], breaks + 1])
    if which == "sentences":
        odd = np.append(odd, _spaces_among(data, starts))
    data[starts] = ASCII_CAPITALS.take(data.take(starts))
    for character, places in _accented(data, starts):
        if len(capital := _capital(character).encode()) != len(character.encode()):
            odd = np.append(odd, places)
        else:
            for position, byte in enumerate(capital):
                data[places + position] = byte
    unfit = arrays.found(text, OTHER_SPACE) if which == "words" else np.zeros(len(text), bool)
    unfit = unfit | arrays.holding(text, odd) if len(odd) else unfit
    return pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), pa.py_buffer(data)), unfit


def _spaces_among(data: NDArray[np.uint8], places: Index) -> Index:
    places = places[MAY_START_SPACE.take(data.take(places))]
    others = (own for character, own in _accented(data, places) if character.isspace())
    return np.concatenate([places[data[places] < 0x80], *others])


def _accented(data: NDArray[np.uint8], places: Index) -> Iterator[tuple[str, Index]]:
    """Each character beyond ASCII that starts at some of these places, and those places."""
    places = places[data.take(places) >= 0x80]
    words: NDArray[np.uint32] = np.ndarray(len(data) - 3, "<u4", data, strides=(1,))
    codes = words[places] & OWN_BYTES.take(data.take(places))
    order = np.argsort(codes)
    codes, places = codes[order], places[order]
    for start, end in pairwise([*arrays.run_starts(codes).tolist(), len(codes)]):
        yield int(codes[start]).to_bytes(4, "little").rstrip(b"\0").decode(), places[start:end]
