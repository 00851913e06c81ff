"""Finds the address that a HYPERLINK formula leads to, where it only joins texts and cells."""

from __future__ import annotations

import re
from struct import unpack_from

from transformations.readers.excel.marks import Address, Cell
from transformations.readers.excel.scan import column_at

TEXT = r'"(?P<text>(?:[^"]|"")*)"'
REFERENCE = r"(?:\[\.)?(?P<column>\$?[A-Z]{1,3})(?P<row>\$?[0-9]{1,7})\]?(?![\w(!:])"
PIECE = re.compile(rf"\s*(?:{TEXT}|{REFERENCE}|(?P<opening>(?:[\w.]+\.)?CONCAT(?:ENATE)?\(|\()|(?P<mark>[&,;)]))")
START = re.compile(r"(?:\w+:)?[=+\s]*HYPERLINK\(")
# In the binary kinds, a formula is a list of tokens in which each function follows its arguments.
BINARY_CALL = r"[\x22\x42\x62][\x01\x02]\x67\x01"
JOIN, BRACKETS, STRING, SPACING, CELL, NEIGHBOUR, FUNCTION = 0x08, 0x15, 0x17, 0x19, 0x24, 0x2C, 0x22
CONCATENATE, HYPERLINK = 336, 359


def address_in(formula: str, moved: Cell = (0, 0)) -> Address:
    """`moved` is how far the cell lies from the one whose formula it shares."""
    if not (found := START.match(formula)):
        return None
    parts: list[str | Cell] = []
    depth = 0
    while found := PIECE.match(formula, found.end()):
        if found["text"] is not None:
            parts.append(found["text"].replace('""', '"'))
        elif row := found["row"]:
            down, right = (0 if side[0] == "$" else by for side, by in zip((row, found["column"]), moved, strict=True))
            parts.append((int(row.lstrip("$")) - 1 + down, column_at(found["column"].lstrip("$")) + right))
        elif found["opening"]:
            depth += 1
        elif found["mark"] != "&" and not depth:
            return parts
        elif found["mark"] == ")":
            depth -= 1
    return None


def address_in_tokens(tokens: bytes, *, is_xlsb: bool, cell: Cell = (0, 0)) -> Address:
    """A formula that several cells share refers to others by their distance from `cell`."""
    stack: list[list[str | Cell]] = []
    at = 0
    while at < len(tokens):
        kind, at, joined = tokens[at] if tokens[at] < 0x20 else tokens[at] & 0x1F | 0x20, at + 1, 0
        if kind == STRING:
            length, is_wide = (unpack_from("<H", tokens, at)[0], 1) if is_xlsb else unpack_from("<BB", tokens, at)
            start, at = at + 2, at + 2 + length * (2 if is_wide else 1)
            stack.append([tokens[start:at].decode("utf-16-le" if is_wide else "latin-1", "replace")])
        elif kind in (CELL, NEIGHBOUR):
            row, column = unpack_from("<IH" if is_xlsb else "<HH", tokens, at)
            down, right = (cell[0] * (column >> 15), cell[1] * (column >> 14 & 1)) if kind == NEIGHBOUR else (0, 0)
            rows, columns = (2**20, 2**14) if is_xlsb else (2**16, 2**8)
            stack.append([((row + down) % rows, (column + right) % columns)])
            at += 6 if is_xlsb else 4
        elif kind == FUNCTION:
            (joined, function), at = unpack_from("<BH", tokens, at), at + 3
            if function != CONCATENATE:
                return stack[0] if function == HYPERLINK and len(stack) == joined > 0 else None
        elif kind == SPACING and tokens[at] & 0x40:
            at += 3
        elif kind == JOIN:
            joined = 2
        elif kind != BRACKETS:
            return None
        if joined:
            stack[-joined:] = [[part for parts in stack[-joined:] for part in parts]]
    return None
