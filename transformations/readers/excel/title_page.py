"""Tells when a workbook's first sheet may be a title page, since a few lines could also be a short list."""

from __future__ import annotations

import re

import numpy as np

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.excel.grid import Grid
from transformations.readers.excel.workbook import Workbook
from transformations.table import arrays

Lines = list[list[str]]  # the filled cells of each

MOST_LINES = 60
MOST_LONE_LINES = 20  # more are taken for a list of one column, unless a larger sheet follows
NAMED_AS_ONE = re.compile(
    r"(?i)\W*(?:cover(?: page| sheet)?|title(?: page)?|(?:table of )?contents?|index|info(?:rmation(?:s|en)?|s)?"
    r"|read ?me|instructions?|notes|legend|l[eé]gende|terms|conditions|contacts?|deckblatt|titel(?:blatt|seite)?"
    r"|inhalt(?:sverzeichnis)?|hinweise?|anleitung|agb|konditionen|kontakte?|page de garde|sommaire|cgv)\W*"
)


def refuse_title_page(book: Workbook, first: str) -> None:
    if len(book.visible) < 2 or book.grid(first).filled.sum() > MOST_LINES:
        return
    lines = _first_lines(book.grid(first))
    for name in book.visible:
        if name == first or not book.holds_data(name) or (grid := book.grid(name)).filled.sum() < 2:
            continue
        if _is_likelier_table(grid, lines, is_named=bool(NAMED_AS_ONE.fullmatch(first))):
            raise Refusal(Message("first_sheet_may_be_cover", first=first, other=name))


def _is_likelier_table(other: Grid, lines: Lines, *, is_named: bool) -> bool:
    others = _first_lines(other)
    if (is_named or _are_labels(lines)) and not _are_labels(others):
        return True
    cells, other_cells = sum(map(len, lines)), sum(int(arrays.filled(column.text).sum()) for column in other.columns)
    if 2 * sum(len(line) <= 2 or line[0].endswith(":") for line in lines) >= len(lines):
        return other_cells > 2 * cells
    # Beside a short list, a look-up sheet is narrower, and a further category or a joined sheet shares a column.
    header, other_header = ([cell.casefold() for cell in max(each, key=len)] for each in (lines, others))
    return other_cells > 5 * cells and len(other_header) >= len(header) and set(header).isdisjoint(other_header)


def _first_lines(grid: Grid) -> Lines:
    rows = np.flatnonzero(grid.filled)[:MOST_LINES]
    columns = [column.text.take(rows).to_pylist() for column in grid.columns]
    return [[cell.strip() for cell in cells if cell.strip()] for cells in zip(*columns, strict=True)]


def _are_labels(lines: Lines) -> bool:
    """Whether each is a lone cell, or starts with a label such as "Valid from:"."""
    return len(lines) <= MOST_LONE_LINES and all(len(line) < 2 or line[0].endswith(":") for line in lines)
