"""An xlsx sheet's XML in pieces, which are searched without being parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO

from transformations.readers.excel.marks import Cell
from transformations.readers.excel.scan import cell_at, holds

CHUNK_BYTES = 2_000_000
PREFIX = re.compile(rb"<(\w+:)?sheetData\b")
ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{1,3}[0-9]{1,9})["']""")
ROW_NUMBER = re.compile(rb"""[^>]*?\sr=["']([0-9]{1,9})["']""")


def chunks_of_rows(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """The sheet's XML in pieces that end with a row, but for the last, and the namespace prefix of its tags."""
    rest, prefix = b"", None
    while more := stream.read(CHUNK_BYTES):
        rest += more
        if prefix is None and (found := PREFIX.search(rest)):
            prefix = found[1] or b""
        end = max(rest.rfind(b"</%brow>" % (prefix or b"")), 0)
        # Long stretches without a row's end hold no values, or are not a sheet at all.
        if end or len(rest) > 50 * CHUNK_BYTES:
            end = rest.find(b">", end) + 1 if end else len(rest)
            yield rest[:end], prefix or b""
            rest = rest[end:]
    yield rest, prefix or b""


def last_value(chunk: bytes, prefix: bytes) -> int:
    """Where the chunk's last value ends, or -1."""
    plain = chunk.rfind(b"</%bv>" % prefix)
    return max(plain, chunk.rfind(b"</%bis>" % prefix, max(plain, 0)))


class Chunk:
    def __init__(self, data: bytes, prefix: bytes, rows_before: int) -> None:
        self.data, self.prefix, self.rows_before = data, prefix, rows_before
        self.addressed = ADDRESS.search(data) is not None
        self.counted = (0, 0)  # rows up to a position, so that counting stays linear
        self.absent: tuple[str, ...] = ()

    def rule_out(self, *patterns: str) -> None:
        """One search for several rare things costs as much as a search for one."""
        self.absent = () if holds(self.data, "|".join(patterns)) else patterns

    def holds(self, pattern: str) -> bool:
        return pattern not in self.absent and holds(self.data, pattern)

    def matches(self, pattern: str) -> Iterator[re.Match[bytes]]:
        return re.finditer(pattern.encode(), self.data) if self.holds(pattern) else iter(())

    def cell_around(self, position: int) -> Cell:
        data, opening = self.data, b"<%bc" % self.prefix
        start = max(data.rfind(opening, 0, position + len(opening)), 0)
        if found := ADDRESS.search(data, start, data.find(b">", start)):
            return cell_at(found[1].decode())
        # Addresses are optional; without them, cells and rows follow each other.
        row = max(data.rfind(b"<%brow" % self.prefix, 0, start), 0)
        return self.row_at(row), data.count(opening, row, start)

    def row_at(self, start: int) -> int:
        if numbered := ROW_NUMBER.match(self.data, start):
            return int(numbered[1]) - 1
        since, rows = self.counted if self.counted[0] <= start else (0, 0)
        self.counted = start, rows + self.data.count(b"<%brow" % self.prefix, since, start)
        return self.rows_before + self.counted[1]

    @property
    def formula(self) -> str:
        """A pattern for a cell's formula."""
        p = self.prefix.decode()
        return rf"<{p}f(?:\s[^>]*)?(?:/>|>[^<]*</{p}f>)\s*"

    @property
    def valued(self) -> str:
        """A pattern for the rest of a cell's tag, up to its value."""
        return rf"(?:[^>]*[^>/])?>\s*(?:{self.formula})?<{self.prefix.decode()}(?:v|is)>"
