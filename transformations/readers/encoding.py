"""Turns a text file's bytes into UTF-8. Whether the result looks right is judged on the table, in `garbled`."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from transformations.messages.errors import Misfit
from transformations.messages.message import Message
from transformations.table import arrays, threads
from transformations.table.spool import joined_bytes, release

WESTERN = "cp1252"
# Other programs write the first three whatever the file is, and their Latin-1 holds Windows' € and quotes.
MEANT = {"utf-8": None, "utf-8-sig": None, "ascii": None, "iso8859-1": WESTERN}
DETECTED_BYTES = 500_000  # the detector reads only a few megabytes a second
PIECE_BYTES = 2_000_000
Bytes = bytes | memoryview


@dataclass(frozen=True)
class Decoded:
    view: memoryview  # UTF-8, which may lie on disk
    encoding: str
    is_detected: bool = False
    foreign_line: int | None = None  # the first line that is not UTF-8

    @cached_property
    def utf8(self) -> bytes:
        """Loaded whole."""
        given = self.view.obj
        return given if isinstance(given, bytes) and len(given) == len(self.view) else bytes(self.view)


def decode(given: Bytes, configured: str | None) -> Decoded:
    data, stated = memoryview(given), codecs.lookup(configured or "utf-8").name
    if (marked := json.detect_encoding(bytes(data[:4]))) in ("utf-16", "utf-32"):
        return Decoded(_recoded(data, marked), marked)
    # UTF-16 of plain letters is valid UTF-8 too, but no text has zero bytes.
    if stated.startswith(("utf-16", "utf-32")) and re.search(b"\0", data):
        return Decoded(_recoded(data, stated), stated)
    if marked.startswith(("utf-16", "utf-32")):  # with no mark, but the zero bytes of plain letters
        return Decoded(_recoded(data, marked), marked)
    data = data[3:] if bytes(data[:3]) == codecs.BOM_UTF8 else data
    if (fault := _first_fault(data)) is None:
        return Decoded(data, "utf-8")
    believed = MEANT.get(stated, stated)
    encoding = believed or detected(bytes(data[max(fault - 1_000, 0) : fault + DETECTED_BYTES]), b"de")
    return Decoded(_recoded(data, encoding), encoding, not believed, line_at(data, fault))


def pieces(data: Bytes) -> Iterator[bytes]:
    for start in range(0, len(data), PIECE_BYTES):
        release()
        yield bytes(data[start : start + PIECE_BYTES])


def _first_fault(data: memoryview) -> int | None:
    """The first byte that is not UTF-8. Arrow tests the pieces, since it can use every core."""

    def start_of_character(position: int) -> int:
        ahead = enumerate(data[position : position + 4] if position else b"", position)
        return min(next((at for at, byte in ahead if byte & 0xC0 != 0x80), position), len(data))

    def fault_in(start: int) -> int | None:
        piece = data[(first := start_of_character(start)) : start_of_character(start + PIECE_BYTES)]
        try:
            arrays.as_one_value(pa.py_buffer(piece)).view(pa.string()).validate(full=True)
        except pa.ArrowInvalid:
            try:
                str(piece, "utf-8")
            except UnicodeDecodeError as error:
                return first + error.start
        return None

    faults = (threads.ahead if len(data) > PIECE_BYTES else map)(fault_in, range(0, len(data), PIECE_BYTES))
    return next((fault for fault in faults if fault is not None), None)


def detected(data: bytes, country: bytes | None = None) -> str:
    """Told a Western country, the detector no longer takes a few accents for another alphabet."""
    from chardetng_py import detect  # type: ignore[import-untyped]

    return codecs.lookup(detect(data, tld=country).replace("windows-874", "cp874").replace("Shift_JIS", "cp932")).name


def _as_latin_1(error: UnicodeError) -> tuple[str | bytes, int]:
    """As in browsers, the five bytes that Windows-1252 leaves out stand for themselves."""
    if isinstance(error, UnicodeEncodeError):
        return error.object[error.start : error.end].encode("latin-1"), error.end
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(LENIENT := "sdm.latin-1", _as_latin_1)


def _recoded(data: memoryview, encoding: str) -> memoryview:
    if encoding == WESTERN:
        return joined_bytes((threads.ahead if len(data) > PIECE_BYTES else map)(_from_western, pieces(data)), len(data))
    text = codecs.iterdecode(pieces(data), encoding)
    try:
        if encoding in ("utf-16", "utf-32") and json.detect_encoding(bytes(data[:4])) != encoding:
            text = codecs.iterdecode(pieces(data), f"{encoding}-le")  # with no mark
        return joined_bytes(map(str.encode, text), len(data))
    except UnicodeError:
        raise Misfit(Message("not_valid_text", encoding=encoding)) from None


def _from_western(piece: bytes) -> memoryview:
    """Python's codec uses one core. Here Arrow copies the stretches of ASCII, and puts in what lies between them."""
    data = np.frombuffer(piece, np.uint8)
    places = np.flatnonzero(data >= 0x80)
    offsets = np.concatenate([[0], np.stack([places, places + 1], 1).ravel(), [len(data)]], dtype=np.int32)
    parts = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(piece)])
    letters = pa.array(list(bytes(range(256)).decode(WESTERN, LENIENT)), pa.binary())
    order = np.arange(len(letters), len(letters) + len(parts))
    order[1::2] = data[places]
    return arrays.raw_view(pa.concat_arrays([letters, parts]).take(order))


def line_at(data: Bytes, position: int) -> int:
    counts = (sum(piece.count(end) for piece in pieces(memoryview(data)[:position])) for end in (b"\n", b"\r"))
    return next(filter(None, counts), 0) + 1


def decode_sample(start: bytes) -> str:
    """The ASCII in a file's first bytes, which is enough to tell what kind of text it is."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
