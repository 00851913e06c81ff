"""Parses the body of a CSV file in blocks: by Arrow where a block is provably regular, else record by record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from transformations.readers.csv.records import LINE, Dialect, Record, read_records
from transformations.readers.encoding import Bytes
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Mask, Text
from transformations.table.spool import offsets_of, spooled

BLOCK_BYTES = 6_000_000


@dataclass(frozen=True)
class Block:
    columns: list[Text]  # as many as the header has
    extra: Text  # the fields beyond those, joined
    lengths: Index  # the number of fields in each record
    broken: Mask
    lines: Index  # counted from the block's first line, which is 0
    line_count: int
    end: int
    has_formulas: bool  # it may have cells such as ="007"
    quoted_lines: Sequence[tuple[int, int, list[str]]] = ()  # first line, last line and fields of doubtful records


def read_blocks(data: Bytes, start: int, dialect: Dialect, width: int) -> Iterator[Block]:
    # Each block costs something for each column, so wide tables get larger blocks.
    size = max(BLOCK_BYTES, width * BLOCK_BYTES // 200)

    def spans() -> Iterator[tuple[int, int]]:
        end = start
        while end < len(data):
            first, end = end, _likely_record_end(data, end, size, dialect)
            yield first, end

    def parsed(span: tuple[int, int]) -> tuple[int, int, Block | None]:
        block = _by_arrow(memoryview(data)[slice(*span)], span[1], dialect, width)
        return *span, block and _spooled(block)

    position = start
    for first, end, block in (threads.ahead if len(data) > size else map)(parsed, spans()):
        if position < end:
            # A block is only valid if the one before it ended where it starts.
            chosen = block if first == position else None
            chosen = chosen or _spooled(_by_record(data, position, end, dialect, width))
            position = chosen.end
            yield chosen


def _spooled(block: Block) -> Block:
    return replace(block, columns=[spooled(column) for column in block.columns], extra=spooled(block.extra))


def count_records(data: Bytes, start: int, quote: str) -> int:
    """The line ends outside quotes: a count that is far quicker than parsing, for refusing a huge file at once."""

    def both_ways(first: int) -> tuple[int, int, int]:
        text = np.frombuffer(data, np.uint8, min(BLOCK_BYTES, len(data) - first), first)
        quotes, ends = (np.flatnonzero(text == mark) for mark in (quote.encode()[0], ord("\n")))
        odd = int((np.searchsorted(quotes, ends) % 2).sum())
        return len(ends) - odd, odd, len(quotes)

    records = quotes = 0
    for if_outside, if_inside, more in threads.ahead(both_ways, range(start, len(data), BLOCK_BYTES)):
        records, quotes = records + (if_inside if quotes % 2 else if_outside), quotes + more
    return records


def _line_end(data: Bytes, position: int) -> int:
    found = LINE.match(data, min(position, len(data)))
    return found.end() if found else len(data)


def _likely_record_end(data: Bytes, start: int, size: int, dialect: Dialect) -> int:
    quote = dialect.quote.encode()
    end = first_end = _line_end(data, start + size)
    quotes = _count(data[start:end], dialect.quote)
    for _ in range(200):
        if quotes % 2 == 0:
            return end
        previous, end = end, _line_end(data, end)
        quotes += bytes(data[previous:end]).count(quote)
    return first_end


def _count(text: Bytes, mark: str) -> int:
    if not arrays.may_hold(memoryview(text), mark):
        return 0
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == mark.encode()[0]))


def _has_formulas(text: memoryview) -> bool:
    return all(arrays.may_hold(text, mark) for mark in '="') and b'="' in bytes(text)


def _by_arrow(text: memoryview, end: int, dialect: Dialect, width: int) -> Block | None:
    if not (dialect.separator + dialect.quote).isascii() or text[:3] == "\ufeff".encode():
        return None
    if dialect.escape and arrays.may_hold(text, dialect.escape):
        return None
    buffer, quoted = pa.py_buffer(text), arrays.may_hold(text, dialect.quote)
    if quoted and (dialect.spaced or not _regularly_quoted(buffer, dialect)):
        return None
    first = len(next(read_records(text, dialect, 0, 0)).fields) or width
    try:
        parsed = _parse_ragged(buffer, dialect, quoted, first, most=2 * width + 100)
    except pa.ArrowInvalid:
        return None
    if parsed is None:
        return None
    columns, lengths = parsed
    length = len(columns)
    rows = len(columns[0])
    heights = np.ones(rows, np.int64)
    if quoted and (spanning := list(filter(_has_line_ends, columns))):
        heights += _occurrences(spanning, "\n") + _occurrences(spanning, "\r") - _occurrences(spanning, "\r\n")
        if _may_swallow_rows(spanning, heights, lengths, width, dialect.separator):
            return None
    if dialect.spaced:
        columns = [pc.ascii_ltrim(column, " ") for column in columns]
    empty = arrays.repeated("", rows)
    extra = columns[width] if length > width else empty
    for position in range(width + 1, length):
        longer = arrays.joined(extra, columns[position], separator=dialect.separator)
        extra = pc.if_else(pa.array(lengths > position), longer, extra)
    columns = [*columns[:width], *[empty] * (width - length)]
    lines = np.cumsum(heights) - heights
    return Block(columns, extra, lengths, np.zeros(rows, bool), lines, int(heights.sum()), end, _has_formulas(text))


def _parse_ragged(
    buffer: pa.Buffer, dialect: Dialect, quoted: bool, length: int, most: int
) -> tuple[list[Text], Index] | None:
    """The columns, and each record's number of fields. Records of another `length` are padded and parsed again."""
    others: list[arrow_csv.InvalidRow] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    if length > most:
        return None
    columns = _parse(buffer, dialect, quoted, length, set_aside)
    lengths = np.full(len(columns[0]) + len(others), length)
    if not others:
        return columns, lengths
    _, counts, numbers, texts = zip(*others, strict=True)
    if (widest := max(length, *counts)) > most:
        return None
    # The leading line end keeps a first cell's U+FEFF from being taken for a byte-order mark.
    padded = "".join(
        f"\n{text}{dialect.separator * (widest - count)}" for text, count in zip(texts, counts, strict=True)
    )
    later = [column.slice(1) for column in _parse(pa.py_buffer(padded.encode()), dialect, quoted, widest)]
    columns += [arrays.repeated("", len(columns[0]))] * (widest - length)
    positions = np.array(numbers) - 1
    lengths[positions] = counts
    order = np.argsort(np.append(np.flatnonzero(lengths == length), positions))
    return [arrays.taken(arrays.concat(pair), order) for pair in zip(columns, later, strict=True)], lengths


