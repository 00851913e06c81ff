"""Turns a text file's bytes into UTF-8."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, field

from transformations.messages.errors import Misfit
from transformations.messages.message import Message
from transformations.readers.code_pages import WESTERN, as_western, judge_code_page

MARKS = {
    codecs.BOM_UTF32_LE: "utf-32le",
    codecs.BOM_UTF32_BE: "utf-32be",
    codecs.BOM_UTF16_LE: "utf-16le",
    codecs.BOM_UTF16_BE: "utf-16be",
}
# Files declared as Latin-1 hold Windows' € and curly quotes more often than control characters.
MEANS_WESTERN = {WESTERN, "iso8859-1"}
# Other programs write these as their default, whatever the file is.
SAYS_NOTHING = {"utf-8", "utf-8-sig", "ascii"}
SAMPLE_LINES = 2_000
FOREIGN_BYTE = re.compile(rb"[\x80-\xff]")


@dataclass(frozen=True)
class Decoded:
    utf8: bytes
    encoding: str
    is_detected: bool = False
    stray_line: int | None = None  # the first line that is not UTF-8, where most of the text is
    rivals: dict[str, list[str]] = field(default_factory=dict)  # if in doubt: some words, in each likely encoding
    doubtful_line: int = 0


def decode(data: bytes, configured: str | None) -> Decoded:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return Decoded(_recoded(data[len(mark) :], encoding), encoding)
    asked = codecs.lookup(configured or "utf-8").name
    # UTF-16 of plain letters is valid UTF-8 too, but no text has zero bytes.
    if asked.startswith(("utf-16", "utf-32")) and b"\0" in data:
        return Decoded(_recoded(data, asked), asked)
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError as error:
        return _decode_other(data, asked, error.start)
    return Decoded(data, "utf-8")


def _decode_other(data: bytes, asked: str, stray: int) -> Decoded:
    if asked not in SAYS_NOTHING | MEANS_WESTERN:
        return Decoded(_recoded(data, asked), asked)
    sample = _foreign_lines(data)
    as_utf8 = sample.decode(errors="replace")
    if 2 * as_utf8.count("\ufffd") <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
        return Decoded(_recoded(data, WESTERN), WESTERN, stray_line=_line_of(data, stray))
    if asked in MEANS_WESTERN:
        return Decoded(_recoded(data, WESTERN), WESTERN)
    encoding, rivals, word = judge_code_page(sample)
    line = _line_of(data, max(data.find(word), 0)) if rivals else 0
    return Decoded(_recoded(data, encoding), encoding, is_detected=True, rivals=rivals, doubtful_line=line)


def _recoded(data: bytes, encoding: str) -> bytes:
    try:
        return (as_western(data) if encoding == WESTERN else data.decode(encoding)).encode()
    except UnicodeError:
        raise Misfit(Message("not_valid_text", encoding=encoding)) from None


def _foreign_lines(data: bytes) -> bytes:
    """Lines that are not plain ASCII, from all over the file."""
    lines: list[bytes] = []
    position, stride = 0, len(data) // SAMPLE_LINES if len(data) > 500 * SAMPLE_LINES else 0
    while len(lines) < 10 * SAMPLE_LINES and (found := FOREIGN_BYTE.search(data, position)):
        start = max(data.rfind(b"\n", position, found.start()) + 1, found.start() - 200, position)
        end = data.find(b"\n", found.start(), found.start() + 2_000) + 1 or found.start() + 2_000
        lines.append(data[start:end])
        position = max(end, data.find(b"\n", start + stride, start + stride + 2_000) + 1)
    return b"".join(lines)


def _line_of(data: bytes, position: int) -> int:
    return (data.count(b"\n", 0, position) or data.count(b"\r", 0, position)) + 1


def decode_sample(start: bytes) -> str:
    """The ASCII in a file's first bytes, which is enough to tell what kind of text it is."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
