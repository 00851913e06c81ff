"""What the workbooks for suppliers share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from transformations.names import column_letters
from transformations.writers.rejected_xlsx import text_cell


def marked_workbook(title: str, mark: str) -> tuple[Any, Any]:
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
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    book.defined_names[mark] = DefinedName(mark, attr_text=f"{quote_sheetname(title)}!$A$1")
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
