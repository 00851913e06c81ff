"""What an xlsx archive says beside its values: where each sheet is, formats of zeros, and rich text."""

from __future__ import annotations

import html
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from zipfile import ZipFile

from lxml import etree

from transformations.readers.excel.scan import Cell
from transformations.readers.excel.xlsx_scan import rich_cells
from transformations.readers.xml.stream import local_name

ZEROS = re.compile(r"(?:\[\$-[0-9A-Fa-f]+\])?(00+)(?:;.*)?")
ESCAPED = re.compile(r"_x([0-9A-Ca-c][0-9A-Fa-f]{3})_")
EMPHASES = ("b", "i", "u")


class XlsxPackage:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def _elements(self, part: str, *tags: str) -> Iterator[Any]:
        if part.lower() in self.members:
            with self.archive.open(self.members[part.lower()]) as stream:
                for _, element in etree.iterparse(stream, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False):
                    yield element

    def related(self, part: str) -> dict[str, str]:
        """The archive's members that a part in xl/ refers to, by their ids."""
        found = {}
        for relation in self._elements(f"xl/_rels/{part}.rels", "Relationship"):
            target = relation.get("Target", "")
            path = posixpath.normpath(posixpath.join("" if target.startswith("xl/") else "xl", target)).lstrip("/")
            if member := self.members.get(path.lower()):
                found[relation.get("Id")] = member
        return found

    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        related = self.related("workbook.xml")
        return {
            sheet.get("name"): related[value]
            for sheet in self._elements("xl/workbook.xml", "sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in related
        }

    @cached_property
    def zero_styles(self) -> dict[int, int]:
        """The styles whose number format is zeros only, each with its number of digits."""
        digits, styles = {}, {}
        for element in self._elements("xl/styles.xml", "numFmts", "cellXfs"):
            for position, child in enumerate(element.iterchildren("{*}*")):
                if zeros := ZEROS.fullmatch(child.get("formatCode", "")):
                    digits[child.get("numFmtId")] = len(zeros[1])
                elif child.get("numFmtId") in digits:
                    styles[position] = digits[child.get("numFmtId")]
        return styles

    def rich_text(self, sheet: str) -> dict[Cell, str]:
        """HTML for each cell that has formatted runs."""
        shared = {}
        for number, item in enumerate(self._elements("xl/sharedStrings.xml", "si")):
            if markup := _as_html(item):
                shared[number] = markup
            item.clear()
        with self.archive.open(self.sheet_parts[sheet]) as stream:
            cells = rich_cells(stream, shared)
            return {cell: shared[text] if isinstance(text, int) else _as_html(_inline(text)) for cell, text in cells}


def _inline(xml: bytes) -> Any:
    """The fragment's namespace prefix is declared outside it."""
    return etree.fromstring(re.sub(rb"(</?)\w+:", rb"\1", xml), etree.XMLParser(resolve_entities=False))


def _as_html(item: Any) -> str:
    """Empty for a text without runs."""
    if next(item.iterchildren("{*}r"), None) is None:
        return ""
    markup = ""
    for run in item.iterchildren("{*}t", "{*}r"):
        parts = {local_name(part.tag): part for part in run.iter("{*}t", "{*}b", "{*}i", "{*}u")}
        text = parts["t"].text or "" if "t" in parts else ""
        text = html.escape(ESCAPED.sub(lambda code: chr(int(code[1], 16)), text), quote=False)
        for tag in reversed(EMPHASES):
            if text and tag in parts and parts[tag].get("val") not in ("0", "false", "none"):
                text = f"<{tag}>{text}</{tag}>"
        markup += text
    return markup
