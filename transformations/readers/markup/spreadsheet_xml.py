"""Reads the XML spreadsheets of Excel 2003."""

from __future__ import annotations

from datetime import date, datetime
from math import isfinite, nan
from typing import Any

from lxml import etree

from transformations.budget import Budget
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import distinct
from transformations.readers.excel.links import address_in
from transformations.readers.excel.marks import Cell, Font, Run, Style
from transformations.readers.excel.number_formats import number_format
from transformations.readers.markup.sheets import Collected, CollectedSheet
from transformations.readers.xml.stream import CHUNK_BYTES, fed

SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
DATA, STYLE, TYPE = f"{SS}Data", f"{SS}StyleID", f"{SS}Type"
NAMED_FORMATS = {"Euro Currency": '0.00 "€"'}
NO_DAY = date(1899, 12, 31)  # that of a time of day
LAST_ROW, LAST_COLUMN = 2**20, 2**14


def _get(element: Any, name: str) -> Any:
    """Some programs leave out the prefix of attributes."""
    return element.get(SS + name) or element.get(name)


def _data(cell: Any) -> Any:
    """It nearly always comes first, and a search takes five times as long as a look."""
    return first if len(cell) and (first := cell[0]).tag == DATA else cell.find(DATA)


def _count(element: Any, name: str, least: int, most: int) -> int:
    if not least <= (number := int(_get(element, name) or least)) <= most:
        raise ValueError(f"{name}={number}")
    return number


class SpreadsheetXml:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.sheets = budget, list[CollectedSheet]()
        self.formats: dict[str, Style] = {}
        self.styles: dict[int, Style] = {}  # only those that say something about a value
        self.numbers: dict[str, int] = {}
        self._begin_sheet()

    def read(self, file: InputFile) -> Collected:
        handlers = {"Style": self._style, "Column": self._column, "Row": self._row, "Worksheet": self._end_sheet}
        options = {"resolve_entities": "internal", "remove_comments": True, "remove_pis": True}
        parser = etree.XMLPullParser(tag=[SS + tag for tag in handlers], **options)
        for _ in fed(file, parser, self.budget.limits, CHUNK_BYTES):
            for _, element in parser.read_events():
                try:
                    handlers[element.tag.removeprefix(SS)](element)
                except ValueError as error:
                    raise Refusal(Message("xml_malformed", line=element.sourceline, cause=str(error))) from None
                element.clear()
        return Collected(self.sheets, self.styles)

    def _begin_sheet(self) -> None:
        self.sheet = CollectedSheet(f"Sheet{len(self.sheets) + 1}", self.budget)
        self.row, self.column_styles = 0, list[str | None]()

    def _end_sheet(self, element: Any) -> None:
        self.sheet.name = distinct(_get(element, "Name") or self.sheet.name, {each.name for each in self.sheets})
        self.sheet.is_hidden = "Hidden" in element.findtext("{*}WorksheetOptions/{*}Visible", "")
        self.sheets.append(self.sheet)
        if (
            cells := sum((each.scan.lowest[0] + 1) * len(each.columns) for each in self.sheets)
        ) > self.budget.limits.cells:
            raise Refusal(Message("workbook_too_large.cells", cells=cells, limit=self.budget.limits.cells))
        self._begin_sheet()

    def _style(self, element: Any) -> None:
        parent = self.formats.get(_get(element, "Parent"), Style(number_format("General")))
        shown, font = element.find(f"{SS}NumberFormat"), element.find(f"{SS}Font")
        code = None if shown is None else _get(shown, "Format") or "General"
        is_named = code and code.replace(" ", "").isalpha() and code.istitle()  # as Fixed or Short Date
        format = number_format(NAMED_FORMATS.get(code, "General") if is_named else code) if code else parent.format
        style = Style(format, parent.struck if font is None else _get(font, "StrikeThrough") == "1")
        self.formats[_get(element, "ID")] = style
        if style.changes_reading or format.sign:
            self.numbers[_get(element, "ID")] = number = len(self.styles)
            self.styles[number] = style

    def _column(self, element: Any) -> None:
        start = _count(element, "Index", len(self.column_styles) + 1, LAST_COLUMN) - 1
        columns = range(start, start + _count(element, "Span", 0, LAST_COLUMN) + 1)
        self.column_styles += [None] * (start - len(self.column_styles)) + [_get(element, "StyleID")] * len(columns)
        if _get(element, "Hidden") == "1":
            self.sheet.scan.marks.hidden_columns.append(columns)

    def _row(self, element: Any) -> None:
        row = _count(element, "Index", self.row + 1, max(LAST_ROW, self.row + 1)) - 1
        self.row = row + _count(element, "Span", 0, LAST_ROW) + 1
        if _get(element, "Hidden") == "1":
            self.sheet.scan.marks.hidden_rows.append(range(row, self.row))
        values, column, usual = {}, 0, _get(element, "StyleID")
        for cell in element.iterchildren(f"{SS}Cell"):
            across, style, attributes = 0, None, cell.items()
            if len(attributes) == 1 and attributes[0][0] == STYLE:
                style = attributes[0][1]
            elif attributes:
                column, style = _count(cell, "Index", column + 1, LAST_COLUMN) - 1, _get(cell, "StyleID")
                across = _count(cell, "MergeAcross", 0, LAST_COLUMN)
                self.sheet.merge((row, column), _count(cell, "MergeDown", 0, LAST_ROW), across)
                self._note_formula_and_link(cell, (row, column))
            if (data := _data(cell)) is not None and (value := self._value(data, (row, column))) is not None:
                values[column] = value
                style = style or usual or (self.column_styles[column] if column < len(self.column_styles) else None)
                if style in self.numbers:
                    self.sheet.styled.append((row, column, self.numbers[style], value if type(value) is float else nan))
            column += across + 1
        self.sheet.add_row(row, values)

    def _note_formula_and_link(self, cell: Any, place: Cell) -> None:
        scan, formula = self.sheet.scan, _get(cell, "Formula") or ""
        if formula and _data(cell) is None:
            scan.unsaved_formulas.append(place)
        if address := _get(cell, "HRef"):
            scan.marks.links[place] = [address]
        elif "HYPERLINK(" in formula:
            scan.marks.links[place] = address_in(formula)

    def _value(self, data: Any, place: Cell) -> Any:
        kind, text = data.get(TYPE) or data.get("Type"), data.text or ""
        if len(data):
            text, self.sheet.scan.marks.runs[place] = "".join(data.itertext()), _runs(data, None)
        if kind == "String":
            return text or None
        if kind == "Error":
            self.sheet.scan.marks.errors.append((place, text))
            return None
        try:
            # A program that writes all the digits of a long code, or its zeros, has not rounded it as Excel would.
            is_code = text.isdigit() and (len(text) > 15 or (len(text) > 1 and text[0] == "0"))
            if kind == "Number" and not is_code and "_" not in text and isfinite(number := float(text)):
                return number
            if kind == "DateTime":
                moment = datetime.fromisoformat(text)
                return moment.time() if moment.date() == NO_DAY else moment
        except ValueError:  # programs also give these types to mere text
            return text or None
        return text == "1" if kind == "Boolean" and text in ("0", "1") else text or None


def _runs(element: Any, font: Font | None) -> list[Run]:
    tag, own = etree.QName(element).localname, font or Font()
    if tag in ("B", "I", "U", "S"):
        font = Font(
            own.bold or tag == "B", own.italic or tag == "I", own.underlined or tag == "U", own.struck or tag == "S"
        )
    inner = (run for child in element for run in (*_runs(child, font), Run(child.tail or "", font)))
    return [Run(element.text or "", font), *inner]
