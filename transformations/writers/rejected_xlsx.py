"""The workbook of rejected rows, which can go straight back to the supplier."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import partial
from typing import IO, Any

import pyarrow as pa

from transformations.messages.message import Message
from transformations.names import column_letters, distinct
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.reasons import Reasons
from transformations.table.rejects import LEADING_COLUMNS, ROW_ID, as_text_table
from transformations.table.table import Table
from transformations.writers.xlsx import check_fits_a_sheet, write_xlsx

TITLE = Message("rejected_workbook")
HEADINGS = {
    "_sheet": Message("rejected_workbook.sheet"),
    "_row": Message("rejected_workbook.row"),
    "_reason": Message("rejected_workbook.reason"),
}
WIDTHS = {"_sheet": 16, "_row": 8, "_reason": 70}
MOST_COLOURED_CELLS = 100_000  # the library that colours single cells is many times slower than the other
# What XML cannot hold is spelt _x0001_ in a workbook, so text that already looks like that is spelt out too.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_rejected_workbook(
    rejected: pa.Table, faults: pa.Table, target: IO[bytes], *, translated: bool = False
) -> None:
    table = as_text_table(rejected)
    table = Reasons(faults).put_into(table) if translated else table
    columns = {name: c for name, c in table.columns.items() if name != "_sheet" or arrays.filled(c.text).any()}
    table = table.with_columns(columns)
    if len(table) * len(columns) <= MOST_COLOURED_CELLS:
        check_fits_a_sheet(table)
        _write_coloured(table, faults, target)
        return
    columns["_row"] = columns["_row"].with_numbers(columns["_row"].text)
    headed: dict[str, Column] = {}
    for name, column in columns.items():
        headed[distinct(_heading(name), headed)] = column
    write_xlsx(table.with_columns(headed), TITLE.translated(), target)


def _heading(name: str) -> str:
    return HEADINGS[name].translated() if name in HEADINGS else name


def escaped(text: str) -> str:
    return NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def text_cell(sheet: Any, text: str, style: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    made = WriteOnlyCell(sheet, escaped(text) or None)
    made.data_type, made.style = "s", style  # the library would take =A1 for a formula, and #N/A for an error
    return made


def _write_coloured(table: Table, faults: pa.Table, target: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill

    faulty: dict[int, set[str]] = defaultdict(set)
    for row_id, cells in zip(faults[ROW_ID].to_pylist(), faults["cells"].to_pylist(), strict=True):
        faulty[row_id].update(f"{cell} (2)" if cell in LEADING_COLUMNS else cell for cell in cells)
    book, plain = Workbook(write_only=True), Font("Calibri", 11)
    for style in (
        NamedStyle("Names", Font("Calibri", 11, bold=True)),
        NamedStyle("Supplied", plain, number_format="@"),
        NamedStyle("Faulty", Font("Calibri", 11, color="9C0006"), PatternFill("solid", "FFC7CE"), number_format="@"),
        NamedStyle("Reason", plain, alignment=Alignment(wrap_text=True, vertical="top")),
    ):
        book.add_named_style(style)
    sheet = book.create_sheet(TITLE.translated())
    sheet.freeze_panes = "A2"
    for position, name in enumerate(table.columns):
        sheet.column_dimensions[column_letters(position)].width = WIDTHS.get(name, min(max(len(name) + 2, 16), 40))

    cell = partial(text_cell, sheet)
    sheet.append([cell(_heading(name), "Names") for name in table.columns])
    rows = zip(table.ids.tolist(), *(column.text.to_pylist() for column in table.columns.values()), strict=True)
    for row_id, *values in rows:
        styles = {"_reason": "Reason", **dict.fromkeys(faulty.get(row_id, ()), "Faulty")}
        named = zip(table.columns, values, strict=True)
        sheet.append(
            [int(text) if name == "_row" else cell(text, styles.get(name, "Supplied")) for name, text in named]
        )
    book.save(target)
