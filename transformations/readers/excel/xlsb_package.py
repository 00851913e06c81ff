"""Scans an xlsb sheet for its true size and its marks, where a quick look shows that it is no ordinary one."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice, product
from math import nan
from struct import iter_unpack, pack, unpack, unpack_from

from transformations.readers.excel.links import BINARY_CALL, address_in_tokens
from transformations.readers.excel.marks import Cell, Font, Marks, Run, Style, cut_into_runs
from transformations.readers.excel.number_formats import BUILT_IN, number_format
from transformations.readers.excel.package import Package
from transformations.readers.excel.scan import TOLERATED_EMPTY_CELLS, Scan, holds
from transformations.readers.excel.shared_strings import copied_bytes, uses_in_records

# The numbers of the file format's record types.
ROW, SHORT_NUMBER, NUMBER, SHARED_TEXT, TEXT_FORMULA, NUMBER_FORMULA, STRING = 0, 2, 5, 7, 8, 9, 19
FONT, FORMAT, STYLE, COLUMNS, RICH_TEXT, ROWS_START, DIMENSION, SHEET, SHARED_FORMULA, LINK, CELL_STYLES = (
    43, 44, 47, 60, 62, 145, 148, 156, 427, 494, 617,
)  # fmt: skip
RULE_RANGES, RULE, RULE_STYLE, STRIKE = 461, 463, 507, 29  # the last is a property of such a style
VALUES = {*range(2, 12), RICH_TEXT}
# A hidden row's record, and a link's. Other bytes can look alike, which only costs time.
SIGNS = (
    r"(?s)\x00[\x11\x19\x21\x29\x31\x39\x41\x49\x51\x59\x61\x69\x71\x79]..[\x00-\x0f]\x00..\x00\x00.."
    r"[\x00-\x03][\x10-\x1f\x30-\x3f\x50-\x5f\x70-\x7f].[\x00-\x10]\x00\x00\x00"
    rf"|\xee\x03..?..[\x00-\x0f]\x00..[\x00-\x0f]\x00..\x00\x00..\x00\x00|{BINARY_CALL}"
)


class XlsbPackage(Package):
    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        related = self.related("workbook.bin")
        sheets = (_texts(body, 8, 2) for kind, body in _records(self.read("xl/workbook.bin")) if kind == SHEET)
        return {name: related[key] for key, name in sheets if key in related}

    @cached_property
    def _fonts(self) -> list[Font]:
        fonts = (unpack_from("<HH2xB", body, 2) for kind, body in _records(self.read("xl/styles.bin")) if kind == FONT)
        return [Font(weight > 500, bool(flags & 2), bool(line), bool(flags & 8)) for flags, weight, line in fonts]

    @cached_property
    def styles(self) -> dict[int, Style]:
        codes, styles = dict(BUILT_IN), list[Style]()
        struck = {number for number, font in enumerate(self._fonts) if font.struck}
        for kind, body in _records(self.read("xl/styles.bin")):
            if kind == FORMAT:
                codes[unpack_from("<H", body)[0]] = _texts(body, 2, 1)[0]
            elif kind == CELL_STYLES:
                styles.clear()  # those before it are the named styles
            elif kind == STYLE:
                code, font = unpack_from("<HH", body, 2)
                styles.append(Style(number_format(codes.get(code, "")), font in struck))
        return dict(enumerate(styles))

    @cached_property
    def _striking_rule_styles(self) -> set[int]:
        styles = (body for kind, body in _records(self.read("xl/styles.bin")) if kind == RULE_STYLE)
        return {number for number, body in enumerate(styles) if pack("<HHB", STRIKE, 5, 1) in body[6:]}

    def _strings(self) -> Iterator[bytes]:
        return (body for kind, body in _records(self.read("xl/sharedStrings.bin")) if kind == STRING)

    def _string_sizes(self, count: int) -> Iterator[int]:
        return (_number(body, 1) for body in islice(self._strings(), count))

    @cached_property
    def _shared_runs(self) -> dict[int, list[Run]]:
        return {number: self._runs(body) for number, body in enumerate(self._strings()) if body[0] & 1}

    def _runs(self, string: bytes) -> list[Run]:
        end = 5 + 2 * _number(string, 1)
        starts = (unpack_from("<HH", string, end + 4 + 4 * n) for n in range(_number(string, end)))
        return cut_into_runs(_texts(string, 1, 1)[0], ((start, self._fonts[font]) for start, font in starts))

    def holds_data(self, name: str) -> bool:
        return any(kind in VALUES for kind, _ in _records(self.archive.read(self.sheet_parts[name])))

    def scan(self, name: str, styles: Collection[int], *, all_runs: bool = False) -> Scan:
        data, scan, row, styled = self.archive.read(self.sheet_parts[name]), Scan(), 0, []
        all_runs = all_runs or any(font.struck for font in self._fonts)
        marks, is_small, targets = scan.marks, False, self.targets(self.sheet_parts[name])
        scan.copied_bytes = copied_bytes(uses_in_records(data, bytes([SHARED_TEXT, 12]), 10), self._string_sizes)
        self.budget.check(scan.copied_bytes)
        striking, ranges = self._striking_rule_styles, b""
        for kind, body in _records(data):
            if kind in VALUES:
                cell, style = (row, _number(body)), _number(body, 4) & 0xFFFFFF
                scan.add_rows(cell, 1, count=int(row > scan.lowest[0] or not scan.filled_rows))
                if style in styles:
                    styled.append((*cell, style, _value(kind, body)))
                if kind in (TEXT_FORMULA, NUMBER_FORMULA):
                    _add_formula(marks, cell, body[14 + 2 * _number(body, 8) if kind == TEXT_FORMULA else 18 :])
                elif all_runs and kind == SHARED_TEXT and _number(body, 8) in self._shared_runs:
                    marks.runs[cell] = self._shared_runs[_number(body, 8)]
                elif all_runs and kind == RICH_TEXT and body[8] & 1:
                    marks.runs[cell] = self._runs(body[8:])
            elif kind == ROW:
                row = _number(body)
                marks.hidden_rows += [range(row, row + 1)] if body[11] & 0x10 else []
            elif kind == COLUMNS and body[16] & 1:
                marks.hidden_columns.append(range(_number(body), _number(body, 4) + 1))
            elif kind == LINK:
                (top, bottom, left, right), (key, place) = unpack_from("<4I", body), _texts(body, 16, 2)
                marks.add_link((top, left), (bottom, right), targets.get(key), place)
            elif kind == SHARED_FORMULA and holds(body[20:], BINARY_CALL):
                top, bottom, left, right = unpack_from("<4I", body)
                if (bottom - top + 1) * (right - left + 1) <= len(data):
                    for cell in product(range(top, bottom + 1), range(left, right + 1)):
                        _add_formula(marks, cell, body[16:])
            elif kind == RULE_RANGES:
                ranges = body[12:]
            elif kind == RULE and _number(body, 8) in striking:
                marks.strike_rules.update((corners[::2], corners[1::2]) for corners in iter_unpack("<4I", ranges))
            elif kind == DIMENSION:
                is_small = (_number(body, 4) + 1) * (_number(body, 12) + 1) <= TOLERATED_EMPTY_CELLS
            elif kind == ROWS_START and is_small and not (styles or all_runs or striking or holds(data, SIGNS)):
                break
        scan.check_size(name, self.budget)
        marks.add_styled(styled)
        return scan


def _add_formula(marks: Marks, cell: Cell, formula: bytes) -> None:
    if b"\x67\x01" in (tokens := formula[4 : 4 + _number(formula)]) and holds(tokens, BINARY_CALL):
        marks.links[cell] = address_in_tokens(tokens, is_xlsb=True, cell=cell)


def _value(kind: int, body: bytes) -> float:
    if kind != SHORT_NUMBER:
        return float(unpack_from("<d", body, 8)[0]) if kind in (NUMBER, NUMBER_FORMULA) else nan
    (bits,) = unpack_from("<i", body, 8)
    number = bits >> 2 if bits & 2 else unpack("<d", pack("<ii", 0, bits & ~3))[0]
    return float(number / 100 if bits & 1 else number)


def _texts(body: bytes, at: int, count: int) -> list[str]:
    """Each is text that follows its length."""
    texts = []
    for _ in range(count):
        start, at = at + 4, at + 4 + 2 * max(unpack_from("<i", body, at)[0], 0)
        texts.append(body[start:at].decode("utf-16-le", "replace"))
    return texts


def _number(body: bytes, at: int = 0) -> int:
    return int.from_bytes(body[at : at + 4], "little")


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _varying(data, at)
        length, at = _varying(data, at)
        yield kind, data[at : (at := at + length)]


def _varying(data: bytes, at: int) -> tuple[int, int]:
    """A number of up to four bytes, with seven bits in each, and where it ends."""
    number = 0
    for shift in (0, 7, 14, 21):
        number, at = number | (data[at] & 0x7F) << shift, at + 1
        if data[at - 1] < 0x80:
            break
    return number, at
