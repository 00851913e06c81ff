"""Merged cells of an ods file, which the workbook library does not report."""

from __future__ import annotations

from zipfile import ZipFile

from lxml import etree

from transformations.readers.xlsx_scan import Cell

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_ranges(archive: ZipFile) -> dict[str, list[tuple[Cell, Cell]]]:
    ranges: dict[str, list[tuple[Cell, Cell]]] = {}
    current: list[tuple[Cell, Cell]] = []
    row = 0
    with archive.open("content.xml") as stream:
        for _, element in etree.iterparse(stream, tag=(f"{TABLE}table", f"{TABLE}table-row"), resolve_entities=False):
            if element.tag == f"{TABLE}table":
                ranges[element.get(f"{TABLE}name")], current, row = current, [], 0
                continue
            column = 0
            for cell in element if element.find(f"{TABLE}*[@{TABLE}number-rows-spanned]") is not None else ():
                down, across = (int(cell.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
                if down > 1 or across > 1:
                    current.append(((row, column), (row + down - 1, column + across - 1)))
                column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
            row += int(element.get(f"{TABLE}number-rows-repeated", 1))
            element.clear()
    return ranges
