"""Finds the marks of an xlsx sheet's cells, in one piece of its XML after another."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Collection, Mapping
from math import nan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.readers.excel.cells import duration_text
from transformations.readers.excel.links import address_in
from transformations.readers.excel.marks import Cell, Run
from transformations.readers.excel.scan import Scan, cell_at, column_at, ranges_in
from transformations.readers.excel.xlsx_chunks import Chunk
from transformations.table import arrays

Q = "[\"']"
CORNER = r"(\$?[A-Za-z]{1,3}\$?[0-9]{1,9})"
HIDDEN = rf"\shidden={Q}[1t]"
STRIKE = rf"strike(?:\s*/?>|\s+val={Q}[1t])"
OF_A_NUMBER = r'(?:\s+(?:t="n"|[^t\s>][^\s>]*))*\s*'  # attributes that name no other type
NUMBER = r"-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"


def _misread(chunk: Chunk) -> str:
    return rf"{Q}(?:inlineStr|d){Q}[^>]*>\s*(?:{chunk.formula})?<{chunk.prefix.decode()}v>"


class XlsxMarks:
    def __init__(self, scan: Scan, styles: Collection[int], date_styles: Collection[int]) -> None:
        self.scan, self.marks = scan, scan.marks
        self.styles, self.date_styles = ("|".join(map(str, each)) for each in (styles, date_styles))
        self.shared_links: dict[bytes, tuple[Cell, str]] = {}

    def oddities(self, chunk: Chunk) -> str:
        """A pattern for all that an ordinary sheet lacks."""
        tags = rf"<{chunk.prefix.decode()}(?:hyperlink|mergeCell)\s"
        return "|".join((HIDDEN, tags, r"HYPERLINK\(", STRIKE, _misread(chunk), self._negative_date(chunk)))

    def _negative_date(self, chunk: Chunk) -> str:
        return rf"\ss={Q}(?:{self.date_styles or 'none'}){Q}{chunk.valued}-"

    def take_in(self, chunk: Chunk) -> bool:
        """Says whether the chunk may hold struck-out runs."""
        if self.styles:
            self._styled(chunk, self.styles)
        if self.shared_links:
            self._shared_links(chunk)
        if not chunk.holds(self.oddities(chunk)):
            return False
        if chunk.holds(self._negative_date(chunk)):
            self._styled(chunk, self.date_styles)
        for found in chunk.matches(rf"({_misread(chunk)})([^<]*)"):
            text = html.unescape(found[2].decode(errors="replace"))
            if spelt := text if b"inlineStr" in found[1] else duration_text(text):
                self.marks.texts[chunk.cell_around(found.start())] = spelt
        # The loader would read the whole sheet once more for these.
        for found in chunk.matches(
            rf"<{chunk.prefix.decode()}mergeCell\s(?:[^>]*\s)?ref\s*=\s*{Q}{CORNER}(?::{CORNER})?"
        ):
            first, last = (cell_at(corner.decode().replace("$", "")) for corner in (found[1], found[2] or found[1]))
            self.scan.merges.append((first, last))
        self._hidden(chunk)
        self._links(chunk)
        return chunk.holds(STRIKE)

    def _styled(self, chunk: Chunk, styles: str) -> None:
        # Whole columns have such styles, so cells that start as spreadsheet programs write them are taken in bulk.
        style, usual = rf"\ss={Q}(?:{styles}){Q}", rb'^r="[A-Z]{1,3}[0-9]{1,9}" s="'
        if not chunk.holds(style + chunk.valued):
            return
        whole = arrays.as_one_value(pa.py_buffer(chunk.data))
        cells = pc.split_pattern(whole, b"<%bc " % chunk.prefix).flatten()
        cells = cells.filter(pc.match_substring_regex(cells, rf"^(?:[^>]*\s)?s={Q}(?:{styles}){Q}{chunk.valued}"))
        if arrays.found(cells, usual.decode()).all():
            parts = pc.extract_regex(cells, r'^r="(?P<c>[A-Z]+)(?P<r>[0-9]+)" s="(?P<s>[0-9]+)"(?P<rest>(?s:.*))')
            letters, rows, numbers, rest = (pc.struct_field(parts, n) for n in range(4))
            columns = arrays.each_distinct(letters.cast(pa.string()), column_at, pa.int64())
            value = rf"^{OF_A_NUMBER}>\s*(?:{chunk.formula})?<{chunk.prefix.decode()}v>(?P<v>{NUMBER})<"
            table = rows, columns, numbers, pc.struct_field(pc.extract_regex(rest, value), 0)
            floats = (each.cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False) for each in table)
            self.marks.styled.append(np.column_stack(list(floats)) - [1, 0, 0, 0])
            return
        found_cells = []
        tag = rf"<{chunk.prefix.decode()}c(?:\s[^>]*?)?\ss={Q}({styles}){Q}{chunk.valued}(?:({NUMBER})<)?"
        for found in chunk.matches(tag):
            is_number = found[2] and not re.match(rb"""[^>]*\st=["'][^n]""", found[0])
            found_cells.append(
                (*chunk.cell_around(found.start()), int(found[1]), float(found[2]) if is_number else nan)
            )
        self.marks.add_styled(found_cells)

    def _hidden(self, chunk: Chunk) -> None:
        for found in chunk.matches(rf"<{chunk.prefix.decode()}(row|col)(?:\s[^>]*?)?{HIDDEN}[^>]*>"):
            numbers = {name: int(value) for name, value in re.findall(rb"""\s(\w+)=["']([0-9]+)["']""", found[0])}
            if found[1] == b"col":
                self.marks.hidden_columns.append(range(numbers.get(b"min", 1) - 1, numbers.get(b"max", 0)))
            else:
                row = numbers[b"r"] - 1 if b"r" in numbers else chunk.row_at(found.start())
                self.marks.hidden_rows.append(range(row, row + 1))

    def _links(self, chunk: Chunk) -> None:
        p, known = chunk.prefix.decode(), len(self.shared_links)
        self.scan.has_links |= chunk.holds(rf"<{p}hyperlink\s")
        for found in chunk.matches(rf"<{p}f(\s[^>]*)?>([^<]*HYPERLINK\([^<]*)"):
            cell, formula = chunk.cell_around(found.start()), html.unescape(found[2].decode(errors="replace"))
            self.marks.links[cell] = address_in(formula)
            if shared := re.search(rb"""\ssi=["']([0-9]+)""", found[1] or b""):
                self.shared_links[shared[1]] = cell, formula
        if len(self.shared_links) > known:
            self._shared_links(chunk)

    def _shared_links(self, chunk: Chunk) -> None:
        for found in chunk.matches(rf"\ssi={Q}([0-9]+){Q}"):
            if found[1] in self.shared_links:
                (row, column), ((top, left), formula) = chunk.cell_around(found.start()), self.shared_links[found[1]]
                self.marks.links[row, column] = address_in(formula, (row - top, column - left))

    def take_strike_rules(self, last: Chunk, striking: Collection[int]) -> None:
        """They follow the rows. A rule names one of the workbook's `striking` styles, or brings its own."""
        strikes = rf"\sdxfId={Q}(?:{'|'.join(map(str, striking)) or 'none'}){Q}|{STRIKE}"
        for part in (
            re.split(rb"<(?:\w+:)?conditionalFormatting(?=[\s>])", last.data)[1:] if last.holds(strikes) else ()
        ):
            rules = part.partition(b"conditionalFormatting>")[0].decode(errors="replace")
            if re.search(strikes, rules) and (place := re.search(rf"sqref(?:={Q}|>)([^\"'<]*)", rules)):
                self.marks.strike_rules.update(ranges_in(place[1]))

    def take_runs(self, chunk: Chunk, shared: Mapping[int, list[Run]], inline: Callable[[bytes], list[Run]]) -> None:
        p = chunk.prefix.decode()
        for found in chunk.matches(rf"t={Q}s{Q}[^>/]*>\s*<{p}v>\s*([0-9]+)") if shared else ():
            if int(found[1]) in shared:
                self.marks.runs[chunk.cell_around(found.start())] = shared[int(found[1])]
        for found in chunk.matches(rf"(?s)<{p}is>.*?</{p}is>") if chunk.holds(f"<{p}r>") else ():
            if b"<%br>" % chunk.prefix in found[0]:
                self.marks.runs[chunk.cell_around(found.start())] = inline(found[0])
