"""The rows and cells of a web page's tables, with their text as a browser shows it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite

from transformations.readers.cell_kinds import Kind, kind_of
from transformations.readers.excel.marks import Font, Run

STRUCK, SPACES = Font(struck=True), re.compile(r"[ \t\r\n\f]+")
BREAK = "\0"  # which no parsed text holds
SHOWN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9.,'\s]*|0[.,][0-9]+)(?:E[-+][0-9]+|\s?%)?")


@dataclass(slots=True)
class PageCell:
    attributes: Mapping[str, str]
    texts: list[str]
    struck: set[int] | None = None  # places among the texts
    link: str = ""
    nested: list[PageRow] | None = None

    @property
    def runs(self) -> list[Run]:
        texts = (SPACES.sub(" ", text).replace(BREAK, "\n") for text in self.texts)
        return [Run(text, STRUCK if place in (self.struck or ()) else None) for place, text in enumerate(texts)]

    @property
    def text(self) -> str:
        text = "".join(self.texts)
        if "  " in text or not text.isprintable():
            text = SPACES.sub(" ", text)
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


def unnested(row: PageRow) -> Iterator[PageRow]:
    """A table within an article's row is that cell's text. Elsewhere the outer table only lays out the page."""
    holders = [cell for cell in row.cells if cell.nested]
    if holders and sum(bool(cell.text) for cell in row.cells if not cell.nested) > 1:
        for cell in holders:
            lines = (" ".join(inner.text for inner in each.cells) for each in cell.nested or ())
            cell.texts += [BREAK + line for line in lines]
        holders = []
    if not holders or any(cell.text for cell in row.cells):
        yield row
    for cell in holders:
        yield from cell.nested or ()
