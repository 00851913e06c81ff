"""Scans an xlsx sheet for its true size (whatever <dimension> says) and its unsaved formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator

from transformations.names import column_letters
from transformations.readers.excel.marks import Cell
from transformations.readers.excel.scan import Scan
from transformations.readers.excel.xlsx_chunks import Chunk, last_value


def scan_chunk(chunk: Chunk, scan: Scan) -> None:
    data = chunk.data
    rows = data.count(b"</%brow>" % chunk.prefix)
    scan.rows += rows if chunk.addressed else data.count(b"<%brow" % chunk.prefix)
    scan.unsaved_formulas += _unsaved_formulas(chunk)
    if (end := last_value(data, chunk.prefix)) < 0:
        return
    scan.filled_rows += rows
    scan.lowest = max(scan.lowest, chunk.cell_around(end))
    if not chunk.addressed:
        scan.table_width = max(scan.table_width, scan.lowest[1] + 1)
        scan.rightmost = (scan.lowest[0], scan.table_width - 1)
    position = 0
    while chunk.addressed and (position := _widen(chunk, scan, position)):
        pass


def _unsaved_formulas(chunk: Chunk) -> Iterator[Cell]:
    data, p = chunk.data, chunk.prefix.decode()
    unsaved = rf"{chunk.formula}(?:<{p}v\s*/>\s*|<{p}v></{p}v>\s*)?</{p}c>"
    for found in chunk.matches(unsaved) if b"f" in data else ():
        # A text formula with an empty value has a saved result: the empty text.
        tag = data[data.rfind(b"<%bc" % chunk.prefix, 0, found.start()) : found.start()]
        if b't="str"' not in tag or b"<%bv" % chunk.prefix not in found[0]:
            yield chunk.cell_around(found.start())


def further_right(chunk: Chunk, scan: Scan) -> str:
    """A pattern for the values that lie right of all so far."""
    return rf"""\sr=["'](?:{_later_than(column_letters(scan.rightmost[1]))})[0-9]+["']{chunk.valued}"""


def _widen(chunk: Chunk, scan: Scan, position: int) -> int:
    """Takes in the next such values. Returns where to go on, or 0 when there are none."""
    if not chunk.holds(pattern := further_right(chunk, scan)):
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
