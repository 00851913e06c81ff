"""Tells when a workbook's first sheet may be a title page, since a few lines could also be a short list."""

from __future__ import annotations

import numpy as np

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.excel.grid import Grid
from transformations.readers.excel.workbook import Workbook
from transformations.table import arrays

MOST_LINES = 60
MOST_LONE_LINES = 20  # more are taken for a list of one column, unless a larger sheet follows


def refuse_title_page(book: Workbook, first: str) -> None:
    if (lines := _sparse_lines(book.grid(first))) is None:
        return
    for name in book.visible:
        if name == first or not book.holds_data(name) or (grid := book.grid(name)).filled.sum() < 2:
            continue
        is_only_table = _are_labels(lines) and not _are_labels(_sparse_lines(grid))
        if is_only_table or _cells(grid) > 2 * sum(map(len, lines)):
            raise Refusal(Message("first_sheet_may_be_cover", first=first, other=name))


def _sparse_lines(grid: Grid) -> list[list[str]] | None:
    """The filled cells of each line, if there are few lines and at least half have one or two, or a label."""
    if len(rows := np.flatnonzero(grid.filled)) > MOST_LINES:
        return None
    columns = [column.text.take(rows).to_pylist() for column in grid.columns]
    lines = [[cell.strip() for cell in cells if cell.strip()] for cells in zip(*columns, strict=True)]
    return lines if 2 * sum(len(line) <= 2 or line[0].endswith(":") for line in lines) >= len(lines) else None


def _are_labels(lines: list[list[str]] | None) -> bool:
    """Whether each is a lone cell, or starts with a label such as "Valid from:"."""
    if lines is None or len(lines) > MOST_LONE_LINES:
        return False
    return all(len(line) < 2 or line[0].endswith(":") for line in lines)


def _cells(grid: Grid) -> int:
    return sum(int(arrays.filled(column.text).sum()) for column in grid.columns)
