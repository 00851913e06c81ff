"""Turns a text file's bytes into UTF-8."""

from __future__ import annotations

import codecs
import logging
from dataclasses import dataclass

from transformations.messages.errors import Misfit
from transformations.names import quote

WESTERN = "cp1252"
# Files declared as Latin-1 hold Windows' € and curly quotes more often than control characters.
MEANS_WESTERN = {"utf-8", "utf-8-sig", "iso8859-1", "ascii"}

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Decoded:
    utf8: bytes
    encoding: str
    unasked: bool  # read as Windows-1252 without the configuration saying so


def decode(data: bytes, configured: str | None) -> Decoded:
    from bs4.dammit import UnicodeDammit

    if data in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return Decoded(b"", "utf-8", False)
    asked = codecs.lookup(configured or "utf-8").name
    fallback = WESTERN if asked in MEANS_WESTERN else asked
    result = UnicodeDammit(data, user_encodings=["utf-8", fallback])
    used = result.original_encoding
    marked = result.detector.sniffed_encoding
    allowed = [marked] if marked else ["utf-8", fallback]
    if used not in allowed or result.contains_replacement_characters or result.unicode_markup is None:
        raise Misfit(
            f"The file is not valid text in {' or '.join(map(quote, allowed))}. "
            'Set "encoding" in its input format, or ask for it as UTF-8.'
        )
    utf8 = result.markup if used == "utf-8" else result.unicode_markup.encode()
    return Decoded(utf8, str(used), used == WESTERN and asked not in (WESTERN, "iso8859-1"))


def decode_sample(start: bytes) -> str:
    """The ASCII in a file's first bytes, which is enough to tell what kind of text it is."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
