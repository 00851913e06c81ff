"""Recognizes the workbooks for suppliers when they come back, by a defined name or by the first heading."""

from __future__ import annotations

import gzip
import html
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import IO
from zipfile import BadZipFile, ZipFile

from transformations.readers.file import GZIP, ZIP

TEMPLATE = "SDM_template"
CORRECTIONS = "SDM_corrections"
START_BYTES = 1_000_000
PACKED_BYTES = 10_000_000  # of a workbook inside an archive
MOST_PARTS = 8
DEFINED = re.compile(
    rf'definedName [^<>]{{0,200}}?name="({TEMPLATE}|{CORRECTIONS})((?:_[0-9]{{1,18}}){{0,2}})"[^<>]{{0,200}}>([^<]*)'
)
HEADING = re.compile(rf"{CORRECTIONS}_([0-9]{{1,18}})_([0-9]{{1,18}})".encode())
SHEET = re.compile(r'[<:]sheet [^<>]{0,200}?name="([^"]{1,200})"')
HAS_HEADINGS = re.compile(r"(?i)(^content|sharedStrings|worksheets/sheet1)\.(xml|bin)$|\.(csv|txt|xls.?|ods)$")
DAMAGED = (BadZipFile, gzip.BadGzipFile, KeyError, ValueError, NotImplementedError, RuntimeError, EOFError, zlib.error)


@dataclass(frozen=True)
class Mark:
    kind: str
    numbers: tuple[int, ...]
    sheet: str | None  # None unless the file is an .xlsx workbook


def mark_of(file: IO[bytes]) -> Mark | None:
    """It reads only the beginnings of a few parts, so it costs the same for a file of any size."""
    index = _list_of_sheets(file)
    sheets = [html.unescape(name) for name in SHEET.findall(index)]
    if sheets and (found := DEFINED.search(index)):  # a defined name follows its sheet through renaming and reordering
        named = html.unescape(found[3]).rpartition("!")[0].removeprefix("'").removesuffix("'").replace("''", "'")
        return Mark(found[1], tuple(map(int, found[2].split("_")[1:])), named if named in sheets else sheets[0])
    try:
        for start in _beginnings(file):
            if heading := HEADING.search(start.replace(b"\0", b"")):  # in UTF-16 as well
                return Mark(CORRECTIONS, tuple(map(int, heading.groups())), next(iter(sheets), None))
    except DAMAGED:
        return None
    return None


def _list_of_sheets(file: IO[bytes]) -> str:
    try:
        if file.read(len(ZIP)) != ZIP:
            return ""
        with ZipFile(file) as archive, archive.open("xl/workbook.xml") as part:
            return part.read(START_BYTES).decode(errors="replace")
    except DAMAGED:
        return ""


def _beginnings(file: IO[bytes], is_packed: bool = False) -> Iterator[bytes]:
    """Of whatever has a table's headings, however it was saved or packed."""
    file.seek(0)
    start = file.read(START_BYTES)
    file.seek(0)
    if start.startswith(GZIP):
        yield gzip.GzipFile(fileobj=file, mode="rb").read(START_BYTES)
    elif start.startswith(ZIP):
        with ZipFile(file) as archive:
            for name in list(filter(HAS_HEADINGS.search, archive.namelist()))[:MOST_PARTS]:
                with archive.open(name) as part:
                    content = part.read(START_BYTES)
                    if is_packed or not content.startswith(ZIP):
                        yield content
                    elif archive.getinfo(name).file_size <= PACKED_BYTES:
                        yield from _beginnings(BytesIO(content + part.read(PACKED_BYTES)), is_packed=True)
    else:
        yield start
