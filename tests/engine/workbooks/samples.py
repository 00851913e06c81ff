"""One workbook with every odd kind of cell, in each kind of file.

LibreOffice made cells.xls and cells.ods from it. Run this module after a change, to make them again.
"""

import io
import re
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import xlsxwriter

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Cell:
    value: object  # a tuple holds runs, each a text and whether it is "strike", "bold" or plain
    format: str = "General"
    struck: bool = False
    link: str = ""
    joined_link: str = ""  # a HYPERLINK formula joins this and the row's first cell
    hides: str = ""  # its "row" or "column"


def sheet(*lines):
    return [[each if isinstance(each, Cell) else Cell(each) for each in line] for line in lines]


FORMATTED = [
    (2, "000", "002"),
    (1234, r"000\-000", "001-234"),
    (42, '"ART-"0000', "ART-0042"),
    (123, "00000_ ", "00123"),
    (8, '"M"0', "M8"),
    (5551234, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-1234"),
    (2125551234, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-1234"),
    (7.5, "000", "7.5"),
    (12.5, "0.0 kg", "12.5"),
    (12, '0" mm"', "12"),
    (1234.5, "#,##0.00 EUR", "1234.5"),
    (1234, r"#\ ##0", "1234"),
    (-5, "yyyy-mm-dd", "-5"),
    (46461, "yyyy-mm-dd", "2027-03-15"),
    (1.5, "[h]:mm:ss", "36:00:00"),
    (0.5, "hh:mm", "12:00:00"),
    ("PT36H", "General", "PT36H"),
]
EUROS, POUNDS = '0.00" €"', "[$£-809]0.00"
SHEETS = {
    "Formats": sheet(["sku", "value"], *([f"A{n}", Cell(*each[:2])] for n, each in enumerate(FORMATTED))),
    "Struck": sheet(
        ["pos", "sku", "price", "note"],
        [1, "A", Cell((("10", "strike"), (" 12", ""))), "x"],
        [Cell(each, struck=True) for each in (2, "B", 2, "x")],
        [3, Cell("C", struck=True), 3, "x"],
        [4, "D", 4, Cell("old", struck=True)],
        [5, "E", 5, Cell((("new", "bold"), (" & dry", "")))],
    ),
    "Hidden": sheet(["sku", Cell("cost", hides="column")], ["A", 1], [Cell("B", hides="row"), 2]),
    "Links": sheet(
        ["sku", "sheet"],
        ["A", Cell("PDF", link="https://example.com/a.pdf")],
        ["B", Cell("PDF", joined_link="https://example.com/")],
        ["C", "https://example.com/c"],
        ["D", "none"],
    ),
    "Mixed": sheet(["sku", "price"], ["A", Cell(1.299, EUROS)], ["B", Cell(10, POUNDS)], ["C", "2.50 $"], ["D", 4]),
    "Germany": sheet(["sku", "price"], ["A", Cell(1.5, EUROS)]),
    "Britain": sheet(["sku", "price"], ["B", Cell(2.5, POUNDS)]),
    "Long": sheet(["sku", "serial"], ["A", 1234567890123450], ["B", 123456789012345]),
}


def xlsx(sheets):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"strings_to_urls": False}) as book:
        fonts = {"strike": book.add_format({"font_strikeout": True}), "bold": book.add_format({"bold": True})}
        for name, lines in sheets.items():
            page = book.add_worksheet(name)
            for row, column, cell in ((r, c, cell) for r, line in enumerate(lines) for c, cell in enumerate(line)):
                style = book.add_format({"num_format": cell.format, "font_strikeout": cell.struck})
                if isinstance(cell.value, tuple):
                    parts = (part for text, font in cell.value for part in (fonts.get(font), text) if part)
                    page.write_rich_string(row, column, *parts)
                elif cell.link:
                    page.write_url(row, column, cell.link, style, cell.value)
                elif cell.joined_link:
                    formula = f'=HYPERLINK("{cell.joined_link}"&A{row + 1},"{cell.value}")'
                    page.write_formula(row, column, formula, style, cell.value)
                else:
                    page.write(row, column, cell.value, style)
                if cell.hides == "row":
                    page.set_row(row, options={"hidden": True})
                elif cell.hides:
                    page.set_column(column, column, options={"hidden": True})
    return content.getvalue()


def strict(content):
    """Strict files have other namespaces, and store dates and durations as ISO 8601 spells them."""
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(target := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            xml = source.read(name).replace(b"<workbook ", b'<workbook conformance="strict" ')
            for part in (b"spreadsheetml/2006/main", b"officeDocument/2006/relationships"):
                new = b"purl.oclc.org/ooxml/" + part.replace(b"2006/", b"")
                xml = xml.replace(b"schemas.openxmlformats.org/" + part, new)
            for number, iso in {b"46461": b"2027-03-15", b"1.5": b"PT36H0M0S"}.items() if "sheet1" in name else ():
                xml = re.sub(b"><v>%b<" % re.escape(number), b' t="d"><v>%b<' % iso, xml)
            copy.writestr(name, xml)
    return target.getvalue()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cells.xlsx").write_bytes(xlsx(SHEETS))
        for kind in ("xls", "ods"):
            office = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless", "--convert-to", kind]
            subprocess.run([*office, "--outdir", HERE, f"{folder}/cells.xlsx"], check=True)
