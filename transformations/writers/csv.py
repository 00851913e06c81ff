"""Writes CSV, quoting only where needed, and keeps spreadsheets from running text as formulas."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.report import Report
from transformations.options.outputs import CsvOutput
from transformations.table import arrays, packed, threads
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.sparse import Sparse
from transformations.table.table import Table

# Phone numbers, negative numbers and dash bullets stay exact: they call nothing.
FORMULA = r"(?s)^[\t\r]*(?:=|[-+@].*(?:[A-Za-z_][A-Za-z0-9_.]*\(|\|.*!))"
BATCH_CELLS = 400_000
MANY_COLUMNS = 500  # which make large batches, so that few are held at a time
WIDE_BATCH_BYTES = 24_000_000


def formulas(text: Text) -> Mask:
    return arrays.found(text, FORMULA, needing="=(|")


def note_formulas(table: Table, report: Report) -> None:
    large = len(table) > arrays.SLICE_ROWS
    masks = (threads.ahead if large and not table.is_wide else map)(formulas, (c.text for c in table.columns.values()))
    for (name, column), rows in zip(table.columns.items(), masks, strict=True):
        report.tell(Message("formula_escaped", name=name), int(np.count_nonzero(rows)), table.places(rows, column.text))


def in_batches(table: Table, *, with_empty: bool = False) -> Iterator[Table]:
    """`with_empty` is for a writer that takes more than a byte for an empty cell of a sparse column."""
    size = arrays.rows_in_a_batch([column.text for column in table.columns.values()], BATCH_CELLS)
    if table.is_wide and not with_empty:  # each batch takes time for each column
        size = max(size, len(table) * WIDE_BATCH_BYTES // (table.text_bytes + len(table) * len(table.columns) + 1))
    first = next((column.text for column in table.columns.values()), None)
    spans = arrays.spans(first) if isinstance(first, pa.ChunkedArray) and not table.is_wide else [(0, len(table))]
    for start, end in spans:
        count = max(round((end - start) / size), 1)
        step = -(-(end - start) // count) or 1
        yield from (table.slice(row, min(step, end - row)) for row in range(start, end, step))


def csv_bytes(names: Sequence[str], batches: Iterable[Table], params: CsvOutput) -> Iterator[bytes | memoryview]:
    encoder = codecs.getincrementalencoder(params.encoding)()
    as_is = codecs.lookup(params.encoding).name == "utf-8"
    header = str(_lines([Column(arrays.texts([name])) for name in names], params), "utf-8")
    try:
        yield encoder.encode(header)
    except UnicodeEncodeError as error:
        raise _unwritable(error, Message("place.header"), params) from None
    lead = 2 if len(names) > MANY_COLUMNS else threads.MOST_THREADS
    for batch, lines in threads.ahead(lambda each: (each, _lines(list(each.columns.values()), params)), batches, lead):
        try:
            yield lines if as_is else encoder.encode(str(lines, "utf-8"))
        except UnicodeEncodeError as error:
            raise _unwritable(error, _place_of(error.object[error.start], batch), params) from None


def _unwritable(error: UnicodeEncodeError, where: Message, params: CsvOutput) -> Refusal:
    character = error.object[error.start]
    return Refusal(
        Message(
            "unwritable_character", encoding=params.encoding, character=character, point=ord(character), where=where
        )
    )


def _place_of(character: str, table: Table) -> Message:
    for name, column in table.columns.items():
        for at in table.places(arrays.as_mask(pc.match_substring(column.text, character)), column.text):
            return Message("place.in_column", name=name, place=at)
    return Message("place.separator")


def _lines(columns: list[Column], params: CsvOutput) -> memoryview:
    texts = [_shown(column, params) for column in columns]
    if len(texts) > 1 and params.separator.isascii() and not any(isinstance(text, Sparse) for text in texts):
        with suppress(pa.ArrowInvalid):
            return _without_quotes(texts, params.separator)
    cells = list(packed.merged_runs([_quoted(text, params.separator) for text in texts], params.separator))
    if len(columns) == 1:
        cells = [pc.if_else(pc.equal(cells[0], ""), '""', cells[0])]  # an empty line would be no row
    cells[-1] = arrays.joined(cells[-1], "\n")
    return arrays.raw_view(arrays.joined(*cells, separator=params.separator))


def _without_quotes(texts: list[Text], separator: str) -> memoryview:
    """Arrow's writer is twice as quick as joining, but quotes every text or none. It refuses one that needs quotes."""
    options = arrow_csv.WriteOptions(include_header=False, batch_size=8_192, delimiter=separator, quoting_style="none")
    lines = pa.allocate_buffer(sum(len(arrays.raw_view(text)) + len(text) for text in texts))
    arrow_csv.write_csv(pa.record_batch(texts, [""] * len(texts)), pa.FixedSizeBufferWriter(lines), options)
    return memoryview(lines).cast("B")


def _shown(column: Column, params: CsvOutput) -> Text:
    if isinstance(held := column.text, Sparse):
        known = None if column.known is None else column.known[held.rows]
        return Sparse(held.rows, arrays.whole(_shown(Column(held.values, known), params)), len(held))
    text = arrays.whole(column.text)
    if params.decimal_separator != ".":
        text = arrays.patched(
            text, column.numbers, lambda numbers: pc.replace_substring(numbers, ".", params.decimal_separator)
        )
    if params.escape_formulas:
        text = arrays.patched(text, formulas(text), lambda formula: arrays.joined("'", formula))
    return text


def _quoted(text: Text, separator: str) -> Text:
    if isinstance(text, Sparse):
        return Sparse(text.rows, arrays.whole(_quoted(text.values, separator)), len(text))
    text = arrays.whole(text)
    special = [mark for mark in (separator, '"', "\n", "\r") if arrays.may_hold(text, mark)]
    if not special:
        return text
    needs_quotes = arrays.found(text, "[" + "".join(rf"\x{{{ord(mark):x}}}" for mark in special) + "]")
    if '"' in special:
        text = pc.replace_substring(text, '"', '""')
    marks = pc.if_else(pa.array(needs_quotes), '"', "")
    return arrays.joined(marks, text, marks)
