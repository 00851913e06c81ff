"""The workbook of rejected rows, which can go straight back to the supplier."""

from __future__ import annotations

from collections import defaultdict
from typing import IO

import pyarrow as pa

from transformations.table import arrays
from transformations.table.rejects import LEADING_COLUMNS, ROW_ID, as_text_table
from transformations.writers.xlsx import check_fits_a_sheet

HEADINGS = {"_sheet": "Sheet", "_row": "Row", "_reason": "What is wrong"}
WIDTHS = {"_sheet": 16, "_row": 8, "_reason": 70}


def write_rejected_workbook(rejected: pa.Table, faults: pa.Table, target: IO[bytes]) -> None:
    # The faster writer of the outputs cannot colour single cells.
    import xlsxwriter

    names = [
        name
        for name in rejected.column_names
        if name != ROW_ID and (name != "_sheet" or arrays.filled(rejected[name]).any())
    ]
    check_fits_a_sheet(as_text_table(rejected))
    faulty: dict[int, set[str]] = defaultdict(set)
    for row_id, cells in zip(faults[ROW_ID].to_pylist(), faults["cells"].to_pylist(), strict=True):
        faulty[row_id].update(f"{cell} (2)" if cell in LEADING_COLUMNS else cell for cell in cells)

    with xlsxwriter.Workbook(target, {"constant_memory": True, "use_zip64": rejected.nbytes > 2**29}) as book:
        sheet = book.add_worksheet("Rejected rows")
        heading = book.add_format({"bold": True, "bottom": 1})
        highlight = book.add_format({"bg_color": "#FFC7CE", "font_color": "#9C0006", "num_format": "@"})
        text, wrapped = book.add_format({"num_format": "@"}), book.add_format({"text_wrap": True, "valign": "top"})
        sheet.freeze_panes(1, 0)
        for position, name in enumerate(names):
            sheet.set_column(position, position, WIDTHS.get(name, min(max(len(name) + 2, 16), 40)))
            sheet.write_string(0, position, HEADINGS.get(name, name), heading)
        number = 0
        for batch in rejected.select([ROW_ID, *names]).to_batches(10_000):
            for row_id, *values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                number += 1
                marked = faulty.get(row_id, ())
                for position, (name, value) in enumerate(zip(names, values, strict=True)):
                    style = highlight if name in marked else wrapped if name == "_reason" else text
                    if name == "_row":
                        sheet.write_number(number, position, value)
                    elif value.startswith("<r>") and value.endswith("</r>"):
                        # The library would take this for its own rich text markup.
                        sheet.write_rich_string(number, position, value[:1], text, value[1:], style)
                    elif value:
                        sheet.write_string(number, position, value, style)
                    elif style is highlight:
                        sheet.write_blank(number, position, None, style)
