"""Reads the tables of a web page as Excel does: one below the other, on a single sheet."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree

from transformations.budget import Budget
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.encoding import pieces
from transformations.readers.markup.page_rows import BREAK, PageCell, PageRow, unnested
from transformations.readers.markup.page_text import page_text
from transformations.readers.markup.sheets import Collected, CollectedSheet

SHEET = "Sheet1"
WIDEST_SPAN, HIGHEST_SPAN = 1_000, 65_534  # as in browsers
STRIKING, BREAKING = {"s", "strike", "del"}, {"br", "p", "div", "li"}
STRUCK_CLASS = re.compile(r"\.([\w-]{1,60})\s*\{[^{}]*line-through")
HIDDEN = re.compile(r"(?i)display:\s*none")


@dataclass
class OpenTable:
    holder: PageCell | None  # the cell that it stands in
    row: PageRow | None = None
    cell: PageCell | None = None
    is_new: bool = True


class Page:
    """The parser's target. It gets the end of every element, also where the page leaves that out."""

    def __init__(self, sheet: CollectedSheet) -> None:
        self.sheet, self.tables, self.row = sheet, list[OpenTable](), 0
        self.struck, self.struck_classes, self.within = [False], set[str](), ""
        self.style_sheet: list[str] = []  # the parser may give it in pieces
        self.covered: dict[int, int] = {}  # by column, the first row below a merged cell

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        attributes = attributes if type(attributes) is dict else {}  # the parser's own empty mapping is slow to ask
        style = attributes.get("style", "")
        is_struck = self.struck[-1] or tag in STRIKING or "line-through" in style
        if self.struck_classes and not is_struck:
            is_struck = not self.struck_classes.isdisjoint(attributes.get("class", "").split())
        self.struck.append(is_struck)
        self.within, table = tag, self.tables[-1] if self.tables else None
        if tag == "table":
            self.tables.append(OpenTable(table.cell if table else None))
        elif table and tag == "tr":
            self._end_row(table)
            table.row = PageRow(is_hidden=bool(style and HIDDEN.search(style)))
        elif table and tag in ("td", "th"):
            table.row, table.cell = table.row or PageRow(), PageCell(attributes, [])
            table.row.cells.append(table.cell)
        elif table and table.cell and tag in BREAKING:
            table.cell.texts.append(BREAK)
        elif table and table.cell and tag in ("a", "img"):
            table.cell.link = table.cell.link or attributes.get("href") or attributes.get("src", "")

    def data(self, text: str) -> None:
        if self.within == "style":
            self.style_sheet.append(text)
        elif self.within != "script" and self.tables and (cell := self.tables[-1].cell):
            if self.struck[-1]:
                cell.struck = cell.struck or set()
                cell.struck.add(len(cell.texts))
            cell.texts.append(text)

    def end(self, tag: str) -> None:
        self.struck.pop()
        self.within = ""
        if self.style_sheet:
            self.struck_classes.update(STRUCK_CLASS.findall("".join(self.style_sheet)))
            self.style_sheet = []
        if self.tables and tag in ("tr", "table"):
            self._end_row(self.tables.pop() if tag == "table" else self.tables[-1])
        elif self.tables and tag in BREAKING and (cell := self.tables[-1].cell):
            cell.texts.append(BREAK)

    def close(self) -> None:
        """The parser calls it."""

    def _end_row(self, table: OpenTable) -> None:
        if row := table.row:
            row.starts_table, table.is_new = table.is_new, False
            if table.holder:
                table.holder.nested = table.holder.nested or []
                table.holder.nested += unnested(row)
            else:
                for each in unnested(row):
                    self._place(each)
        table.row = table.cell = None

    def _place(self, row: PageRow) -> None:
        if row.starts_table and self.row:
            self.row, self.covered = self.row + 1, {}
        values, column, marks = {}, 0, self.sheet.scan.marks
        for cell in row.cells:
            while self.covered.get(column, 0) > self.row:
                column += 1
            place, down, across = (self.row, column), 1, 1
            if "rowspan" in cell.attributes or "colspan" in cell.attributes:
                down, across = cell.span("rowspan", HIGHEST_SPAN), cell.span("colspan", WIDEST_SPAN)
                self.sheet.merge(place, down - 1, across - 1)
                self.sheet.budget.limits.check_table(Message("subject.whole_file"), 0, column + across)
            if down > 1:
                self.covered |= dict.fromkeys(range(column, column + across), self.row + down)
            if text := cell.text:
                values[column] = cell.value(text) if cell.attributes else text
            if cell.link:
                marks.links[place] = [cell.link]
            if cell.struck:
                marks.runs[place] = cell.runs
            column += across
        if row.is_hidden:
            marks.hidden_rows.append(range(self.row, self.row + 1))
        self.sheet.add_row(self.row, values)
        self.row += 1


def read_web_page(file: InputFile, budget: Budget) -> Collected:
    text, sheet = page_text(file), CollectedSheet(SHEET, budget)
    parser = etree.HTMLParser(target=Page(sheet), encoding="utf-8", huge_tree=True)
    for piece in pieces(text):
        parser.feed(piece)
    parser.close()
    if not sheet.columns:
        raise Refusal(Message("page_without_table"))
    return Collected([sheet], {})
