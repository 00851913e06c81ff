"""Writes a table as a workbook. No cell is a formula, and codes keep their zeros."""

from __future__ import annotations

from typing import IO, BinaryIO, cast

import pyarrow as pa
import pyarrow.compute as pc

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
BATCH_CELLS = 20_000_000
EXACT_DIGITS = 15  # what a spreadsheet keeps of a number


def check_fits_a_sheet(table: Table) -> None:
    if len(table) >= SHEET_ROWS or len(table.columns) > SHEET_COLUMNS:
        most = {"most_rows": SHEET_ROWS - 1, "most_columns": SHEET_COLUMNS}
        raise Refusal(Message("sheet_too_small", rows=len(table), columns=len(table.columns), **most))
    for name, column in table.columns.items():
        long = arrays.where(lambda text: pc.greater(pc.binary_length(text), CELL_CHARACTERS), column.text)
        # Excel counts in UTF-16 units.
        long[long.copy()] = [
            len(v.encode("utf-16-le")) > 2 * CELL_CHARACTERS for v in arrays.kept(column.text, long).to_pylist()
        ]
        for at in [Message("place.header")] if len(name) > CELL_CHARACTERS else table.places(long, column.text):
            raise Refusal(Message("cell_too_small", most=CELL_CHARACTERS, name=name, where=at))


def write_xlsx(table: Table, sheet_name: str, target: IO[bytes]) -> None:
    from rustpy_xlsxwriter import Format, write_worksheet

    check_fits_a_sheet(table)
    numbers = {name: column.text for name, column in table.columns.items() if _all_numbers(column)}
    formats = {name: Format().set_num_format(_number_format(_or_null(text))) for name, text in numbers.items()}
    schema = pa.schema({name: pa.float64() if name in numbers else pa.string() for name in table.columns})

    def batch(start: int) -> pa.RecordBatch:
        cells = (_or_null(arrays.whole(column.text.slice(start, rows))) for column in table.columns.values())
        return pa.record_batch([text.cast(kind) for text, kind in zip(cells, schema.types, strict=True)], schema=schema)

    rows = min(BATCH_CELLS // max(len(table.columns), 1) + 1, arrays.SLICE_ROWS)
    widths = [
        min(max(len(name), pc.max(pc.utf8_length(c.text.slice(0, 1000))).as_py() or 0, 6) + 2.0, 60.0)
        for name, c in table.columns.items()
    ]
    write_worksheet(
        pa.RecordBatchReader.from_batches(schema, map(batch, range(0, max(len(table), 1), rows))),
        cast(BinaryIO, target),
        sheet_name,
        bold_headers=True,
        freeze_row=1,
        column_formats=formats,
        column_widths=widths,
    )


def _or_null(text: arrays.Text) -> arrays.Text:
    return pc.if_else(pa.array(arrays.filled(text)), text, None)


def _all_numbers(column: Column) -> bool:
    if column.known is None or not column.known.any():
        return False
    digits = pc.binary_length(pc.replace_substring(pc.ascii_ltrim(column.text, "-"), ".", ""))
    return bool((column.known | ~arrays.filled(column.text)).all() and pc.max(digits).as_py() <= EXACT_DIGITS)


def _number_format(numbers: arrays.Text) -> str:
    """Shows 7.50 with its zero, and a long whole number without an exponent."""
    point = pc.find_substring(numbers, ".")
    decimals = pc.if_else(pc.less(point, 0), 0, pc.subtract(pc.subtract(pc.binary_length(numbers), point), 1))
    fewest, most = pc.min(decimals).as_py(), pc.max(decimals).as_py()
    return "General" if fewest != most else "0." + "0" * most if most else "0"
