"""Scans an xlsx sheet: its true size (whatever <dimension> says), unsaved formulas and formats of zeros."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping
from functools import cache
from typing import IO

import pyarrow as pa

from transformations.limits import Limits
from transformations.names import column_letters
from transformations.readers.excel.scan import Cell, Scan
from transformations.table import arrays

CHUNK_BYTES = 2_000_000
PREFIX = re.compile(rb"<(\w+:)?sheetData\b")
ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{1,3}[0-9]{1,9})["']""")
ROW_NUMBER = re.compile(rb"""[^>]*?\sr=["']([0-9]{1,9})["']""")


@cache
def _column_at(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def cell_at(address: str) -> Cell:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :]) - 1, _column_at(letters)


def chunks_of_rows(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """The sheet's XML in pieces that end with a row, and the namespace prefix of its tags."""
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


def last_value(chunk: bytes, prefix: bytes) -> int:
    """Where the chunk's last value ends, or -1."""
    plain = chunk.rfind(b"</%bv>" % prefix)
    return max(plain, chunk.rfind(b"</%bis>" % prefix, max(plain, 0)))


def scan_sheet(stream: IO[bytes], name: str, zero_styles: Mapping[int, int], limits: Limits) -> Scan:
    scan = Scan()
    for chunk, prefix in chunks_of_rows(stream):
        _scan_chunk(_Chunk(chunk, prefix, scan.rows), scan, zero_styles)
        scan.check_size(name, limits)
    return scan


def rich_cells(stream: IO[bytes], rich_strings: Container[int]) -> Iterator[tuple[Cell, int | bytes]]:
    """The cells with formatted runs, each with its shared string's number or the XML of its inline string."""
    rows = 0
    for data, prefix in chunks_of_rows(stream):
        chunk, p = _Chunk(data, prefix, rows), prefix.decode()
        rows += data.count(b"<%brow" % prefix)
        for found in chunk.matches(rf"""t=["']s["'][^>/]*>\s*<{p}v>\s*([0-9]+)""") if rich_strings else ():
            if int(found[1]) in rich_strings:
                yield chunk.cell_around(found.start()), int(found[1])
        for found in re.finditer(rf"(?s)<{p}is>.*?</{p}is>".encode(), data) if chunk.holds(f"<{p}r>") else ():
            if b"<%br>" % prefix in found[0]:
                yield chunk.cell_around(found.start()), found[0]


class _Chunk:
    def __init__(self, data: bytes, prefix: bytes, rows_before: int) -> None:
        self.data, self.prefix, self.rows_before = data, prefix, rows_before
        self.array = arrays.as_one_value(pa.py_buffer(data))
        self.addressed = ADDRESS.search(data) is not None
        self.counted = (0, 0)  # rows up to a position, so that counting stays linear

    def holds(self, pattern: str) -> bool:
        """RE2 answers many times faster than Python's re, and nearly always with no."""
        return bool(arrays.found(self.array, pattern)[0])

    def matches(self, pattern: str) -> Iterator[re.Match[bytes]]:
        return re.finditer(pattern.encode(), self.data) if self.holds(pattern) else iter(())

    def cell_around(self, position: int) -> Cell:
        data, opening = self.data, b"<%bc" % self.prefix
        start = max(data.rfind(opening, 0, position + len(opening)), 0)
        if found := ADDRESS.search(data, start, data.find(b">", start)):
            return cell_at(found[1].decode())
        # Addresses are optional; without them, cells and rows follow each other.
        row = max(data.rfind(b"<%brow" % self.prefix, 0, start), 0)
        if numbered := ROW_NUMBER.match(data, row):
            return int(numbered[1]) - 1, data.count(opening, row, start)
        since, rows = self.counted if self.counted[0] <= row else (0, 0)
        self.counted = row, rows + data.count(b"<%brow" % self.prefix, since, row)
        return self.rows_before + self.counted[1], data.count(opening, row, start)


def _scan_chunk(chunk: _Chunk, scan: Scan, zero_styles: Mapping[int, int]) -> None:
    data, p = chunk.data, chunk.prefix.decode()
    rows = data.count(b"</%brow>" % chunk.prefix)
    scan.rows += rows if chunk.addressed else data.count(b"<%brow" % chunk.prefix)
    formula = rf"<{p}f(?:\s[^>]*)?(?:/>|>[^<]*</{p}f>)\s*"
    unsaved = rf"{formula}(?:<{p}v\s*/>\s*|<{p}v></{p}v>\s*)?</{p}c>"
    for found in chunk.matches(unsaved) if b"f" in data else ():
        # A text formula with an empty value has a saved result: the empty text.
        tag = data[data.rfind(b"<%bc" % chunk.prefix, 0, found.start()) : found.start()]
        if b't="str"' not in tag or b"<%bv" % chunk.prefix not in found[0]:
            scan.unsaved_formulas.append(chunk.cell_around(found.start()))
    if (end := last_value(data, chunk.prefix)) < 0:
        return
    scan.filled_rows += rows
    scan.lowest = max(scan.lowest, chunk.cell_around(end))
    if not chunk.addressed:
        scan.table_width = max(scan.table_width, scan.lowest[1] + 1)
        scan.rightmost = (scan.lowest[0], scan.table_width - 1)
    valued = rf"""(?:[^>]*[^>/])?>\s*(?:{formula})?<{p}(?:v|is)>"""
    position = 0
    while chunk.addressed and (position := _widen(chunk, scan, valued, position)):
        pass
    if zero_styles:
        styles = "|".join(map(str, zero_styles))
        for found in chunk.matches(rf"""\ss=["']({styles})["']{valued}"""):
            scan.zero_padded.append((*chunk.cell_around(found.start()), zero_styles[int(found[1])]))


def _widen(chunk: _Chunk, scan: Scan, valued: str, position: int) -> int:
    """Takes in the next values that lie right of all so far. Returns where to go on, or 0 when there are none."""
    pattern = rf"""\sr=["'](?:{_later_than(column_letters(scan.rightmost[1]))})[0-9]+["']{valued}"""
    if not chunk.holds(pattern):
        return 0
    row_end = 0
    for found in re.compile(pattern.encode()).finditer(chunk.data, position):
        if row_end and found.start() > row_end:
            break
        row_end = row_end or chunk.data.find(b"</%brow>" % chunk.prefix, found.end())
        scan.widen(chunk.cell_around(found.start()))
    return max(row_end, 0)


def _later_than(letters: str) -> str:
    """A pattern for the columns right of this one."""
    same_length = (
        f"{letters[:n]}[{chr(ord(letter) + 1)}-Z]{'[A-Z]' * (len(letters) - n - 1)}"
        for n, letter in enumerate(letters)
        if letter != "Z"
    )
    return "|".join((*same_length, *("[A-Z]" * length for length in range(len(letters) + 1, 4)))) or r"\b\B"
