"""Parses the body of a CSV file in blocks: by Arrow where a block is provably regular, else record by record."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from transformations import arrays
from transformations.arrays import Index, Mask, Text
from transformations.readers.csv_records import LINE, Dialect, Record, read_records

BLOCK_BYTES = 2_000_000
BLOCKS_AT_ONCE = 16


@dataclass(frozen=True)
class Block:
    columns: list[Text]  # as many as the header has
    extra: Text  # the fields beyond those, joined
    lengths: Index  # the number of fields in each record
    broken: Mask
    lines: Index  # counted from the block's first line, which is 0
    line_count: int
    end: int


def read_blocks(data: bytes, start: int, dialect: Dialect, width: int) -> Iterator[Block]:
    # Each block costs something for each column, so wide tables get larger blocks.
    size = max(BLOCK_BYTES, width * BLOCK_BYTES // 100)
    position = start
    while position < len(data):
        bounds = [position]
        while bounds[-1] < len(data) and len(bounds) <= BLOCKS_AT_ONCE:
            bounds.append(_likely_record_end(data, bounds[-1], size, dialect))
        spans = list(pairwise(bounds))
        regular = arrays.in_threads(lambda span: _by_arrow(data, *span, dialect, width), spans)
        for (first, end), block in zip(spans, regular, strict=True):
            if position < end:
                # A block is only valid if the one before it ended where it starts.
                chosen = block if block and first == position else _by_record(data, position, end, dialect, width)
                position = chosen.end
                yield chosen


def _line_end(data: bytes, position: int) -> int:
    found = LINE.match(data, min(position, len(data)))
    return found.end() if found else len(data)


def _likely_record_end(data: bytes, start: int, size: int, dialect: Dialect) -> int:
    quote = dialect.quote.encode()
    end = first_end = _line_end(data, start + size)
    quotes = _count(data, quote, start, end)
    for _ in range(200):
        if quotes % 2 == 0:
            return end
        previous, end = end, _line_end(data, end)
        quotes += data.count(quote, previous, end)
    return first_end


def _count(data: bytes, mark: bytes, start: int, end: int) -> int:
    if data.find(mark, start, end) < 0:
        return 0
    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end - start, start) == mark[0]))


def _by_arrow(data: bytes, start: int, end: int, dialect: Dialect, width: int) -> Block | None:
    if not (dialect.separator + dialect.quote).isascii() or data.startswith("\ufeff".encode(), start):
        return None
    if dialect.escape and data.find(dialect.escape.encode(), start, end) >= 0:
        return None
    buffer = pa.py_buffer(data).slice(start, end - start)
    quoted = data.find(dialect.quote.encode(), start, end) >= 0
    if quoted and (dialect.spaced or not _regularly_quoted(buffer, dialect)):
        return None
    length = len(next(read_records(data, dialect, start, 0)).fields) or width
    if length > 2 * width + 100:
        return None
    names = [str(position) for position in range(length)]
    try:
        columns = arrow_csv.read_csv(
            pa.BufferReader(buffer),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=end - start + 1),
            arrow_csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid:
        return None
    rows = len(columns[0])
    heights = np.ones(rows, np.int64)
    if quoted and _line_count(data, start, end) != rows:
        spanning = [column for column in columns if any(mark in arrays.raw_bytes(column) for mark in (b"\n", b"\r"))]
        heights += _occurrences(spanning, "\n") + _occurrences(spanning, "\r") - _occurrences(spanning, "\r\n")
        if _may_swallow_rows(spanning, heights, length, width, dialect.separator):
            return None
    if dialect.spaced:
        columns = [pc.ascii_ltrim(column, " ") for column in columns]
    empty = arrays.repeated("", rows)
    extra = arrays.joined(*columns[width:], separator=dialect.separator) if length > width else empty
    columns = [*columns[:width], *[empty] * (width - length)]
    lines = np.cumsum(heights) - heights
    return Block(columns, extra, np.full(rows, length), np.zeros(rows, bool), lines, int(heights.sum()), end)


def _regularly_quoted(buffer: pa.Buffer, dialect: Dialect) -> bool:
    """Arrow's parser accepts broken quoting without a word, so one pass proves that there is none."""
    s, q = (rf"\x{ord(mark):02x}" for mark in (dialect.separator, dialect.quote))
    field = rf"(?:{q}(?:[^{q}]|{q}{q})*{q}|[^{q}{s}\r\n][^{s}\r\n]*|)"
    text = pa.Array.from_buffers(pa.binary(), 1, [None, pa.py_buffer(np.array([0, buffer.size], np.int32)), buffer])
    return bool(arrays.found(text, rf"\A{field}(?:[{s}\r\n]{field})*\z")[0])


def _line_count(data: bytes, start: int, end: int) -> int:
    returns = _count(data, b"\r", start, end)
    ends = _count(data, b"\n", start, end) + returns - (data.count(b"\r\n", start, end) if returns else 0)
    return ends + (data[end - 1] not in b"\r\n")


def _occurrences(columns: list[Text], mark: str) -> Index:
    counts = [
        arrays.as_index(pc.count_substring(column, mark))
        for column in columns
        if mark.encode() in arrays.raw_bytes(column)
    ]
    return np.sum(counts, axis=0, dtype=np.int64)


def _may_swallow_rows(spanning: list[Text], heights: Index, length: int, width: int, separator: str) -> bool:
    """True for at least the records that `swallows_rows` gives up."""
    enough = _occurrences(spanning, separator) >= max(width - 1, 2)
    return length != width or bool(((heights > 1) & enough & (_occurrences(spanning, separator + " ") == 0)).any())


def _by_record(data: bytes, start: int, end: int, dialect: Dialect, width: int) -> Block:
    records: list[Record] = []
    for record in read_records(data, dialect, start, 0, width):
        records.append(record)
        if record.end >= end:
            break
    lines, fields, broken, _, _ = zip(*records, strict=True)
    cells = [arrays.texts(column) for column in zip_longest(*(row[:width] for row in fields), fillvalue="")]
    return Block(
        [*cells, *[arrays.repeated("", len(records))] * (width - len(cells))],
        arrays.texts([dialect.separator.join(row[width:]) for row in fields]),
        np.fromiter(map(len, fields), np.int64),
        np.array(broken, bool),
        np.array(lines, np.int64),
        records[-1].next_line,
        records[-1].end,
    )
