"""Cuts a workbook down to the first rows of its long sheets, and to the shared strings that those need."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.readers.excel.shared_strings import uses_in_xml
from transformations.readers.excel.workbook import Workbook, refusing_damage
from transformations.readers.excel.xlsx_chunks import chunks_of_rows
from transformations.readers.excel.xlsx_package import STRINGS

SHEET_BYTES = 4_000_000  # of a sheet's unpacked XML
LAST_ROW_END = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)
ROWS_END = re.compile(rb"</(?:\w+:)?sheetData>")
STRING_END = re.compile(rb"</(\w+:|)si>")
LONGEST_TAG = 100


def cut_workbook(file: InputFile, target: Path, limits: Limits) -> bool:
    """Only xlsx and xlsm can be cut without being read."""
    with closing(Workbook(file, limits)) as book, refusing_damage():
        if book.package is None:
            return False
        archive, sheets = book.package.archive, set(book.package.sheet_parts.values())
        # Exact counts are worth a little waiting, so a sheet that is only somewhat longer stays whole.
        long = {part for part in sheets if archive.getinfo(part).file_size > 3 * SHEET_BYTES}
        if not long:
            return False
        is_cut = False
        # Pictures and macros are left out.
        names = [name for name in dict.fromkeys(archive.namelist()) if name.lower().endswith((".xml", ".rels"))]
        with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as sample:
            for name in sorted(names, key=lambda name: name.lower() == STRINGS):
                needed = max(_last_strings(sample, sheets), default=0) + 1 if name.lower() == STRINGS else 0
                with archive.open(name) as source, sample.open(name, "w", force_zip64=True) as copy:
                    if name in long:
                        is_cut |= _copy_first_rows(source, copy)
                    elif needed:
                        _copy_first_strings(source, copy, needed)
                    else:
                        shutil.copyfileobj(source, copy)
    return is_cut


def _copy_first_rows(source: IO[bytes], copy: IO[bytes]) -> bool:
    """Keeps what follows the rows too, since merged cells are listed there."""
    start = source.read(SHEET_BYTES)
    last_row = LAST_ROW_END.match(start)
    if last_row is None or ROWS_END.search(start):
        copy.write(start)
        shutil.copyfileobj(source, copy)
        return False
    tail = start[last_row.end() :]
    while not (end := b"sheetData>" in tail and ROWS_END.search(tail)) and (more := source.read(SHEET_BYTES)):
        tail = tail[-LONGEST_TAG:] + more
    copy.write(start[: last_row.end()] + (tail[end.start() :] if end else b""))
    shutil.copyfileobj(source, copy)
    return True


def _last_strings(sample: ZipFile, sheets: set[str]) -> Iterator[int]:
    """The highest number of a shared string in each piece of these sheets."""
    for name in sheets.intersection(sample.namelist()):
        with sample.open(name) as sheet:
            yield from (int(uses_in_xml(*chunk).max(initial=0)) for chunk in chunks_of_rows(sheet))


def _copy_first_strings(source: IO[bytes], copy: IO[bytes], count: int) -> None:
    """Each preview would otherwise load those of all rows."""
    rest = b""
    while more := source.read(SHEET_BYTES):
        ends = list(STRING_END.finditer(rest := rest + more))
        if len(ends) >= count:
            copy.write(rest[: ends[count - 1].end()] + b"</%bsst>" % ends[count - 1][1])
            return
        copied = max(ends[-1].end() if ends else 0, len(rest) - LONGEST_TAG)
        copy.write(rest[:copied])
        rest, count = rest[copied:], count - len(ends)
    copy.write(rest)
