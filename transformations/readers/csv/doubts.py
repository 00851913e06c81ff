"""What the lines of a CSV file leave in doubt: a lone name on top, short lines, and quotes around whole rows."""

from __future__ import annotations

import re

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.cell_kinds import VALUE_KINDS, Kind, column_kinds, in_a_line, is_column_name, kind_of
from transformations.readers.csv.layout import Layout
from transformations.readers.odd_rows.body import Body, Cells
from transformations.table.arrays import Index, Mask
from transformations.table.table import Table

JUDGED_ROWS = 2_000  # more short rows than this, and leaving out empty cells is the file's habit
DECIMALS = re.compile(r"-?[0-9]+[.,][0-9]+")


def ask_if_one_column(layout: Layout, context: Context) -> None:
    """`Colours` above `red;blue` is a column's name as much as a title."""
    if len(layout.titles) != 1 or any(map(is_column_name, layout.header.fields)):
        return
    (title,) = layout.titles
    if any(row.holds_figures for row in layout.head) or not title.cells[0].strip().isalpha():
        return
    if len(title.cells) == 1 and title.number + 1 == layout.header.line and is_column_name(title.cells[0]):
        fields = layout.header.fields
        answers = [
            Answer(
                title.number - 1, Message("answer.one_column"), [title.cells[0], layout.dialect.separator.join(fields)]
            ),
            Answer(title.number, Message("answer.title"), [in_a_line(fields)]),
        ]
        message = Message("one_column", value=title.cells[0])
        context.report.ask(Question(message, "skip_rows", answers))
        raise Refusal(message)


def settle_quoted_lines(table: Table, spans: list[tuple[int, int, list[str]]], context: Context) -> Table:
    """`spans` are the first and last line of each quoted cell that may be rows, and its record if it is one cell."""
    numbers = table.origins[0].row_numbers[table.origins[0].index]
    rows = np.zeros(len(table), bool)
    for first, last, _ in spans:
        rows[slice(*np.searchsorted(numbers, (first, last + 1)))] = True
    if not rows.any():
        return table
    line, _, fields = spans[0]
    answers = [
        Answer("join", Message("answer.one_cell"), [in_a_line(fields)]),
        Answer("keep", Message("answer.stray_quotes"), Body(table, numbers[:0]).lines(rows)),
    ]
    return context.set_aside(table, rows, Question(Message("quoted_lines", line=line), "quoted_lines", answers))


def settle_incomplete_rows(
    table: Table, lengths: Index, width: int, is_open_ended: bool, label: str, context: Context
) -> Table:
    """`lengths` are the rows' numbers of cells, and `is_open_ended` says that the last row has no line end."""
    short, choice = lengths < width, context.reading(label).incomplete_rows
    body, rows = Body(table, lengths[:0]), np.zeros(len(table), bool)
    if choice != "keep" and len(table) and table.columns:
        if 0 < short.sum() <= min(JUDGED_ROWS, len(table) - 1):
            rows = _shifted(body, lengths, width)
        rows[-1] |= is_open_ended and _ends_within_a_value(body)
    context.tell(Message("short_rows"), table, short & ~rows)
    return body.skip_or_ask(rows, "incomplete_rows", choice, ("incomplete_rows", "short_rows.skipped"), context)


def _shifted(body: Body, lengths: Index, width: int) -> Mask:
    """Short rows whose last value belongs further right, and lines that are one row between them."""
    whole = body.cells(np.flatnonzero(lengths >= width)[:50].tolist())
    kinds, short = column_kinds(whole), np.flatnonzero(lengths < width).tolist()
    cells, rows = dict(zip(short, body.cells(short), strict=True)), body.mask(())
    for position, row in cells.items():
        length = min(int(lengths[position]), len(row))
        rows[position] |= length > 1 and _belongs_further_right(row, length - 1, kinds, whole)
        if position + 1 in cells and length + lengths[position + 1] == width + 1:
            rest = cells[position + 1][: lengths[position + 1]]
            joined = [*row[:length], *rest[1:]]
            if not _suit(rest, kinds) and _suit(joined, kinds):
                rows[position : position + 2] = True
    return rows


def _belongs_further_right(row: Cells, last: int, kinds: list[Kind], whole: list[Cells]) -> bool:
    def has_decimals(column: int) -> bool:
        return any(DECIMALS.fullmatch(other[column].strip()) for other in whole)

    if kind_of(row[0]) is not kinds[0] or last + 1 >= len(kinds):
        return False
    if DECIMALS.fullmatch(row[last].strip()) and not has_decimals(last) and has_decimals(last + 1):
        return True
    return not _suit(row[last : last + 1], kinds[last:]) and kind_of(row[last]) is kinds[last + 1]


def _suit(cells: Cells, kinds: list[Kind]) -> bool:
    pairs = ((kind_of(cell), kind) for cell, kind in zip(cells, kinds, strict=False))
    return not any(
        (own is Kind.TEXT and kind in VALUE_KINDS) or (own, kind) == (Kind.FIGURE, Kind.TEXT) for own, kind in pairs
    )


def _ends_within_a_value(body: Body) -> bool:
    """Whether the last cell is only the start of what all the cells above it are: 12,5 below 3,20 and 14,00."""
    *above, last = body.texts[-1].slice(max(len(body.table) - 50, 0)).to_pylist()
    outlines = {re.sub("[0-9]", "9", re.sub("^-?[0-9]+(?=[.,][0-9]+$)", "9", cell)) for cell in above}
    if (
        len(above) < 5
        or len(outlines) > 1
        or not re.fullmatch(r"9[.,]9+|9{8,}|9+[-./]99[-./]9+", usual := outlines.pop())
    ):
        return False
    own = re.sub("[0-9]", "9", re.sub("^-?[0-9]+", "9", last) if DECIMALS.fullmatch(usual) else last)
    return bool(own) and own != usual and usual.startswith(own)
