"""Finds where a sheet's header and data lie."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from transformations.budget import spend
from transformations.context import Context
from transformations.messages.message import Message
from transformations.options.formats import Sheet
from transformations.readers.excel.workbook import Grid
from transformations.readers.first_row import Start, check_headless, expects_no_header, settle_start, trust_header
from transformations.readers.header import (
    HEAD_ROWS,
    HeadRow,
    Spellings,
    find_header,
    stack_start,
)
from transformations.table import arrays
from transformations.table.column import Column


@dataclass(frozen=True)
class SheetLayout:
    grid: Grid  # transposed, if the sheet is
    titles: list[HeadRow]
    header: list[str]
    first_row: int  # of the data, from 0


def lay_out(grid: Grid, option: Sheet, wanted: Sequence[Spellings], context: Context, label: str = "") -> SheetLayout:
    """Without a `label`, the sheet is only looked at, and nothing is asked."""
    skip, reading = option.skip_rows or 0, context.reading(label)
    if option.transpose:
        context.limits.check_table(Message("subject.transposed", name=grid.name), len(grid.columns), grid.height - skip)
        grid, skip = _transposed(grid, min(skip, grid.height)), 0
    rows = (np.flatnonzero(grid.filled[skip:])[:HEAD_ROWS] + skip).tolist()
    head = head_rows(grid, rows, option.header_rows)
    pass_titles = option.skip_rows is None and not option.transpose
    stacked = option.header_rows > 1 and pass_titles
    start = stack_start(head_rows(grid, rows, 1), option.header_rows) if stacked else 0
    pass_titles &= option.header_rows == 1
    is_headless = expects_no_header(reading, wanted)
    sought = [] if is_headless else wanted
    subject, pass_remarks = Message("subject.sheet", name=grid.name), reading.second_table != "keep"
    position = start + find_header(
        head[start:], sought, pass_titles=pass_titles, subject=subject, pass_remarks=pass_remarks
    )
    if not head:
        return SheetLayout(grid, [], [], grid.height)
    if is_headless:
        check_headless(head[position:], wanted, subject)
    if label and not is_headless and not pass_titles:
        trust_header(label, context)
    is_plain = bool(label) and option.header_rows == 1
    found = settle_start(head, position, wanted, label, context) if is_plain else Start(position)
    header = [] if found.header is None else head[found.header].cells
    first_row = rows[found.titles] + (option.header_rows if found.first_row is None else 0)
    return SheetLayout(grid, head_rows(grid, rows[: found.titles], 1), header, first_row)


def head_rows(grid: Grid, rows: list[int], height: int) -> list[HeadRow]:
    """Each of these rows as a header would read, with the rows below it if the header is stacked."""
    needed = sorted({row + n for row in rows for n in range(height) if row + n < grid.height})
    if not needed:
        return []
    wanted = np.isin(np.arange(needed[-1] + 1), needed)
    by_column = [arrays.kept(column.text.slice(0, len(wanted)), wanted).to_pylist() for column in grid.columns]
    cells = dict(zip(needed, map(list, zip(*by_column, strict=True)), strict=True))
    if height == 1:
        return [HeadRow(row + 1, cells[row]) for row in rows]
    for (top, left), (_, right) in grid.merges:
        if top in cells and left < len(grid.columns):
            span = range(left, min(right + 1, len(grid.columns)))
            spend(len(cells[top][left]) * len(span))
            cells[top][span.start : span.stop] = [cells[top][left]] * len(span)
    stacks = (zip(*(cells[n] for n in range(row, row + height) if n in cells), strict=True) for row in rows)
    return [
        HeadRow(row + 1, [" ".join(filter(None, map(str.strip, parts))) for parts in stack])
        for row, stack in zip(rows, stacks, strict=True)
    ]


def _transposed(grid: Grid, skip: int) -> Grid:
    everything = Column.stacked(grid.columns)
    everything = replace(everything, text=arrays.whole(everything.text))
    starts = np.arange(len(grid.columns)) * grid.height
    merges = [
        ((left, top - skip), (right, bottom - skip)) for (top, left), (bottom, right) in grid.merges if top >= skip
    ]
    return Grid(grid.name, [everything.take(starts + row) for row in range(skip, grid.height)], merges)
