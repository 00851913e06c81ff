"""Works out a CSV file's separator and header from its first rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from operator import itemgetter

from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.readers.csv.records import NO_SEPARATOR, Dialect, Record, read_records
from transformations.readers.encoding import Bytes
from transformations.readers.header import HEAD_ROWS, HeadRow, Spellings, find_header

SEPARATORS = ("\t", ";", ",", "|")  # by preference: a comma is often a decimal mark, a bar often joins values
SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n?|\n|\Z)', re.IGNORECASE)
NUMBER = re.compile(r"\s*-?[0-9][0-9. ]*(?:\s*[€$£%]|\s*[A-Za-z]{1,3})?\s*")
TEXT_FORMULA = r'^="([^"]*)"$'  # keeps a spreadsheet from dropping leading zeros
TITLE = re.compile(rb'(?:(?<![^,;\t|\r\n])"(?:[^"]|""){0,2000}"(?![^,;\t|\r\n])|[^\r\n])*+(?:\r\n?|\n)?')


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    titles: list[HeadRow]
    header: Record
    head: list[HeadRow]


def separator_name(separator: str) -> Message:
    key = {"\t": "separator.tab", NO_SEPARATOR: "separator.none"}.get(separator)
    return Message(key) if key else Message("separator.mark", mark=separator)


def _skipped(data: Bytes, lines: int) -> tuple[int, int]:
    """The byte and the line after so many lines, or after the quoted cell in which those end."""
    position, line = 0, 1
    while line <= lines and (title := TITLE.match(data, position)) and title[0]:
        position, line = title.end(), line + len(title[0].splitlines())
    return position, line


class Head:
    """The first rows of a file after those to skip, as each separator would split them."""

    def __init__(self, data: Bytes, skip_rows: int | None, dialect: Dialect) -> None:
        self.data, self.dialect, self.pass_titles = data, dialect, skip_rows is None
        self.skip_rows = skip_rows
        declared = SEPARATOR_LINE.match(data)
        self.declared = declared[1].decode() if declared else None
        # The sep= line is no row of the table, but it is a line of the file.
        self.start, self.first_line = _skipped(data, max(skip_rows or 0, bool(declared)))
        self.split: dict[str, list[Record]] = {}
        if not all(map(self.records, (NO_SEPARATOR, *SEPARATORS))):
            raise Misfit(Message("file_empty.below", count=skip_rows)) if skip_rows else Refusal(Message("file_empty"))

    def records(self, separator: str) -> list[Record]:
        if separator not in self.split:
            self.split[separator] = self._read(replace(self.dialect, separator=separator))
        return self.split[separator]

    def _read(self, dialect: Dialect) -> list[Record]:
        records = read_records(self.data, dialect, self.start, self.first_line)
        return list(islice((record for record in records if "".join(record.fields).strip()), HEAD_ROWS))

    def detect(self) -> str:
        if self.declared and self.declared not in (self.dialect.quote, self.dialect.escape):
            return self.declared
        usable = (mark for mark in SEPARATORS if mark not in (self.dialect.quote, self.dialect.escape))
        return max(filter(self._makes_a_table, usable), key=self._rank, default=NO_SEPARATOR)

    def _splits(self, separator: str) -> list[bool]:
        return [len(record.fields) > 1 and not record.broken for record in self.records(separator)]

    def _makes_a_table(self, separator: str) -> bool:
        """False where the separator is only part of some values in a single column."""
        splits = self._splits(separator)
        if not any(splits) or splits[0]:
            return any(splits)
        first = splits.index(True)
        if all(map(NUMBER.fullmatch, self.records(separator)[first].fields)):
            return False
        if separator == "," and _is_prose(self.records(separator), first):
            return False
        return sum(splits) > 1 and sum(splits) >= (0.8 if separator == "," else 0.6) * len(splits[first:])

    def _rank(self, separator: str) -> tuple[int, int]:
        """The longest run of lines that it splits, then how many rows it splits alike."""
        heights = zip(self._splits(separator), (r.next_line - r.line for r in self.records(separator)), strict=True)
        runs = [sum(height for _, height in run) for split, run in groupby(heights, key=itemgetter(0)) if split]
        widths = Counter(len(r.fields) for r in self.records(separator) if len(r.fields) > 1 and not r.broken)
        return max(runs), max(widths.values())

    def header_is_split_by(self, separator: str) -> bool:
        """Whether a configured separator gives the header more than one column, or no other would."""
        detected = self.detect()
        if detected in (separator, NO_SEPARATOR):
            return True
        line = self.layout(detected, [], pass_remarks=False).header.line
        return any(len(r.fields) > 1 and not r.broken for r in self.records(separator) if r.line == line)

    def layout(self, separator: str, wanted: Sequence[Spellings], *, pass_remarks: bool = True) -> Layout:
        records = self.records(separator)
        if not records:
            raise Refusal(Message("file_empty.separators"))
        rows = [HeadRow(record.line, _all_unquoted(record.fields, self.dialect.quote)) for record in records]
        subject = Message("subject.file")
        position = find_header(rows, wanted, pass_titles=self.pass_titles, subject=subject, pass_remarks=pass_remarks)
        header, dialect = records[position], replace(self.dialect, separator=separator)
        if (
            len(header.fields) > 1
            and header.fields[1]
            and all(cell.startswith(" ") for cell in header.fields[1:] if cell)
        ):
            dialect = replace(dialect, spaced=True)
            header = next((record for record in self._read(dialect) if record.line == header.line), header)
        return Layout(dialect, rows[:position], header, rows)

    def record_before(self, line: int, dialect: Dialect) -> Record:
        """The record that ends where this line starts; an empty one at the top."""
        before = Record(line, [], False, self.start, self.first_line)
        for record in read_records(self.data, dialect, self.start, self.first_line):
            if record.line >= line:
                break
            before = record
        return before

    def best_layout(self, configured: str | None, wanted: Sequence[Spellings], *, pass_remarks: bool = True) -> Layout:
        """Tries the configured separator, then the detected one, then any that yields the wanted columns."""
        detected = self.detect()
        first = configured if configured and self.header_is_split_by(configured) else detected
        misfits = {}
        for separator in dict.fromkeys((first, detected, configured or detected, *SEPARATORS, NO_SEPARATOR)):
            try:
                layout = self.layout(separator, wanted, pass_remarks=pass_remarks)
            except Misfit as misfit:
                misfits[separator] = misfit
                continue
            lone = len(layout.header.fields) == 1 and separator not in (configured, self.declared, NO_SEPARATOR)
            return self.layout(NO_SEPARATOR, wanted) if lone else layout
        raise misfits[detected]


def _is_prose(records: Sequence[Record], first: int) -> bool:
    """A name above values such as `Bolt, large`, as a spreadsheet saves one column where `;` is the separator."""
    split = [record.fields for record in records[first:] if len(record.fields) > 1]
    widths = set(map(len, split))
    adjoining = records[first].line == records[0].line + first
    figures = any(all(map(NUMBER.fullmatch, column)) for column in zip(*split[1:], strict=False))
    spaced = all(fields[1].startswith(" ") for fields in split)
    return adjoining and spaced and not figures and (len(widths) > 1 or widths == {2})


def _all_unquoted(cells: list[str], quote: str) -> list[str]:
    line = "".join(cells)
    return [_unquoted(cell, quote) for cell in cells] if "=" in line or quote in line else cells


def _unquoted(cell: str, quote: str) -> str:
    """A quoted name after ", " keeps its quotes until the dialect is known to be spaced."""
    if cell.startswith("="):
        return re.sub(TEXT_FORMULA, r"\1", cell)
    return cell.strip().strip(quote) if cell.startswith(" " + quote) else cell
