"""Proposes where a sheet's header is. It starts from the reader's own choice, and leaves it only on evidence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from transformations.readers.excel.xlsx_scan import Cell
from transformations.readers.header import HeadRow, below_titles
from transformations.suggest.formats.evidence import NUMBER_OR_DATE


def _is_number(cell: str) -> bool:
    return bool(NUMBER_OR_DATE.fullmatch(cell.strip()))


def _labels(row: HeadRow) -> int:
    """How many of its cells could name a column."""
    cells = {cell.strip() for cell in row.cells if cell.strip() and not _is_number(cell)}
    leading = sum(cell.endswith(":") for cell in cells)
    # "Supplier:" and the name beside it are no header, unless every name has a colon.
    return len(cells) if leading == row.filled else max(len(cells) - 2 * leading, 0)


def _stands_over_numbers(row: HeadRow, below: Sequence[HeadRow]) -> bool:
    for position, cell in enumerate(row.cells):
        values = [other.cells[position] for other in below if position < len(other.cells) and other.cells[position]]
        if cell.strip() and not _is_number(cell) and sum(map(_is_number, values)) >= 0.8 * len(values) > 0:
            return True
    return False


def propose_header(head: Sequence[HeadRow]) -> int:
    """The header's position in `head`. A block of "Supplier: …" lines can be as wide as half of the table."""
    best = below_titles(head)
    for position in range(best + 1, len(head) - 1):
        row, below = head[position], head[position + 1 :]
        gain = _labels(row) - max(map(_labels, head[best:position]))
        if gain <= 0 or _labels(row) < 0.8 * row.filled:
            continue
        follows_gap = row.number > head[position - 1].number + 1 and position - best <= len(below) + 3
        if follows_gap or (gain > 0.2 * _labels(row) and position - best < 15 and _stands_over_numbers(row, below)):
            best = position
    return best


def looks_like_data(header: Sequence[str]) -> bool:
    """Years and dates do name columns."""
    figures = [cell for cell in header if _is_number(cell) and not re.fullmatch(r"(19|20)\d\d(-.*)?", cell.strip())]
    return len(figures) * 4 >= sum(1 for cell in header if cell.strip()) > 0


def stacked_header(head: Sequence[HeadRow], position: int, merges: Sequence[tuple[Cell, Cell]]) -> tuple[int, int]:
    """The header's first position and its height: two rows where merged cells above give names to groups."""
    for top in (position - 1, position):
        if top < 0 or top + 2 >= len(head) or head[top].number + 1 != head[top + 1].number:
            continue
        upper, lower = head[top], head[top + 1]
        groups = [right for (row, left), (_, right) in merges if row == upper.number - 1 and right > left]
        is_title = upper.filled == 1 and bool(upper.cells[0].strip())
        if groups and not is_title and not any(map(_is_number, lower.cells)):
            return top, 2
    return position, 1


def runs_down(head: Sequence[HeadRow]) -> bool:
    """Whether the names are in the first column: then each row holds one kind of value, and the columns mix them."""
    rows = [row for row in head if row.filled > 1]
    if len(rows) < 3 or len({row.cells[0].strip() for row in rows if not _is_number(row.cells[0])} - {""}) < len(rows):
        return False
    kinds = [{_is_number(cell) for cell in row.cells[1:] if cell.strip()} for row in rows]
    if max(row.filled for row in rows) < 3 or any(len(kind) > 1 for kind in kinds):
        return False
    # An ordinary table of figures has lines of text too, but only above the figures.
    return {True} in kinds and {False} in kinds[1:] and (kinds[1] == {False} or {False} in kinds[kinds.index({True}) :])
