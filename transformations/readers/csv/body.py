"""Reads the rows below a CSV file's header, and rejects those whose cells cannot be trusted."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import distinct
from transformations.readers.csv.blocks import BLOCK_BYTES, Block, count_records, read_blocks
from transformations.readers.csv.doubts import settle_incomplete_rows, settle_quoted_lines
from transformations.readers.csv.layout import TEXT_FORMULA, Layout
from transformations.readers.encoding import Bytes
from transformations.readers.header import HeadRow, column_names, name_columns
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.spool import spooled_marks
from transformations.table.table import Table

BROKEN_QUOTE = Message("broken_quote")


def read_body(data: Bytes, layout: Layout, sheet: str, context: Context) -> Table:
    header, width = layout.header, len(layout.header.fields)
    if header.broken:
        raise Refusal(Message("broken_quote.header", line=header.line, reason=BROKEN_QUOTE))
    context.limits.check_table(Message("subject.whole_file"), 0, width)
    first_lines = bytes(data[header.end : header.end + BLOCK_BYTES]).count(b"\n")
    if 2 * first_lines * width * max(len(data) // BLOCK_BYTES, 1) > context.limits.cells:
        context.limits.check_table(
            Message("subject.whole_file"), count_records(data, header.end, layout.dialect.quote), width
        )
    blocks: list[Block] = []
    spans: list[tuple[int, int, list[str]]] = []
    line, rows = header.next_line, 0
    for block in read_blocks(data, header.end, layout.dialect, width):
        blocks.append(replace(block, lines=block.lines + line, lengths=block.lengths.astype(np.int32)))
        spans += [(line + first, line + last, fields) for first, last, fields in block.quoted_lines]
        line, rows = line + block.line_count, rows + len(block.lines)
        context.limits.check_table(Message("subject.file_so_far", line=line), rows, width)
        context.advance(block.end / len(data))

    columns = [arrays.concat([block.columns[position] for block in blocks]) for position in range(width)]
    extra = arrays.concat([block.extra for block in blocks])
    lengths = np.concatenate([np.empty(0, np.int32), *(block.lengths for block in blocks)])
    lines = spooled_marks(np.concatenate([np.empty(0, np.int64), *(block.lines for block in blocks)]))
    broken = np.concatenate([np.empty(0, bool), *(block.broken for block in blocks)])
    has_formulas = any(block.has_formulas for block in blocks)
    blocks.clear()

    overflowing = arrays.filled(extra)
    overflowing[overflowing.copy()] = arrays.found(
        arrays.kept(extra, overflowing), rf"[^\s\x{{{ord(layout.dialect.separator):x}}}]"
    )
    present = overflowing | ~arrays.blank_rows(columns, rows)
    named = HeadRow(header.line, header.fields).extent or width
    is_open_ended = bytes(data[-1:]) not in (b"\n", b"\r")
    short = present & ~broken & (lengths < named)
    cut_off = short & is_open_ended
    cut_off[:-1] = False
    too_long = present & ~broken & (overflowing | _unusually_long(lengths, present, columns[named - 1], width))
    unreadable = broken | cut_off | too_long

    if unreadable.any():
        supplied = dict(zip(column_names(header.fields), columns, strict=True))
        if overflowing.any():
            supplied[distinct("Further cells", supplied)] = extra
        raw = Table.from_sheet(sheet, {name: Column(text) for name, text in supplied.items()}, lines)
        context.reject_unreadable(raw, Fault.of(broken, BROKEN_QUOTE))
        context.reject_unreadable(raw, Fault.of(cut_off, Message("cut_off")))
        context.reject_unreadable(raw, _too_long(too_long, lengths, width))

    good = present & ~unreadable
    if has_formulas:
        columns = [_without_formulas(text) for text in columns]
    kept = threads.in_threads(
        lambda text: Column(arrays.kept(text, good)), columns, worthwhile=rows > arrays.SLICE_ROWS
    )
    names = [re.sub(TEXT_FORMULA, r"\1", name) for name in header.fields]
    table = name_columns(sheet, names, kept, lines if good.all() else lines[good])
    if spans and context.reading(sheet).quoted_lines is None:
        table = settle_quoted_lines(table, spans, context)
    is_open_ended &= bool(good[-1:].any())
    return settle_incomplete_rows(table, lengths[good][table.ids], named, is_open_ended, sheet, context)


def _without_formulas(text: Text) -> Text:
    rows = arrays.as_mask(pc.starts_with(text, '="'))
    return arrays.patched(text, rows, lambda values: pc.replace_substring_regex(values, TEXT_FORMULA, r"\1"))


def _unusually_long(lengths: Index, present: Mask, last_named: Text, width: int) -> Mask:
    """An empty extra cell is harmless if most rows have it, or if nothing can have shifted into the last column."""
    longer = lengths > width
    if not longer.any() or not present.any():
        return longer
    usual = np.sort(lengths[present])[(present.sum() - 1) // 2]
    return longer & (lengths > usual) & ~arrays.blank(last_named)


def _too_long(rows: Mask, lengths: Index, width: int) -> Fault:
    message = Message("row_too_long", cells=Message("row_too_long.more"), width=width)
    return Fault.of(rows, message, cells=arrays.as_text(lengths[rows]))
