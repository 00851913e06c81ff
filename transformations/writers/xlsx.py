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
EXACT_DIGITS = 15  # what a spreadsheet keeps of a number


def check_fits_a_sheet(table: Table) -> None:
    if len(table) >= SHEET_ROWS or len(table.columns) > SHEET_COLUMNS:
        most = {"most_rows": SHEET_ROWS - 1, "most_columns": SHEET_COLUMNS}
        raise Refusal(Message("sheet_too_small", rows=len(table), columns=len(table.columns), **most))
    for name, column in table.columns.items():
        long = arrays.as_mask(pc.greater(pc.binary_length(column.text), CELL_CHARACTERS))
        # Excel counts in UTF-16 units.
        long[long.copy()] = [
            len(v.encode("utf-16-le")) > 2 * CELL_CHARACTERS for v in arrays.kept(column.text, long).to_pylist()
        ]
        for at in [Message("place.header")] if len(name) > CELL_CHARACTERS else table.places(long, column.text):
            raise Refusal(Message("cell_too_small", most=CELL_CHARACTERS, name=name, where=at))


def write_xlsx(table: Table, sheet_name: str, target: IO[bytes]) -> None:
    from rustpy_xlsxwriter import Format, write_worksheet

    check_fits_a_sheet(table)
    columns, formats = {}, {}
    for name, column in table.columns.items():
        columns[name] = pc.if_else(pc.equal(column.text, ""), None, column.text)
        if _all_numbers(column):
            formats[name] = Format().set_num_format(_number_format(columns[name]))
            columns[name] = columns[name].cast(pa.float64())
    widths = [
        min(max(len(name), pc.max(pc.utf8_length(c.text.slice(0, 1000))).as_py() or 0, 6) + 2.0, 60.0)
        for name, c in table.columns.items()
    ]
    write_worksheet(
        pa.table(columns),
        cast(BinaryIO, target),
        sheet_name,
        bold_headers=True,
        freeze_row=1,
        column_formats=formats,
        column_widths=widths,
    )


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
