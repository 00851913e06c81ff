"""Splits CSV text into records one by one. This is the definition; blocks.py is the short cut for regular text."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from transformations.readers.encoding import Bytes

LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)?")
LONGEST_RECORD_LINES = 20_000
NO_SEPARATOR = "\x1f"  # stands in for the separator of a table with one column

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    spaced: bool = False  # a space follows each separator
    trusts_quotes: bool = False  # also those around what looks like whole rows


class Record(NamedTuple):
    line: int
    fields: list[str]
    broken: bool  # its quoting is
    end: int  # the byte at which the next record starts
    next_line: int
    as_one_cell: tuple[int, list[str]] | None = None  # its last line and fields, if its quotes may be right after all


def read_records(data: Bytes, dialect: Dialect, position: int, line: int, width: int = 0) -> Iterator[Record]:
    """`width` is the header's, where that is known."""
    source = _Lines(data)
    reader = csv.reader(
        _Escaped(source, dialect) if dialect.escape else source,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=dialect.spaced,
        strict=True,
    )
    while position < len(data):
        source.restart(position)
        as_one_cell = None
        try:
            fields = next(reader)
            broken = len(source.taken) > 1 and swallows_rows(source.taken, fields, width, dialect)
            if broken and len(fields) == width:
                as_one_cell = (line + len(source.taken) - 1, fields)
        except (csv.Error, StopIteration):
            broken = True
        if broken:
            # Only the first line is given up, so that a stray quote never takes later rows with it.
            source.restart(position)
            fields = next(source).rstrip("\r\n").split(dialect.separator)
        position, next_line = source.position, line + len(source.taken)
        yield Record(line, fields, broken, position, next_line, as_one_cell)
        line = next_line


def swallows_rows(lines: list[str], fields: list[str], width: int, dialect: Dialect) -> bool:
    """Whether a quoted cell that spans lines is rather two stray quotes with whole rows between them."""
    if width < 2:
        return False
    separator = dialect.separator
    rows = [line for line in lines if line.strip()]
    whole = [line.count(separator) == width - 1 for line in rows]
    if len(fields) != width:
        return len(whole) > 1 and whole[1]
    if dialect.trusts_quotes:
        return False
    spanning = "".join(field for field in fields if "\n" in field or "\r" in field)
    prose = any(separator + " " in line for line in rows)
    # A doubled quote shows that the writer knew how to quote.
    return all(whole) and not prose and dialect.quote not in spanning and spanning.count(separator) >= max(width - 1, 2)


class _Escaped:
    """The library drops an escape character wherever it stands, even in C:\\Images. There it is doubled to stay."""

    def __init__(self, lines: _Lines, dialect: Dialect) -> None:
        self.lines, self.escape = lines, str(dialect.escape)
        special = re.escape(self.escape + dialect.quote + dialect.separator + "'\r\n")
        self.pattern = re.compile(f"{re.escape(self.escape)}([{special}]?)")

    def __iter__(self) -> _Escaped:
        return self

    def __next__(self) -> str:
        return self.pattern.sub(lambda found: self.escape + (found[1] or self.escape), next(self.lines))


class _Lines:
    def __init__(self, data: Bytes) -> None:
        self.data = data
        self.restart(0)

    def restart(self, position: int) -> None:
        self.position = position
        self.taken: list[str] = []

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        found = LINE.match(self.data, self.position)
        if not found or not found[0] or len(self.taken) >= LONGEST_RECORD_LINES:
            raise StopIteration
        self.position = found.end()
        self.taken.append(found[0].decode())
        return self.taken[-1]
