"""Reads the tables of a web page as Excel does: one below the other, on a single sheet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite

from lxml import etree

from transformations.budget import Budget
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.cell_kinds import Kind, kind_of
from transformations.readers.excel.marks import Font, Run
from transformations.readers.markup.page_text import page_text
from transformations.readers.markup.sheets import Collected, CollectedSheet

SHEET = "Sheet1"
CHUNK_BYTES = 1_000_000
WIDEST_SPAN, HIGHEST_SPAN = 1_000, 65_534  # as in browsers
STRUCK, STRIKING, BREAKING = Font(struck=True), {"s", "strike", "del"}, {"br", "p", "div", "li"}
STRUCK_CLASS = re.compile(r"\.([\w-]{1,60})\s*\{[^{}]*line-through")
SPACES, HIDDEN = re.compile(r"[ \t\r\n\f]+"), re.compile(r"(?i)display:\s*none")
BREAK = "\0"  # which no parsed text holds
SHOWN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9.,'\s]*|0[.,][0-9]+)(?:E[-+][0-9]+|\s?%)?")


@dataclass
class PageCell:
    attributes: Mapping[str, str]
    runs: list[Run] = field(default_factory=list)
    link: str = ""
    nested: list[PageRow] = field(default_factory=list)

    @property
    def text(self) -> str:
        text = SPACES.sub(" ", "".join([run.text for run in self.runs]))
        if BREAK in text:
            text = "\n".join(filter(None, (line.strip(" ") for line in text.split(BREAK))))
        return text.strip(" ") if text.strip() else ""

    def span(self, name: str, most: int) -> int:
        written = self.attributes.get(name, "").strip()
        return min(max(int(written), 1), most) if written.isdecimal() and len(written) < 9 else 1

    def value(self, text: str) -> str | float:
        """Spreadsheet programs note the whole number beside its rounded text."""
        exact = self.attributes.get("x:num") or self.attributes.get("sdval")
        if exact and SHOWN_NUMBER.fullmatch(text) and kind_of(text) is not Kind.DATE:
            with suppress(ValueError):
                return number if isfinite(number := float(exact)) else text
        return text


@dataclass
class PageRow:
    cells: list[PageCell] = field(default_factory=list)
    is_hidden: bool = False
    starts_table: bool = False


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
        self.covered: dict[int, int] = {}  # by column, the first row below a merged cell

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        style, classes = (attributes.get("style", ""), attributes.get("class", "")) if attributes else ("", "")
        is_struck = tag in STRIKING or "line-through" in style or not self.struck_classes.isdisjoint(classes.split())
        self.struck.append(is_struck or self.struck[-1])
        self.within, table = tag, self.tables[-1] if self.tables else None
        if tag == "table":
            self.tables.append(OpenTable(table.cell if table else None))
        elif table and tag == "tr":
            self._end_row(table)
            table.row = PageRow(is_hidden=bool(style and HIDDEN.search(style)))
        elif table and tag in ("td", "th"):
            table.row, table.cell = table.row or PageRow(), PageCell(attributes)
            table.row.cells.append(table.cell)
        elif table and table.cell and tag in BREAKING:
            table.cell.runs.append(Run(BREAK))
        elif table and table.cell and tag in ("a", "img"):
            table.cell.link = table.cell.link or attributes.get("href") or attributes.get("src", "")

    def data(self, text: str) -> None:
        if self.within == "style":
            self.struck_classes.update(STRUCK_CLASS.findall(text))
        elif self.within != "script" and self.tables and (cell := self.tables[-1].cell):
            cell.runs.append(Run(text, STRUCK if self.struck[-1] else None))

    def end(self, tag: str) -> None:
        self.struck.pop()
        self.within = ""
        if self.tables and tag in ("tr", "table"):
            self._end_row(self.tables.pop() if tag == "table" else self.tables[-1])
        elif self.tables and tag in BREAKING and (cell := self.tables[-1].cell):
            cell.runs.append(Run(BREAK))

    def close(self) -> None:
        """The parser calls it."""

    def _end_row(self, table: OpenTable) -> None:
        if row := table.row:
            row.starts_table, table.is_new = table.is_new, False
            for each in _unnested(row):
                (table.holder.nested.append if table.holder else self._place)(each)
        table.row = table.cell = None

    def _place(self, row: PageRow) -> None:
        if row.starts_table and self.row:
            self.row, self.covered = self.row + 1, {}
        values, column, marks = {}, 0, self.sheet.scan.marks
        for cell in row.cells:
            while self.covered.get(column, 0) > self.row:
                column += 1
            place, down, across = (self.row, column), 1, 1
            if cell.attributes:
                down, across = cell.span("rowspan", HIGHEST_SPAN), cell.span("colspan", WIDEST_SPAN)
                self.sheet.merge(place, down - 1, across - 1)
                self.sheet.budget.limits.check_table(Message("subject.whole_file"), 0, column + across)
            if down > 1:
                self.covered |= dict.fromkeys(range(column, column + across), self.row + down)
            if text := cell.text:
                values[column] = cell.value(text) if cell.attributes else text
            if cell.link:
                marks.links[place] = [cell.link]
            if any(run.font for run in cell.runs):
                marks.runs[place] = [Run(SPACES.sub(" ", run.text).replace(BREAK, "\n"), run.font) for run in cell.runs]
            column += across
        if row.is_hidden:
            marks.hidden_rows.append(range(self.row, self.row + 1))
        self.sheet.add_row(self.row, values)
        self.row += 1


def _unnested(row: PageRow) -> Iterator[PageRow]:
    """A table within an article's row is that cell's text. Elsewhere the outer table only lays out the page."""
    holders = [cell for cell in row.cells if cell.nested]
    if holders and sum(bool(cell.text) for cell in row.cells if not cell.nested) > 1:
        for cell in holders:
            lines = (" ".join(inner.text for inner in each.cells) for each in cell.nested)
            cell.runs += [Run(BREAK + line) for line in lines]
        holders = []
    if not holders or any(cell.text for cell in row.cells):
        yield row
    for cell in holders:
        yield from cell.nested


def read_web_page(file: InputFile, budget: Budget) -> Collected:
    text, sheet = page_text(file), CollectedSheet(SHEET, budget)
    parser = etree.HTMLParser(target=Page(sheet), encoding="utf-8", huge_tree=True)
    for start in range(0, len(text), CHUNK_BYTES):
        parser.feed(text[start : start + CHUNK_BYTES])
    parser.close()
    if not sheet.columns:
        raise Refusal(Message("page_without_table"))
    return Collected([sheet], {})
