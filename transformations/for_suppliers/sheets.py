"""What the workbooks for suppliers share. Each has a defined name, by which it is recognized when it comes back."""

from __future__ import annotations

import html
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from transformations.names import column_letters
from transformations.writers.rejected_xlsx import text_cell

TEMPLATE = "SDM_template"
CORRECTIONS = "SDM_corrections"
INDEX_BYTES = 1_000_000
MARK = re.compile(
    rf'definedName [^<>]{{0,200}}?name="({TEMPLATE}|{CORRECTIONS})((?:_[0-9]{{1,18}}){{0,2}})"[^<>]{{0,200}}>([^<]*)'
)
SHEET = re.compile(r'[<:]sheet [^<>]{0,200}?name="([^"]{1,200})"')
DAMAGED = (BadZipFile, KeyError, ValueError, NotImplementedError, RuntimeError, EOFError, zlib.error)


@dataclass(frozen=True)
class Mark:
    kind: str
    numbers: tuple[int, ...]
    sheet: str  # a defined name follows its sheet through renaming and reordering


def mark_of(file: IO[bytes]) -> Mark | None:
    """It reads only the workbook's list of sheets, so it costs the same for a file of any size."""
    try:
        if file.read(2) != b"PK":
            return None
        with ZipFile(file) as archive, archive.open("xl/workbook.xml") as part:
            index = part.read(INDEX_BYTES).decode(errors="replace")
    except DAMAGED:
        return None
    sheets = [html.unescape(name) for name in SHEET.findall(index)]
    if not (found := MARK.search(index)) or not sheets:
        return None
    named = html.unescape(found[3]).rpartition("!")[0].removeprefix("'").removesuffix("'").replace("''", "'")
    return Mark(found[1], tuple(map(int, found[2].split("_")[1:])), named if named in sheets else sheets[0])


def marked_workbook(title: str, kind: str, *numbers: int) -> tuple[Any, Any]:
    """The workbook and its first sheet."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
    from openpyxl.utils import quote_sheetname
    from openpyxl.workbook.defined_name import DefinedName

    book, plain, bold = Workbook(write_only=True), Font("Calibri", 11), Font("Calibri", 11, bold=True)
    for style in (
        NamedStyle("Names", bold, PatternFill("solid", "E7EEF5"), number_format="@"),
        NamedStyle("Required", bold, PatternFill("solid", "FFE699"), number_format="@"),
        NamedStyle("Supplied", plain, number_format="@"),
        NamedStyle("Faulty", Font("Calibri", 11, color="9C0006"), PatternFill("solid", "FFC7CE"), number_format="@"),
        NamedStyle("Words", plain, alignment=Alignment(wrap_text=True, vertical="top")),
    ):
        book.add_named_style(style)
    sheet, name = book.create_sheet(title), "_".join([kind, *map(str, numbers)])
    sheet.freeze_panes = "A2"
    book.defined_names[name] = DefinedName(name, attr_text=f"{quote_sheetname(title)}!$A$1")
    return book, sheet


def set_widths(sheet: Any, widths: Iterable[int]) -> None:
    for position, width in enumerate(widths):
        sheet.column_dimensions[column_letters(position)].width = width


def width_for(name: str) -> int:
    return min(max(len(name) + 4, 16), 40)


def add_notes(book: Any, title: str, lines: Iterable[Sequence[str]], widths: Iterable[int]) -> None:
    sheet = book.create_sheet(title)
    set_widths(sheet, widths)
    for line in lines:
        sheet.append([text_cell(sheet, text, "Words") for text in line])