def _parse(buffer: pa.Buffer, dialect: Dialect, quoted: bool, length: int, on_other_length: Any = None) -> list[Text]:
    names = [str(position) for position in range(length)]
    table = arrow_csv.read_csv(
        pa.BufferReader(buffer),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=buffer.size + 1),
        arrow_csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=quoted and dialect.quote,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=on_other_length,
        ),
        arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    return list(table.columns)


def _regularly_quoted(buffer: pa.Buffer, dialect: Dialect) -> bool:
    """Arrow's parser accepts broken quoting without a word, so one pass proves that there is none."""
    s, q = (rf"\x{ord(mark):02x}" for mark in (dialect.separator, dialect.quote))
    field = rf"(?:{q}(?:[^{q}]|{q}{q})*{q}|[^{q}{s}\r\n][^{s}\r\n]*|)"
    return bool(arrays.found(arrays.as_one_value(buffer), rf"\A{field}(?:[{s}\r\n]{field})*\z")[0])


def _has_line_ends(column: Text) -> bool:
    return arrays.may_hold(column, "\n\r")


def _occurrences(columns: list[Text], mark: str) -> Index:
    """`mark` is one or two ASCII characters. Arrow's own count takes five times as long."""
    counts = np.zeros(len(columns[0]), np.int64)
    for column in map(arrays.whole, columns):
        data, offsets = arrays.raw_array(column), offsets_of(column)
        places, ends = np.flatnonzero(data == ord(mark[0])), offsets[1:] - offsets[0]
        rows = ends.searchsorted(places, "right")
        if mark[1:]:
            rows = rows[(places + 1 < ends[rows]) & (data.take(places + 1, mode="clip") == ord(mark[1]))]
        counts += np.bincount(rows, minlength=len(counts))
    return counts


def _may_swallow_rows(spanning: list[Text], heights: Index, lengths: Index, width: int, separator: str) -> bool:
    """True for at least the records that `swallows_rows` gives up."""
    enough = _occurrences(spanning, separator) >= max(width - 1, 2)
    prose = _occurrences(spanning, separator + " ") > 0
    return bool(((heights > 1) & ((lengths != width) | (enough & ~prose))).any())


def _by_record(data: Bytes, start: int, end: int, dialect: Dialect, width: int) -> Block:
    records: list[Record] = []
    for record in read_records(data, dialect, start, 0, width):
        records.append(record)
        if record.end >= end:
            break
    lines, fields, broken, *_ = zip(*records, strict=True)
    cells = [arrays.texts(column) for column in zip_longest(*(row[:width] for row in fields), fillvalue="")]
    return Block(
        [*cells, *[arrays.repeated("", len(records))] * (width - len(cells))],
        arrays.texts([dialect.separator.join(row[width:]) for row in fields]),
        np.fromiter(map(len, fields), np.int64),
        np.array(broken, bool),
        np.array(lines, np.int64),
        records[-1].next_line,
        records[-1].end,
        _has_formulas(memoryview(data)[start : records[-1].end]),
        [(record.line, *record.as_one_cell) for record in records if record.as_one_cell],
    )
