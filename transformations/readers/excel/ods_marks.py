"""Finds the marks of the cells in an ods sheet, row by row."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import product
from math import nan
from typing import Any

from transformations.readers.excel.cells import duration_text
from transformations.readers.excel.links import address_in
from transformations.readers.excel.marks import Cell, Font, Run
from transformations.readers.excel.ods_styles import OFFICE, TABLE, TEXT, OdsStyles
from transformations.readers.excel.scan import Scan, ranges_in

# What a file must hold for a look at each cell to be worth its time, beside the styles.
SIGNS = r"""visibility=["'][cf]|<text:a |HYPERLINK\(|time-value=|value-type=["']error|table:formula=[^>]*/>"""
LINK = "{http://www.w3.org/1999/xlink}href"
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
ERROR = f"{CALC}value-type"
SHEET_NAME = re.compile(r"(?:'[^']*')+\.|[^\s:.']*\.")
MOST_COLUMNS = 16_384
BLANKS = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}


def repeats_of(element: Any, way: str) -> int:
    return int(element.get(f"{TABLE}number-{way}-repeated", 1))


class OdsMarks:
    def __init__(self, scan: Scan, styles: OdsStyles, wanted: Collection[int]) -> None:
        self.scan, self.marks, self.styles, self.wanted = scan, scan.marks, styles, wanted
        self.column_styles: list[str | None] = []
        self.styled: list[tuple[int, int, int, float]] = []

    def add_columns(self, element: Any) -> None:
        start = len(self.column_styles)
        columns = range(start, min(start + repeats_of(element, "columns"), MOST_COLUMNS))
        self.column_styles += [element.get(f"{TABLE}default-cell-style-name")] * len(columns)
        if element.get(f"{TABLE}visibility", "visible") != "visible":
            self.marks.hidden_columns.append(columns)

    def add_rules(self, element: Any) -> None:
        """The conditional formats of one range."""
        if any(
            (rule.get(f"{CALC}apply-style-name") or rule.get(f"{CALC}style")) in self.styles.striking
            for rule in element
        ):
            self.marks.strike_rules.update(
                ranges_in(SHEET_NAME.sub("", element.get(f"{CALC}target-range-address", "")))
            )

    def add_rows(self, element: Any, rows: range) -> None:
        if element.get(f"{TABLE}visibility", "visible") != "visible":
            self.marks.hidden_rows.append(rows)
        end, usual = 0, element.get(f"{TABLE}default-cell-style-name")
        for cell in element:
            start, end = end, end + repeats_of(cell, "columns")
            if cell.get(f"{OFFICE}value-type"):
                for place in product(rows, range(start, end)):
                    of_column = self.column_styles[place[1]] if place[1] < len(self.column_styles) else None
                    self._add_cell(cell, place, cell.get(f"{TABLE}style-name") or usual or of_column)
            elif cell.get(f"{TABLE}formula") and not len(cell):
                self.scan.unsaved_formulas.append((rows.start, start))

    def _add_cell(self, cell: Any, place: Cell, style_name: str | None) -> None:
        marks, style = self.marks, self.styles.numbers.get(style_name, -1)
        if style in self.wanted:
            self.styled.append((*place, style, float(cell.get(f"{OFFICE}value", nan))))
        if style_name in self.styles.with_strike_rule:
            marks.strike_rules.add((place, place))
        if duration := duration_text(cell.get(f"{OFFICE}time-value", "")):
            marks.texts[place] = duration
        if cell.get(ERROR) == "error":
            marks.errors.append((place, cell.findtext(f"{TEXT}p", "")))
            marks.texts[place] = ""
        if "HYPERLINK(" in (formula := cell.get(f"{TABLE}formula", "")):
            marks.links[place] = address_in(formula)
        if not any(map(len, cell)):
            return
        if (link := cell.find(f"{TEXT}p//{TEXT}a")) is not None and not link.get(LINK, "#").startswith("#"):
            marks.links[place] = [link.get(LINK)]
        if cell.find(f"{TEXT}p//{TEXT}span") is not None:
            struck = style >= 0 and self.styles.styles[style].struck
            lines = ([Run("\n"), *self._runs(line, None, struck)] for line in cell.iterchildren(f"{TEXT}p"))
            marks.runs[place] = [run for line in lines for run in line][1:]

    def _runs(self, element: Any, font: Font | None, struck: bool) -> Iterator[Run]:
        if element.tag == f"{TEXT}span":
            font = self.styles.font("text", element.get(f"{TEXT}style-name"), struck=font.struck if font else struck)
        yield Run(
            BLANKS.get(element.tag, "") * min(int(element.get(f"{TEXT}c", 1)), 32_767) or element.text or "", font
        )
        for child in element:
            yield from self._runs(child, font, struck)
            yield Run(child.tail or "", font)
