"""Finds the marks of an xls sheet. xlrd knows them but is slow, so it reads only sheets that show signs of any."""

from __future__ import annotations

import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from math import nan
from pathlib import Path
from struct import iter_unpack, unpack_from
from typing import Any

import xlrd

from transformations.readers.excel.links import BINARY_CALL, address_in_tokens
from transformations.readers.excel.marks import Cell, Font, Marks, Style, cut_into_runs
from transformations.readers.excel.number_formats import number_format
from transformations.readers.excel.scan import Scan, holds
from transformations.readers.excel.shared_strings import copied_bytes, uses_in_records

# The numbers of the file format's record types.
FORMULA, END, CONTINUED, STRINGS, SHARED_FORMULA, START = 0x06, 0x0A, 0x3C, 0xFC, 0x4BC, 0x809
DEFINED_NAME, RULE_RANGES, RULE = 0x18, 0x1B0, 0x1B1
NEWER_RULE_RANGES, NEWER_RULE, RULE_EXTENSION = 0x879, 0x87A, 0x87B  # since Excel 2007
PASSWORD, SHARED_TEXT = 0x2F, b"\xfd\x00\x0a\x00"  # the second with its length
# The records of a hidden row, of hidden columns and of a link. Other bytes can look alike, which only costs time.
SIGNS = (
    r"(?s)\x08\x02\x10\x00.{12}[\x20-\x3f\x60-\x7f\xa0-\xbf\xe0-\xff]"
    r"|\x7d\x00[\x0b\x0c]\x00.{8}[\x01\x03\x05\x07\x09\x0b\x0d\x0f]"
    rf"|\xd0\xc9\xea\x79\xf9\xba|{BINARY_CALL}"
)
RULE_SIGN = r"(?s)\xb1\x01..[\x01\x02][\x00-\x08]|\x7a\x08..\x7a\x08"
NUMBERS = (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)


@contextmanager
def _damage_as_value_error() -> Iterator[None]:
    try:
        yield
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(error) from None


def workbook_stream(path: Path) -> bytes:
    """Empty if the file has none, as a locked or foreign one. The loader will say which it is."""
    try:
        document = xlrd.compdoc.CompDoc(path.read_bytes(), logfile=io.StringIO(), ignore_workbook_corruption=True)
        return bytes(document.get_named_stream("Workbook") or document.get_named_stream("Book") or b"")
    except (xlrd.compdoc.CompDocError, AssertionError):
        return b""


def copied_in_xls(data: bytes) -> int:
    """For all sheets, since the loader reads them all as it opens the file."""

    def sizes(count: int) -> Iterator[int]:
        parts = [record[4:] for is_string, record in _head(data) if is_string]
        if parts and not any(kind == PASSWORD for kind, _ in _records(data, 0)):
            count = min(count, unpack_from("<i", parts[0], 4)[0])
            yield from map(len, xlrd.book.unpack_SST_table(parts, count)[0])

    with _damage_as_value_error():
        return copied_bytes(uses_in_records(data, SHARED_TEXT, 10), sizes)


def _head(data: bytes) -> Iterator[tuple[bool, bytes]]:
    """The records before the sheets, each with whether it is part of the shared strings."""
    is_string = False
    for kind, record in _records(data, 0):
        yield (is_string := kind == STRINGS or (is_string and kind == CONTINUED)), record


def _without_defined_names(data: bytes) -> bytes:
    """xlrd works out their formulas, and fails on some. They get an unknown type, so that no sheet moves."""
    head = b"".join(b"\xff\xff" + record[2:] if kind == DEFINED_NAME else record for kind, record in _records(data, 0))
    return head + data[len(head) :]


