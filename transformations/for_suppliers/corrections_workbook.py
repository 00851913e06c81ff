"""The workbook in which a supplier corrects rejected rows, and what they typed when it comes back."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from typing import IO, Any
from zipfile import ZipFile

from transformations.for_suppliers.marks import CORRECTIONS
from transformations.for_suppliers.own_rows import OwnRow, as_shown
from transformations.for_suppliers.sheets import add_notes, marked_workbook, set_widths, width_for
from transformations.messages.errors import Refusal
from transformations.messages.message import Message, Translate
from transformations.names import Names
from transformations.writers.rejected_xlsx import text_cell

MOST_CELLS = 100_000
MOST_ROWS, MOST_COLUMNS = 10_000, 1_000
UNPACKED_BYTES = 50_000_000
LEADING = (
    (Message("corrections.reference"), 16),
    (Message("corrections.place"), 14),
    (Message("corrections.advice"), 60),
    (Message("corrections.leave_out"), 11),
)
REFERENCE = re.compile("#(-?[0-9]{1,10})(?:/([0-9a-f]{8}))?")
LEAVES_OUT = ("x", "1", "yes", "y", "true", "ja", "j", "oui", "o")


@dataclass
class Typed:
    """What a supplier has sent for one row."""

    values: dict[str, str] = field(default_factory=dict)  # by the columns as read
    is_left_out: bool = False
    checksum: str | None = None  # of the row as a workbook handed it out


def checksum_of(values: Mapping[str, str]) -> str:
    """A job keeps the cells of its rejected rows only. This shows that a row was edited after it had been taken."""
    filled = sorted((name, as_shown(value)) for name, value in values.items() if value)
    return f"{zlib.crc32(ascii(filled).encode()):08x}"


def rows_that_fit(columns: int) -> int:
    return min(MOST_CELLS // (min(columns, MOST_COLUMNS) + len(LEADING)), MOST_ROWS)


def write_corrections(
    rows: Sequence[OwnRow], labels: Mapping[str, str], mark: Sequence[int], target: IO[bytes], translate: Translate
) -> None:
    def words(message: Message) -> str:
        return str(message.translated(translate))

    name_of_mark = "_".join([CORRECTIONS, *map(str, mark)])
    book, sheet = marked_workbook(words(Message("corrections.sheet")), name_of_mark)
    set_widths(sheet, [*(width for _, width in LEADING), *map(width_for, labels.values())])
    headings = [*(words(heading) for heading, _ in LEADING), *labels.values()]
    headings[0] += f" ({name_of_mark})"  # a defined name is lost when the rows are copied, or saved as CSV
    sheet.append([text_cell(sheet, heading, "Names") for heading in headings])
    for row in rows:
        place = f"{row.sheet} {row.number}".strip()
        checksum = checksum_of({name: row.values.get(name, "") for name in labels})
        leading = [f"#{row.id}/{checksum}", place, "\n".join(map(words, row.reasons)), ""]
        own = [(row.values.get(name, ""), "Faulty" if name in row.faulty else "Supplied") for name in labels]
        sheet.append([text_cell(sheet, text, style) for text, style in [*((text, "Words") for text in leading), *own]])
    add_notes(book, words(Message("template.notes")), [[words(Message("corrections.about"))]], [100])
    book.save(target)


def read_corrections(file: IO[bytes], sheet: str, labels: Mapping[str, str]) -> dict[int, Typed]:
    """By row id. The rows may have been sorted or deleted, and the supplier's columns moved or deleted."""
    lines = iter(_lines(file, sheet))
    headings, names = next(lines, []), {label: name for name, label in labels.items()}
    known = Names(names)
    found = [(at, known.find(heading)) for at, heading in enumerate(headings) if at >= len(LEADING) and heading]
    columns = {names[label]: at for at, label in found if label}
    if len(columns) < len(found) or len(headings) < len(LEADING):
        raise Refusal(Message("corrections.headings_changed"))
    typed: dict[int, Typed] = {}
    for number, line in enumerate(lines, 2):
        if not "".join(line).strip():
            continue
        line += [""] * (len(headings) - len(line))
        reference, leave_out = REFERENCE.fullmatch(line[0].strip()), line[len(LEADING) - 1].strip().casefold()
        if reference is None or int(reference[1]) in typed:
            raise Refusal(Message("corrections.unknown_row", row=number))
        if leave_out and leave_out not in LEAVES_OUT:
            raise Refusal(Message("corrections.leave_out_unclear", row=number))
        values = {name: line[at] for name, at in columns.items()}
        typed[int(reference[1])] = Typed(values, bool(leave_out), reference[2])
    return typed


def _lines(file: IO[bytes], sheet: str) -> list[list[str]]:
    """A web process reads this, so it may be little larger than what was handed out."""
    from openpyxl import load_workbook

    too_large = Refusal(Message("corrections.too_large"))
    with ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > UNPACKED_BYTES:
            raise too_large
    lines, cells = [], 0
    try:
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        book[sheet].reset_dimensions()
        for line in _without_empty_ends(book[sheet].iter_rows(values_only=True, max_row=2 * MOST_ROWS + 1)):
            lines.append([_as_text(value) for value in line])
            if (cells := cells + len(line)) > 3 * MOST_CELLS:
                break
    except Exception as error:  # the library raises whatever the damaged part leads to
        raise Refusal(Message("corrections.unreadable")) from error
    if cells > 3 * MOST_CELLS or any(lines[2 * MOST_ROWS :]):
        raise too_large
    return lines


def _without_empty_ends(lines: Iterator[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    for line in lines:
        line = line[: 2 * MOST_COLUMNS]
        yield line[: max((at + 1 for at, value in enumerate(line) if value is not None), default=0)]


def _as_text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, float):
        text = f"{Decimal(f'{value:.15g}'):f}"
        return text + "0" if len(text.partition(".")[2]) == 3 else text  # 1.299 as text could be a thousand times more
    return "" if value is None else re.sub("(?i)_x005F(?=_x)", "", str(value))
