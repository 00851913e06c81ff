"""Scans the sheets of an ods file: their true sizes, and their merged cells."""

from __future__ import annotations

from typing import Any
from zipfile import ZipFile

from lxml import etree

from transformations.readers.excel.scan import Scan

SPACES = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("table", "office")}
TABLE = f"{{{SPACES['table']}}}"
REPEATS = "@table:number-columns-repeated"


def _counter(cells: str) -> etree.XPath:
    return etree.XPath(f"count({cells}) - count({cells}/{REPEATS}) + sum({cells}/{REPEATS})", namespaces=SPACES)


def scan_ods(archive: ZipFile, part: str) -> dict[str, Scan]:
    values, before_last = (
        _counter("*[@office:value-type]"),
        _counter("*[@office:value-type][last()]/preceding-sibling::*"),
    )
    last = _counter("*[@office:value-type][last()]")
    scans, scan = {}, Scan()
    with archive.open(part) as stream:
        for _, element in etree.iterparse(stream, tag=(f"{TABLE}table", f"{TABLE}table-row"), resolve_entities=False):
            if element.tag == f"{TABLE}table":
                scans[element.get(f"{TABLE}name")], scan = scan, Scan()
                continue
            if element.find(f"{TABLE}*[@{TABLE}number-rows-spanned]") is not None:
                _add_merges(scan, element)
            repeats = int(element.get(f"{TABLE}number-rows-repeated", 1))
            scan.rows += repeats
            if filled := int(values(element)):
                scan.add_rows((scan.rows - 1, int(before_last(element) + last(element)) - 1), filled, repeats)
            element.clear()
    return scans


def _add_merges(scan: Scan, row: Any) -> None:
    column = 0
    for cell in row:
        down, across = (int(cell.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down > 1 or across > 1:
            scan.merges.append(((scan.rows, column), (scan.rows + down - 1, column + across - 1)))
        column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
