"""Writes a table as the files that suppliers send."""

from __future__ import annotations

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
import xlwt
from pyarrow import csv
from rustpy_xlsxwriter import write_worksheets

from benchmarks.catalogue import NUMERIC, join


def write_csv(table: pa.Table, path: Path, *, separator: str = ",", quoted: bool = False, append: bool = False) -> Path:
    options = csv.WriteOptions(include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none")
    with path.open("ab" if append else "wb") as stream:
        stream.write(b"" if append else f"{separator.join(table.column_names)}\n".encode())
        csv.write_csv(table, stream, options)
    return path


def write_json(table: pa.Table, path: Path, *, as_lines: bool = False) -> Path:
    """The table's texts need no escapes."""
    quotes = {name: "" if name in NUMERIC else '"' for name in table.column_names}
    members = (join(f'"{name}": {quote}', table[name], quote) for name, quote in quotes.items())
    records = join("{", pc.binary_join_element_wise(*members, ", "), "}").to_pylist()
    path.write_text("\n".join(records) if as_lines else '{"products": [' + ",\n".join(records) + "]}", "utf-8")
    return path


def write_fixed_width(table: pa.Table, widths: list[int], path: Path) -> Path:
    lines = join(*map(pc.utf8_rpad, table.columns, widths), "\n").to_pylist()
    path.write_text("".join([*map(str.ljust, table.column_names, widths), "\n", *lines]), "utf-8")
    return path


def write_xlsx(sheets: dict[str, pa.Table], path: Path) -> Path:
    """With number cells and shared strings, as a spreadsheet program saves it."""
    typed = [
        (name, pa.table({n: t[n].cast(pa.float64()) if n in NUMERIC else t[n] for n in t.column_names}))
        for name, t in sheets.items()
    ]
    write_worksheets(typed, str(path), dedupe_strings={"general": True})
    return path


def two_sheets(table: pa.Table) -> dict[str, pa.Table]:
    names = table.column_names
    return {"Products": table.select(names[:10]), "Logistics": table.select(["sku", *names[10:]])[::-1]}


def elements(table: pa.Table, *names: str) -> pa.Array:
    return join(*(part for name in names for part in (f"<{name}>", table[name], f"</{name}>")))


def write_xml(
    records: pa.Array, path: Path, tag: str = "item", opening: str = "<catalog>", closing: str = "</catalog>"
) -> Path:
    lines = join(f"<{tag}>", records, f"</{tag}>\n").to_pylist()
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{opening}\n{"".join(lines)}{closing}\n', "utf-8")
    return path


def write_styled_xlsx(table: pa.Table, path: Path) -> Path:
    """With date cells, EANs in a format of zeros, and a bold word in every fifth description."""
    with xlsxwriter.Workbook(str(path), {"default_date_format": "dd.mm.yyyy"}) as book:
        sheet, bold = book.add_worksheet("Products"), book.add_format({"bold": True})
        for position, name in enumerate(table.column_names):
            values = table[name].cast(pa.float64()) if name in NUMERIC else table[name]
            values = pc.strptime(values, "%d.%m.%Y", "s") if name == "valid_from" else values
            zeros = book.add_format({"num_format": "0" * 13}) if name == "ean" else None
            sheet.write_column(0, position, [name, *values.to_pylist()], zeros)
        for row, text in list(enumerate(table["description"].to_pylist(), 1))[::5]:
            sheet.write_rich_string(row, table.column_names.index("description"), bold, text[:6], text[6:])
    return path


def write_xls(table: pa.Table, path: Path) -> Path:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Products")
    for position, name in enumerate(table.column_names):
        values = table[name].cast(pa.float64()) if name in NUMERIC else table[name]
        for row, value in enumerate([name, *values.to_pylist()]):
            sheet.write(row, position, value)
    book.save(str(path))
    return path
