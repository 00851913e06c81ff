"""Reads a CSV file into a table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Misfit
from transformations.messages.message import Message
from transformations.options.formats import CsvParams
from transformations.options.reading import RowReading
from transformations.readers.csv.body import read_body
from transformations.readers.csv.doubts import ask_if_one_column
from transformations.readers.csv.escapes import ask_if_escaped
from transformations.readers.csv.fixed_width import ask_if_fixed, check_cut_suits, cut_head, settle_crossing
from transformations.readers.csv.layout import Head, Layout, separator_name
from transformations.readers.csv.records import NO_SEPARATOR, Dialect
from transformations.readers.encoding import Decoded, decode, pieces
from transformations.readers.file import unsupported
from transformations.readers.first_row import (
    Start,
    check_headless,
    expects_no_header,
    names_columns,
    settle_start,
    trust_header,
)
from transformations.readers.garbled import is_garbled, repaired, settle_text
from transformations.readers.header import Spellings, note_titles
from transformations.readers.odd_rows import settle_odd_rows
from transformations.table.spool import file_bytes, joined_bytes
from transformations.table.table import Table

DOS_END = b"\x1a"  # old programs end a text file with it


class CsvFile:
    """Keeps the decoded text and its first rows, so that trying many formats costs little."""

    def __init__(self, file: InputFile, sheet: str = "") -> None:
        self.file, self.sheet = file, sheet
        self.decoded: dict[str | None, Decoded] = {}
        self.heads: dict[tuple[object, ...], Head] = {}

    def text(self, encoding: str | None) -> Decoded:
        if encoding not in self.decoded:
            # UTF-8 wins over whatever is configured, so one such reading serves all formats.
            utf8 = next((known for known in self.decoded.values() if known.encoding == "utf-8"), None)
            text = utf8 or decode(file_bytes(self.file.path), encoding)
            start = text.view[:4096]
            if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > max(len(start) // 20, 2):
                raise Misfit(unsupported(Message("file_is.binary")).message)
            self.decoded[encoding] = text
        return self.decoded[encoding]

    def head(self, encoding: str | None, skip_rows: int | None, quote: str = '"', escape: str | None = None) -> Head:
        text = self.text(encoding)
        key = (text.encoding, skip_rows, quote, escape)
        if key not in self.heads:
            data = text.view[:-1] if bytes(text.view[-1:]) == DOS_END else text.view
            self.heads[key] = Head(data, skip_rows, Dialect(NO_SEPARATOR, quote, escape))
        return self.heads[key]

    def cut(self, encoding: str | None, skip_rows: int | None, starts: Sequence[int], limits: Limits) -> Head:
        """For fixed-width text."""
        whole = self.head(encoding, None)
        if (key := (self.text(encoding).encoding, skip_rows, *starts)) not in self.heads:
            self.heads[key] = cut_head(whole.data, starts, skip_rows, limits)
        return self.heads[key]

    def check_fit(self, head: Head, params: CsvParams, wanted: Sequence[Spellings]) -> None:
        """Raises Misfit if the file lacks the wanted columns, or has a header where the format expects none."""
        # Any text can be cut, so a format that names no column must know its files by their lines.
        if params.column_starts and not names_columns(wanted):
            check_cut_suits(self.head(params.encoding, None), params.column_starts)
        self._layout(
            _with_repaired_top(head) if params.garbled_text == "repair" else head, params.separator, wanted, params
        )

    def _layout(self, head: Head, separator: str | None, wanted: Sequence[Spellings], reading: RowReading) -> Layout:
        is_headless = expects_no_header(reading, wanted)
        layout = head.best_layout(separator, [] if is_headless else wanted, pass_remarks=reading.second_table != "keep")
        if is_headless:
            check_headless(layout.head[len(layout.titles) :], wanted, Message("subject.file"))
        return layout

    def read(self, head: Head, params: CsvParams, wanted: Sequence[Spellings], context: Context) -> Table:
        reading, text = context.reading(self.sheet), self.text(params.encoding)
        separator = None if params.column_starts else params.separator
        if params.column_starts is None and not wanted and not separator:
            ask_if_fixed(head, context)
        if reading.garbled_text == "repair":
            head = _with_repaired_top(head)
        layout = self._layout(head, separator, wanted, reading)
        if reading.has_header is None and not head.pass_titles:
            trust_header(self.sheet, context)
        elif reading.has_header is None and not wanted:
            ask_if_one_column(layout, context)
        start = settle_start(layout.head, len(layout.titles), wanted, self.sheet, context)
        layout = _from_start(head, layout, start)
        if separator not in (None, layout.dialect.separator):
            used, configured = separator_name(layout.dialect.separator), separator_name(str(separator))
            context.report.tell(Message("separator_differs", used=used, configured=configured))
        note_titles(self.sheet, layout.titles, context)
        dialect = replace(layout.dialect, trusts_quotes=reading.quoted_lines == "join")
        unread = len(context.unread)
        table = read_body(head.data, replace(layout, dialect=dialect), self.sheet, context)
        if layout.dialect.separator == ",":
            context.comma_separated.add(self.sheet)
        if params.escapechar is None and len(context.unread) > unread:
            ask_if_escaped(head.data, layout, context.unread[unread:], context)
        table = settle_odd_rows(table, self.sheet, context)
        if params.column_starts:
            table = settle_crossing(table, text.view, params.column_starts, self.sheet, context)
        return settle_text(table, text, self.sheet, context)


def _with_repaired_top(head: Head) -> Head:
    """A format names the columns as they read once repaired, so the header is repaired before it is sought."""
    end = head.records(NO_SEPARATOR)[-1].end
    top = str(head.data[:end], "utf-8")
    if not is_garbled(top):
        return head
    data = joined_bytes(chain([repaired(top).encode()], pieces(head.data[end:])), len(head.data))
    mended = Head(data, head.skip_rows, head.dialect)
    mended.declared = head.declared
    return mended


def _from_start(head: Head, layout: Layout, start: Start) -> Layout:
    """The layout's header ends where the data starts."""
    rows = layout.head
    if start == Start(len(layout.titles)):
        return layout
    if start.first_row is None:
        header = head.record_before(rows[start.titles].number + 1, layout.dialect)
    else:
        names = layout.header.fields
        if start.header is None:
            names = [""] * Counter(len(row.cells) for row in rows[start.titles :]).most_common(1)[0][0]
        header = head.record_before(rows[start.titles].number, layout.dialect)._replace(fields=names, broken=False)
    return replace(layout, titles=rows[: start.titles], header=header)
