"""Opens a workbook with the reader that its content calls for."""

from __future__ import annotations

from transformations.budget import Budget
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.options.file_types import SPREADSHEET_XML, WORKBOOK
from transformations.readers.excel.workbook import Workbook
from transformations.readers.file import starts_with


def open_workbook(file: InputFile, limits: Limits) -> Workbook:
    if starts_with(file, WORKBOOK):
        return Workbook(file, limits)
    from transformations.readers.markup.sheets import MarkupWorkbook
    from transformations.readers.markup.spreadsheet_xml import SpreadsheetXml
    from transformations.readers.markup.web_page import read_web_page

    budget = Budget(limits, [file.path])
    source = SpreadsheetXml(budget).read(file) if starts_with(file, SPREADSHEET_XML) else read_web_page(file, budget)
    return MarkupWorkbook(file, limits, source)
