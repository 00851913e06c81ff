"""What an xlsx archive says beside its values: where each sheet is, its styles, and its rich text."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from lxml import etree

from transformations.readers.excel.marks import Font, Run, Style
from transformations.readers.excel.number_formats import BUILT_IN, number_format
from transformations.readers.excel.package import Package
from transformations.readers.excel.scan import Scan, holds
from transformations.readers.excel.shared_strings import places_of, uses_in_xml
from transformations.readers.excel.xlsx_chunks import CHUNK_BYTES, Chunk, chunks_of_rows
from transformations.readers.excel.xlsx_marks import STRIKE, XlsxMarks
from transformations.readers.excel.xlsx_scan import further_right, scan_chunk
from transformations.table.arrays import Index

ESCAPED = re.compile(r"_x([0-9A-Ca-c][0-9A-Fa-f]{3})_")
STRINGS = "xl/sharedstrings.xml"
STRINGS_PREFIX = re.compile(rb"<(\w+:)sst\b")
SHORTEST_CELL = len('<c t="s"><v>0</v></c>')
LONGEST_TAG = 100


@dataclass(frozen=True)
class Strings:
    sizes: Index  # with their markup, and a last 0 for the numbers that name none
    are_struck: bool


class XlsxPackage(Package):
    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        related = self.related("workbook.xml")
        return {
            sheet.get("name"): related[value]
            for sheet in self.elements("xl/workbook.xml", "sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in related
        }

    @cached_property
    def _style_lists(self) -> dict[str, list[Any]]:
        lists: dict[str, list[Any]] = {name: [] for name in ("numFmts", "fonts", "cellXfs", "dxfs")}
        for each in self.elements("xl/styles.xml", *lists):
            lists[etree.QName(each).localname] += each.iterchildren("{*}*")
        return lists

    @cached_property
    def _striking_rule_styles(self) -> list[int]:
        styles = enumerate(self._style_lists["dxfs"])
        return [number for number, style in styles if any(_font(font).struck for font in style.iter("{*}font"))]

    @cached_property
    def styles(self) -> dict[int, Style]:
        formats, fonts, styles = (self._style_lists[name] for name in ("numFmts", "fonts", "cellXfs"))
        codes = {str(key): code for key, code in BUILT_IN.items()}
        codes |= {each.get("numFmtId"): each.get("formatCode", "") for each in formats}
        struck = {str(number) for number, font in enumerate(fonts) if _font(font).struck}
        return {
            number: Style(number_format(codes.get(style.get("numFmtId"), "")), style.get("fontId") in struck)
            for number, style in enumerate(styles)
        }

    def scan(self, name: str, styles: Collection[int], *, all_runs: bool = False) -> Scan:
        scan = Scan()
        if name not in self.sheet_parts:
            return scan
        marks = XlsxMarks(scan, styles, [number for number, style in self.styles.items() if style.format.is_date])
        all_runs = all_runs or any(self.styles[number].struck for number in styles) or self.strings.are_struck
        with self.archive.open(self.sheet_parts[name]) as stream:
            for data, prefix in chunks_of_rows(stream):
                chunk = Chunk(data, prefix, scan.rows)
                chunk.rule_out(further_right(chunk, scan), marks.oddities(chunk))
                scan_chunk(chunk, scan)
                scan.copied_bytes += self._copied_bytes(chunk)
                scan.check_size(name, self.budget)
                if marks.take_in(chunk) or all_runs:
                    marks.take_runs(chunk, self._shared_runs if all_runs else {}, _inline_runs)
        marks.take_strike_rules(chunk, self._striking_rule_styles)
        return scan

    def _copied_bytes(self, chunk: Chunk) -> int:
        if self._cannot_pass_budget:
            return 0
        shared = self.strings.sizes.take(uses_in_xml(chunk.data, chunk.prefix), mode="clip").sum()
        # Text inside the sheet is no copy, but it can be packed a thousandfold.
        return int(shared) + max(len(chunk.data) - LONGEST_TAG * chunk.data.count(b"<"), 0)

    @cached_property
    def _cannot_pass_budget(self) -> bool:
        size = sum(map(self.size_of, self.sheet_parts.values()))
        return size * max(int(self.strings.sizes.max()) / SHORTEST_CELL, 1) <= self.budget.allowed

    @cached_property
    def strings(self) -> Strings:
        starts, are_struck, data, opening, end = [np.empty(0, np.int64)], False, b"", b"", 0
        if STRINGS in self.members:
            with self.archive.open(self.members[STRINGS]) as stream:
                while more := stream.read(CHUNK_BYTES):
                    data, end = data[-LONGEST_TAG:] + more, end + len(more)
                    opening = opening or b"<%bsi" % (found[1] if (found := STRINGS_PREFIX.search(data)) else b"")
                    places = places_of(opening, data) + end - len(data)
                    starts.append(places[places + len(opening) > end - len(more)])
                    are_struck = are_struck or holds(data, STRIKE)
        return Strings(np.append(np.diff(np.concatenate([*starts, [end]])), 0), are_struck)

    @cached_property
    def _shared_runs(self) -> dict[int, list[Run]]:
        shared = {}
        if holds(self.read(STRINGS), "[<:]r>"):
            for number, item in enumerate(self.elements(STRINGS, "si")):
                if item.find("{*}r") is not None:
                    shared[number] = _runs(item)
                item.clear()
        return shared


def _inline_runs(xml: bytes) -> list[Run]:
    """The fragment's namespace prefix is declared outside it."""
    return _runs(etree.fromstring(re.sub(rb"(</?)\w+:", rb"\1", xml), etree.XMLParser(resolve_entities=False)))


def _runs(item: Any) -> list[Run]:
    runs = []
    for run in item.iterchildren("{*}t", "{*}r"):
        text, font = "".join(part.text or "" for part in run.iter("{*}t")), run.find("{*}rPr")
        runs.append(Run(ESCAPED.sub(lambda code: chr(int(code[1], 16)), text), None if font is None else _font(font)))
    return runs


def _font(font: Any) -> Font:
    found = (font.find(f"{{*}}{tag}") for tag in ("b", "i", "u", "strike"))
    return Font(*(each is not None and each.get("val") not in ("0", "false", "none") for each in found))
