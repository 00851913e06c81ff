"""Gives a large text in pieces that end where a line does."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from transformations.readers import encoding
from transformations.table.spool import release

LINE_END = re.compile(rb"\r\n?|\n")


def whole_lines(data: encoding.Bytes) -> Iterator[bytes]:
    """Every kind of line end becomes a line feed."""
    start = 0
    while start < len(data):
        release()
        found = LINE_END.search(data, start + encoding.PIECE_BYTES)
        piece = bytes(data[start : (start := found.end() if found else len(data))])
        yield _without_returns(piece) if b"\r" in piece else piece


def _without_returns(piece: bytes) -> bytes:
    """Python looks for two bytes many times slower than for one."""
    text = np.frombuffer(piece, np.uint8).copy()
    returns = np.flatnonzero(text == ord("\r"))
    text[returns[text.take(returns + 1, mode="clip") != ord("\n")]] = ord("\n")
    return text.tobytes().replace(b"\r", b"")