class XlsFile:
    @_damage_as_value_error()
    def __init__(self, data: bytes) -> None:
        if not data:
            raise ValueError("no workbook stream")
        data = _without_defined_names(data)
        self.data, self.may_have_rules = data, holds(data, RULE_SIGN)
        head = [record for is_string, record in _head(data) if not is_string]
        book = _open(b"".join(head))  # without the strings, which take the time
        self.starts = dict(zip(book.sheet_names(), book._sh_abs_posn, strict=True))
        self.fonts = [
            Font(font.weight > 500, bool(font.italic), bool(font.underline_type), bool(font.struck_out))
            for font in book.font_list
        ]
        struck = {number for number, font in enumerate(self.fonts) if font.struck}
        codes = {key: each.format_str or "" for key, each in book.format_map.items()}
        self.styles = {
            number: Style(number_format(codes.get(style.format_key, "")), style.font_index in struck)
            for number, style in enumerate(book.xf_list)
        }

    @cached_property
    def _book(self) -> Any:
        return _open(self.data)

    @_damage_as_value_error()
    def scan(self, name: str, styles: Collection[int], *, all_runs: bool = False) -> Scan:
        scan = Scan()
        if self.may_have_rules:
            scan.marks.strike_rules.update(_strike_rules(_records(self.data, self.starts[name])))
        if not (styles or all_runs or any(font.struck for font in self.fonts) or holds(self.data, SIGNS)):
            return scan
        marks, sheet = scan.marks, self._book.sheet_by_name(name)
        marks.hidden_rows = [range(row, row + 1) for row, about in sheet.rowinfo_map.items() if about.hidden]
        marks.hidden_columns = [range(n, n + 1) for n, about in sheet.colinfo_map.items() if about.hidden]
        for link in sheet.hyperlink_list:
            target = link.url_or_path.decode("cp1252", "replace") if isinstance(link.url_or_path, bytes) else None
            marks.add_link(
                (link.frowx, link.fcolx), (link.lrowx, link.lcolx), target or link.url_or_path, link.textmark
            )
        for cell, starts in sheet.rich_text_runlist_map.items():
            marks.runs[cell] = cut_into_runs(sheet.cell_value(*cell), ((at, self.fonts[font]) for at, font in starts))
        marks.add_styled([
            (row, column, style, sheet.cell_value(row, column) if kind in NUMBERS else nan)
            for row in range(sheet.nrows if styles else 0)
            for column, kind in enumerate(sheet.row_types(row))
            if kind and (style := sheet.cell_xf_index(row, column)) in styles
        ])  # fmt: skip
        if holds(self.data, BINARY_CALL):
            self._add_formulas(marks, self.starts[name])
        return scan

    def _add_formulas(self, marks: Marks, start: int) -> None:
        """xlrd keeps no formulas."""
        for kind, record in _records(self.data, start):
            if kind not in (FORMULA, SHARED_FORMULA) or b"\x67\x01" not in record:
                continue
            if kind == FORMULA and holds(record[26:], BINARY_CALL):
                row, column = unpack_from("<HH", record, 4)
                marks.links[row, column] = address_in_tokens(record[26:], is_xlsb=False)
            elif kind == SHARED_FORMULA and holds(record[14:], BINARY_CALL):
                top, bottom, left, right = unpack_from("<HHBB", record, 4)
                for cell in ((row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)):
                    marks.links[cell] = address_in_tokens(record[14:], is_xlsb=False, cell=cell)


def _strike_rules(records: Iterator[tuple[int, bytes]]) -> Iterator[tuple[Cell, Cell]]:
    """A rule follows its ranges, or an extension that names earlier ones by their number."""
    ranges, numbered = b"", dict[int, bytes]()
    for kind, record in records:
        style = b""
        if kind == RULE_RANGES:
            ranges = numbered[unpack_from("<H", record, 6)[0] >> 1] = record[18:]
        elif kind == NEWER_RULE_RANGES:
            ranges = record[30:]
        elif kind == RULE:
            style = record[10:]
        elif kind == NEWER_RULE:
            style = _sized(record[22:])
        elif kind == RULE_EXTENSION:
            ranges = numbered.get(unpack_from("<H", record, 20)[0], b"")
            style = _sized(record[30:]) if any(record[29:30]) else b""
        if style and _strikes(style):
            yield from (((top, left), (bottom, right)) for top, bottom, left, right in iter_unpack("<4H", ranges))


def _sized(data: bytes) -> bytes:
    return data[4 : 4 + int.from_bytes(data[:4], "little")]


def _strikes(style: bytes) -> bool:
    """A rule's font follows its number format, and has a second set of flags for what it leaves as it is."""
    parts, is_own_format, length = unpack_from("<3xBBxH", style.ljust(8, b"\0"))
    if not parts & 4:
        return False
    font = 6 + ((length if is_own_format & 1 else 2) if parts & 2 else 0)
    return bool(style[font + 68] & ~style[font + 88] & 0x80)


def _open(data: bytes) -> Any:
    return xlrd.book.open_workbook_xls(
        file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )


def _records(data: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Up to the end of the part that starts there. A sheet's charts are parts within it."""
    depth = 0
    while at + 4 <= len(data):
        kind, length = unpack_from("<HH", data, at)
        yield kind, data[at : (at := at + 4 + length)]
        depth += (kind == START) - (kind == END)
        if kind == END and depth <= 0:
            return
