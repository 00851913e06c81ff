"""Scans the sheets of an ods file for their sizes, merged cells and marks, and mends what the loader would drop."""

from __future__ import annotations

import io
import re
from collections.abc import Collection
from itertools import count
from typing import Any
from zipfile import ZipFile

from lxml import etree

from transformations.readers.excel.ods_marks import CALC, SIGNS, OdsMarks, repeats_of
from transformations.readers.excel.ods_styles import OFFICE, SPACES, TABLE, TAGS, TEXT, OdsStyles
from transformations.readers.excel.package import Package
from transformations.readers.excel.scan import Scan, holds

VALUES = etree.XPath("count(*/@office:value-type)", namespaces=SPACES)
REPEATED = etree.XPath("*[@table:number-columns-repeated]", namespaces=SPACES)
NAMELESS = re.compile(rb"""<table:table(?=[\s>])(?![^>]*\stable:name=(?!""|''))([^>]*>)""")
TYPELESS = re.compile(rb"<table:table-cell(?![^>]*\soffice:value-type=)(?=([^>]*)(?<!/)>\s*<text:p[\s>])")
# The same as RE2 can say it: no attribute is office:…type.
OTHER_ATTRIBUTE = r"""\s+(?:[^o\s>][^=>]*|o[^=>]*(?:[^e=]|[^p]e))=(?:"[^"]*"|'[^']*')"""
MAY_BE_TYPELESS = rf"<table:table-cell(?:{OTHER_ATTRIBUTE})*\s*>\s*<text:p"
TYPES = {b"value": b"float", b"date-value": b"date", b"time-value": b"time", b"boolean-value": b"boolean"}
# A value in ten columns or more, or a hundred spaces or more.
MANY = r"""columns-repeated=["']\d\d"""
MULTIPLIES = rf"""{MANY}[^>]*value-type|value-type[^>]*{MANY}|text:c=["']\d\d\d"""
BODY = re.compile(rb"<office:body|<table:table[\s>]")


class OdsFile:
    def __init__(self, package: Package) -> None:
        self.package = package
        supplied = package.read("content.xml")
        self.content = _named(TYPELESS.sub(_typed, supplied) if holds(supplied, MAY_BE_TYPELESS) else supplied)
        self.is_mended = self.content != supplied
        head = etree.XMLPullParser(tag=TAGS, resolve_entities=False)
        head.feed(self.content[: body.start()] if (body := BODY.search(self.content)) else b"")
        self.catalogue = OdsStyles(
            [
                *package.elements("styles.xml", *(etree.QName(tag).localname for tag in TAGS)),
                *(each for _, each in head.read_events()),
            ]
        )
        self.styles = self.catalogue.styles
        self.scans: dict[tuple[frozenset[int], bool], dict[str, Scan]] = {}

    def mended(self) -> io.BytesIO:
        with ZipFile(copy := io.BytesIO(), "w") as archive:
            for part in ("mimetype", "META-INF/manifest.xml"):
                archive.writestr(part, self.package.read(part))
            archive.writestr("content.xml", self.content)
        copy.seek(0)
        return copy

    def scan(self, name: str, styles: Collection[int], *, all_runs: bool = False) -> Scan:
        return self.scan_all(styles, all_runs=all_runs).get(name, Scan())

    def scan_all(self, styles: Collection[int], *, all_runs: bool = False) -> dict[str, Scan]:
        if (key := (frozenset(styles), all_runs)) not in self.scans:
            struck = any(self.catalogue.font("text", name).struck for _, name in self.catalogue.elements)
            self.scans[key] = self._scan(
                styles, closely=bool(styles or all_runs or struck or holds(self.content, SIGNS))
            )
        return self.scans[key]

    def _scan(self, styles: Collection[int], *, closely: bool) -> dict[str, Scan]:
        multiplies, has_merges = (holds(self.content, sign) for sign in (MULTIPLIES, "number-rows-spanned"))
        scans, marks = {}, OdsMarks(scan := Scan(), self.catalogue, styles)
        tags = (f"{TABLE}table", f"{TABLE}table-column", f"{TABLE}table-row", f"{CALC}conditional-format")
        options = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
        for _, element in etree.iterparse(io.BytesIO(self.content), tag=tags, **options):
            if element.tag == f"{TABLE}table":
                scan.marks.add_styled(marks.styled)
                scans[element.get(f"{TABLE}name")] = scan
                marks = OdsMarks(scan := Scan(), self.catalogue, styles)
            elif element.tag == f"{TABLE}table-column":
                marks.add_columns(element)
            elif element.tag == f"{CALC}conditional-format":
                marks.add_rules(element)
            else:
                if has_merges and element.find(f"{TABLE}*[@{TABLE}number-rows-spanned]") is not None:
                    _add_merges(scan, element)
                rows = range(scan.rows, scan.rows + repeats_of(element, "rows"))
                scan.rows = rows.stop
                filled, last = _values_and_last(element)
                if filled:
                    scan.add_rows((scan.rows - 1, last), filled, len(rows))
                if len(rows) > 1 or filled > len(element) or multiplies:
                    scan.copied_bytes += _text_size(element) * len(rows) if filled else 0
                    # A few bytes can repeat a cell a billion times.
                    scan.check_size(
                        next(element.iterancestors(tags[0]), element).get(f"{TABLE}name"), self.package.budget
                    )
                if closely:
                    marks.add_rows(element, rows)
                element.clear()
        for name, scan in scans.items():
            scan.check_size(name, self.package.budget)
        return scans


def _values_and_last(row: Any) -> tuple[int, int]:
    """How many values a row has, and the column of the last."""
    if not (filled := int(VALUES(row))):
        return 0, 0
    column = len(row) - 1
    for cell in reversed(row):
        if cell.get(f"{OFFICE}value-type") is not None:
            break
        column -= repeats_of(cell, "columns")
    for cell in REPEATED(row):
        column += (more := repeats_of(cell, "columns") - 1)
        filled += 0 if cell.get(f"{OFFICE}value-type") is None else more
    return filled, column


def _text_size(row: Any) -> int:
    def size(cell: Any) -> int:
        spaces = sum(int(each.get(f"{TEXT}c", 1)) for each in cell.iter(f"{TEXT}s"))
        return sum(map(len, cell.itertext())) + len(cell.get(f"{OFFICE}string-value", "")) + spaces

    return sum(size(cell) * repeats_of(cell, "columns") for cell in row if cell.get(f"{OFFICE}value-type"))


def _named(content: bytes) -> bytes:
    names = (name for name in (b"Sheet%d" % n for n in count(1)) if b'table:name="%b"' % name not in content)
    return NAMELESS.sub(
        lambda tag: b'<table:table table:name="%b"' % next(names) + re.sub(rb"\stable:name=..", b"", tag[1]), content
    )


def _typed(cell: re.Match[bytes]) -> bytes:
    kind = next((kind for name, kind in TYPES.items() if b"office:%b=" % name in cell[1]), b"string")
    return b'<table:table-cell office:value-type="%b"' % kind


def _add_merges(scan: Scan, row: Any) -> None:
    column = 0
    for cell in row:
        down, across = (int(cell.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down > 1 or across > 1:
            scan.merges.append(((scan.rows, column), (scan.rows + down - 1, column + across - 1)))
        column += repeats_of(cell, "columns")
