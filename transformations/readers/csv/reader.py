"""Reads a CSV file into a table, and rejects the rows whose cells cannot be trusted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.names import distinct
from transformations.readers.csv.blocks import BLOCK_BYTES, Block, count_records, read_blocks
from transformations.readers.csv.layout import Head, Layout, separator_name
from transformations.readers.csv.records import NO_SEPARATOR, Dialect
from transformations.readers.encoding import Decoded, decode
from transformations.readers.file import InputFile, unsupported
from transformations.readers.header import HeadRow, Spellings, column_names, name_columns, note_titles
from transformations.readers.odd_rows import settle_odd_rows
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table

DOS_END = b"\x1a"  # old programs end a text file with it
BROKEN_QUOTE = "A quote opens a cell and is not closed properly. Inside a quoted cell, write a quote twice."
CUT_OFF = "The last row is too short and has no line end, so the file seems to be cut off."
TOO_LONG = "The row has more cells than the header, so its values may have shifted."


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
            self.decoded[encoding] = utf8 or decode(self.file.path.read_bytes(), encoding)
            start = self.decoded[encoding].utf8[:4096]
            if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > max(len(start) // 20, 2):
                raise unsupported("not text, or is UTF-16 without a byte-order mark")
        return self.decoded[encoding]

    def head(self, encoding: str | None, skip_rows: int | None, quote: str = '"', escape: str | None = None) -> Head:
        text = self.text(encoding)
        key = (text.encoding, skip_rows, quote, escape)
        if key not in self.heads:
            self.heads[key] = Head(text.utf8.removesuffix(DOS_END), skip_rows, Dialect(NO_SEPARATOR, quote, escape))
        return self.heads[key]

    def read(
        self, head: Head, encoding: str | None, separator: str | None, wanted: Sequence[Spellings], context: Context
    ) -> Table:
        layout = head.best_layout(separator, wanted)
        if self.text(encoding).unasked:
            context.report.notice(
                "encoding_assumed", "The file is not UTF-8, so it was read as Windows-1252 (Western European)."
            )
        if separator not in (None, layout.dialect.separator):
            used, configured = separator_name(layout.dialect.separator), separator_name(str(separator))
            context.report.notice(
                "separator_differs", f"The file's separator is {used}, not the configured {configured}."
            )
        note_titles(self.sheet, layout.titles, context)
        table = _read_body(head.data, layout, self.sheet, context)
        if layout.dialect.separator == ",":
            context.comma_separated.add(self.sheet)
        return settle_odd_rows(table, self.sheet, context)


def _read_body(data: bytes, layout: Layout, sheet: str, context: Context) -> Table:
    header, width = layout.header, len(layout.header.fields)
    if header.broken:
        raise Refusal(f"The header, on line {header.line}, cannot be read. {BROKEN_QUOTE}")
    context.limits.check_table("The file", 0, width)
    first_lines = data.count(b"\n", header.end, header.end + BLOCK_BYTES)
    if 2 * first_lines * width * max(len(data) // BLOCK_BYTES, 1) > context.limits.cells:
        context.limits.check_table("The file", count_records(data, header.end, layout.dialect.quote), width)
    blocks: list[Block] = []
    line, rows = header.next_line, 0
    for block in read_blocks(data, header.end, layout.dialect, width):
        blocks.append(replace(block, lines=block.lines + line))
        line, rows = line + block.line_count, rows + len(block.lines)
        context.limits.check_table(f"Up to line {line:,}, the file", rows, width)
        context.advance(block.end / len(data))

    columns = [arrays.concat([block.columns[position] for block in blocks]) for position in range(width)]
    extra = arrays.concat([block.extra for block in blocks])
    lengths, lines = (
        np.concatenate([np.empty(0, np.int64), *(getattr(b, part) for b in blocks)]) for part in ("lengths", "lines")
    )
    broken = np.concatenate([np.empty(0, bool), *(block.broken for block in blocks)])

    overflowing = arrays.filled(extra)
    overflowing[overflowing.copy()] = arrays.found(
        arrays.kept(extra, overflowing), rf"[^\s\x{{{ord(layout.dialect.separator):x}}}]"
    )
    present = overflowing | ~arrays.blank_rows(columns, rows)
    named = HeadRow(header.line, header.fields).extent
    short = present & ~broken & (lengths < named)
    cut_off = short & (np.arange(rows) == rows - 1) & (not data.endswith((b"\n", b"\r")))
    too_long = present & ~broken & (overflowing | _unusually_long(lengths, present, columns[named - 1], width))
    unreadable = broken | cut_off | too_long

    if unreadable.any():
        supplied = dict(zip(column_names(header.fields), columns, strict=True))
        if overflowing.any():
            supplied[distinct("Further cells", supplied)] = extra
        raw = Table.from_sheet(sheet, {name: Column(text) for name, text in supplied.items()}, lines)
        context.reject_unreadable(raw, Fault.of_rows(broken, BROKEN_QUOTE))
        context.reject_unreadable(raw, Fault.of_rows(cut_off, CUT_OFF))
        context.reject_unreadable(raw, _too_long(too_long, lengths, width))

    good = present & ~unreadable
    kept = arrays.in_threads(lambda text: Column(arrays.kept(text, good)), columns, worthwhile=rows > arrays.SLICE_ROWS)
    table = name_columns(sheet, header.fields, kept, lines[good])
    context.notice(
        "short_rows", "Rows with fewer cells than the header were filled up with empty cells.", table, short[good]
    )
    return table


def _unusually_long(lengths: Index, present: Mask, last_named: Text, width: int) -> Mask:
    """An empty extra cell is harmless if most rows have it, or if nothing can have shifted into the last column."""
    longer = lengths > width
    if not longer.any() or not present.any():
        return longer
    usual = np.sort(lengths[present])[(present.sum() - 1) // 2]
    return longer & (lengths > usual) & ~arrays.blank(last_named)


def _too_long(rows: Mask, lengths: Index, width: int) -> Fault:
    advice = (
        f" cells but the header has {width}, so its values may have shifted. "
        "Put quotes around cells that hold the separator."
    )
    return Fault(rows, TOO_LONG, arrays.joined("The row has ", arrays.as_text(lengths[rows]), advice))
