"""Proposes the shape of a sheet's header: stacked, or running down. Where it is, the reader finds."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.messages.message import Message
from transformations.readers import first_row
from transformations.readers.cell_kinds import is_figure
from transformations.readers.excel.xlsx_scan import Cell
from transformations.readers.header import HeadRow, find_header


def propose_header(head: Sequence[HeadRow]) -> int:
    return find_header(head, [], pass_titles=True, subject=Message("subject.file"))


def looks_like_data(header: Sequence[str]) -> bool:
    return first_row.looks_like_data(header, [])


def stacked_header(head: Sequence[HeadRow], position: int, merges: Sequence[tuple[Cell, Cell]]) -> tuple[int, int]:
    """The header's first position and its height: two rows where merged cells above give names to groups."""
    for top in (position - 1, position):
        if top < 0 or top + 2 >= len(head) or head[top].number + 1 != head[top + 1].number:
            continue
        upper, lower = head[top], head[top + 1]
        groups = [right for (row, left), (_, right) in merges if row == upper.number - 1 and right > left]
        is_title = upper.filled == 1 and bool(upper.cells[0].strip())
        if groups and not is_title and not any(map(is_figure, lower.cells)):
            return top, 2
    return position, 1


def runs_down(head: Sequence[HeadRow]) -> bool:
    """Whether the names are in the first column: then each row holds one kind of value, and the columns mix them."""
    rows = [row for row in head if row.filled > 1]
    if len(rows) < 3 or len({row.cells[0].strip() for row in rows if not is_figure(row.cells[0])} - {""}) < len(rows):
        return False
    kinds = [{is_figure(cell) for cell in row.cells[1:] if cell.strip()} for row in rows]
    if max(row.filled for row in rows) < 3 or any(len(kind) > 1 for kind in kinds):
        return False
    # An ordinary table of figures has lines of text too, but only above the figures.
    return {True} in kinds and {False} in kinds[1:] and (kinds[1] == {False} or {False} in kinds[kinds.index({True}) :])
