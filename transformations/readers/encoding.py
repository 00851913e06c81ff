"""Turns a text file's bytes into UTF-8. Whether the result looks right is judged on the table, in `garbled`."""

from __future__ import annotations

import codecs
import json
from dataclasses import dataclass

from transformations.messages.errors import Misfit
from transformations.messages.message import Message

WESTERN = "cp1252"
# Other programs write the first three whatever the file is, and their Latin-1 holds Windows' € and quotes.
MEANT = {"utf-8": None, "utf-8-sig": None, "ascii": None, "iso8859-1": WESTERN}
DETECTED_BYTES = 500_000  # the detector reads only a few megabytes a second


@dataclass(frozen=True)
class Decoded:
    utf8: bytes
    encoding: str
    is_detected: bool = False
    foreign_line: int | None = None  # the first line that is not UTF-8


def decode(data: bytes, configured: str | None) -> Decoded:
    stated = codecs.lookup(configured or "utf-8").name
    if (marked := json.detect_encoding(data)) in ("utf-16", "utf-32"):
        return Decoded(_recoded(data, marked), marked)
    # UTF-16 of plain letters is valid UTF-8 too, but no text has zero bytes.
    if stated.startswith(("utf-16", "utf-32")) and b"\0" in data:
        return Decoded(_recoded(data, stated), stated)
    if marked.startswith(("utf-16", "utf-32")):  # with no mark, but the zero bytes of plain letters
        return Decoded(_recoded(data, marked), marked)
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError as error:
        believed = MEANT.get(stated, stated)
        encoding = believed or detected(data[max(error.start - 1_000, 0) : error.start + DETECTED_BYTES], b"de")
        return Decoded(_recoded(data, encoding), encoding, not believed, line_at(data, error.start))
    return Decoded(data, "utf-8")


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


def _recoded(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding, LENIENT if encoding == WESTERN else "strict").encode()
    except UnicodeError:
        raise Misfit(Message("not_valid_text", encoding=encoding)) from None


def line_at(data: bytes, position: int) -> int:
    return (data.count(b"\n", 0, position) or data.count(b"\r", 0, position)) + 1


def decode_sample(start: bytes) -> str:
    """The ASCII in a file's first bytes, which is enough to tell what kind of text it is."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
