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

from transformations.readers.scan import Cell
from transformations.readers.xlsx_scan import cell_at

ZEROS = re.compile(r"(?:\[\$-[0-9A-Fa-f]+\])?(00+)(?:;.*)?")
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
        shared = []
        for item in self._elements("xl/sharedStrings.xml", "si"):
            shared.append(_as_html(item))
            item.clear()
        found, row = {}, -1
        for element in self._elements(self.sheet_parts[sheet], "row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element.iterchildren("{*}c"):
                column = cell_at(cell.get("r"))[1] if cell.get("r") else column + 1
                number = cell.findtext("{*}v") if cell.get("t") == "s" else None
                if markup := shared[int(number)] if number else _as_html(cell.find("{*}is")):
                    found[row, column] = markup
            element.clear()
        return found


def _as_html(item: Any) -> str | None:
    if item is None or item.find("{*}r") is None:
        return None
    markup = ""
    for run in item.iterchildren("{*}t", "{*}r"):
        text = re.sub(
            r"_x([0-9A-Ca-c][0-9A-Fa-f]{3})_",
            lambda code: chr(int(code[1], 16)),
            run.findtext("{*}t") or run.text or "",
        )
        text = html.escape(text, quote=False)
        for tag in reversed(EMPHASES):
            style = run.find(f"{{*}}rPr/{{*}}{tag}")
            if text and style is not None and style.get("val") not in ("0", "false", "none"):
                text = f"<{tag}>{text}</{tag}>"
        markup += text
    return markup
