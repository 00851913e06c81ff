"""Scans an xlsb sheet for its true size, where the size that it declares is too large to be filled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO

from transformations.readers.excel.scan import TOLERATED_EMPTY_CELLS, Scan
from transformations.readers.excel.xlsx_package import XlsxPackage

# The numbers of the file format's record types.
ROW, DIMENSION, SHEET = 0, 148, 156
VALUES = {*range(2, 12), 62}


def scan_xlsb(package: XlsxPackage, name: str) -> Scan:
    with package.archive.open(package.members["xl/workbook.bin"]) as stream:
        sheets = dict(_sheet(body) for kind, body in _records(stream) if kind == SHEET)
    with package.archive.open(package.related("workbook.bin")[sheets[name]]) as stream:
        return scan_records(stream)


def scan_records(stream: IO[bytes]) -> Scan:
    scan, row = Scan(), 0
    for kind, body in _records(stream):
        if kind in VALUES:
            scan.add_rows((row, _number(body)), 1, count=int(row > scan.lowest[0] or not scan.filled_rows))
        elif kind == ROW:
            row = _number(body)
        elif kind == DIMENSION and (_number(body, 4) + 1) * (_number(body, 12) + 1) <= TOLERATED_EMPTY_CELLS:
            break
    return scan


def _sheet(body: bytes) -> tuple[str, str]:
    """Its name, and the id of its part. Each is text that follows its length."""
    middle = 12 + 2 * _number(body, 8)
    name = body[middle + 4 : middle + 4 + 2 * _number(body, middle)]
    return name.decode("utf-16-le"), body[12:middle].decode("utf-16-le")


def _number(body: bytes, at: int = 0) -> int:
    return int.from_bytes(body[at : at + 4], "little")


def _records(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    while (kind := _varying(stream)) is not None:
        yield kind, stream.read(_varying(stream) or 0)


def _varying(stream: IO[bytes]) -> int | None:
    """A number of up to four bytes, with seven bits in each."""
    number = 0
    for shift in range(0, 28, 7):
        if not (byte := stream.read(1)):
            return None
        number |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            break
    return number
