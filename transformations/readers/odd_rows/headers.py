"""Repeats of the header, and the header of a second table."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import Names, fold
from transformations.options.reading import Reading
from transformations.readers.cell_kinds import (
    LETTER_CODE,
    VALUE_KINDS,
    Kind,
    column_kinds,
    in_a_line,
    is_column_name,
    kind_of,
    stands_over_values,
)
from transformations.readers.first_row import header_cells
from transformations.readers.header import column_names
from transformations.readers.odd_rows.body import SHOWN, Body, Cells
from transformations.readers.odd_rows.captions import heads_a_group
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.table import Table

BYTE_ORDER_MARK = "\ufeff"  # where files were put end to end
MOST_TRIED = 300  # rows that are compared with those below them


def settle_further_headers(body: Body, reading: Reading, context: Context) -> Table:
    table, header = body.table, header_cells(body.table)
    if reading.second_table == "keep" or (len(header) == 1 and body.kinds[0] is Kind.TEXT):
        return table
    headers = _further_headers(body, header)
    repeats = body.mask(position for position, cells in headers.items() if repeats_header(cells, header))
    own = body.mask(headers) & ~repeats
    # Two equal rows on top may as well be data, unless their words are names.
    repeats[0] &= any(map(is_column_name, header)) or stands_over_values(header, body.kinds) > 0
    others: dict[tuple[str, ...], Mask] = defaultdict(lambda: body.mask(()))
    for start, end in zip(headers, [*list(headers)[1:], len(table)], strict=False):
        if own[start]:
            others[tuple(headers[start])][start:end] = True
    rows = np.logical_or.reduce([own, *others.values()])
    if not others:
        return context.pass_over(table, repeats, Message("header_repeated"))
    if reading.second_table == "append":
        table = context.pass_over(_by_own_names(table, others), own, Message("second_table.appended"))
    elif reading.second_table == "skip":
        table = context.pass_over(table, rows, Message("second_table.skipped"))
    else:
        appended = Body(_by_own_names(table, others), body.after_gaps)
        last_above = body.mask(np.flatnonzero(~repeats[: own.argmax()])[-1:].tolist())
        answers = [
            Answer(
                "append",
                Message("answer.append_table"),
                [in_a_line(appended.table.columns), *appended.lines(rows & ~own)[: SHOWN - 1]],
            ),
            Answer("skip", Message("answer.skip_table"), [in_a_line(header), *body.lines(last_above)]),
            Answer("keep", Message("answer.keep_table"), [in_a_line(header), *body.lines(rows)[: SHOWN - 1]]),
        ]
        table = context.set_aside(table, rows, Question(body.about("second_table", own), "second_table", answers))
    return context.pass_over(table, np.isin(table.ids, body.table.ids[repeats]), Message("header_repeated"))


def _further_headers(body: Body, header: Cells) -> dict[int, Cells]:
    spellings = arrays.texts(
        [spelt for name in header if name for spelt in (name, name.upper(), name.lower(), name.title())]
    )
    longest = pc.max(pc.binary_length(spellings)).as_py() or 0

    def is_name(text: Text) -> pa.Array:
        rows = arrays.as_mask(pc.less_equal(pc.binary_length(text), longest))
        rows[rows.copy()] = arrays.as_mask(pc.is_in(arrays.kept(text, rows), spellings))
        return pa.array(rows)

    named = np.logical_or.reduce([arrays.where(is_name, text) for text in body.texts[:2]])
    # Words where the table has figures or codes.
    valued = [body.texts[position] for position in body.usually_filled if body.kinds[position] in VALUE_KINDS]
    worded = np.full(len(named), bool(valued))
    for text in valued[1:2]:  # far quicker than slicing, and rules out nearly every row
        worded &= arrays.where(lambda part: pc.greater_equal(part, "A"), text)
    for text in valued[:2]:
        starts = pc.utf8_slice_codeunits(arrays.kept(text, worded), 0, 2)
        worded[worded.copy()] = arrays.as_mask(pc.utf8_is_alpha(starts)) & arrays.filled(starts)
    set_off = body.follows_gap | np.roll(body.follows_gap, 1)  # a title may stand between
    found: dict[int, Cells] = {}
    positions = np.flatnonzero(_within(named, 100_000) | _within(worded, 2_000) | _within(set_off, 2_000)).tolist()
    tried = 0
    for position, cells in zip(positions, body.cells(positions), strict=True):
        if repeats_header(cells, header):
            found[position] = cells
        elif position and tried < MOST_TRIED and _may_be_header(cells, header):
            tried += 1
            below = body.cells(range(position + 1, min(position + 6, len(named))))
            if is_header(cells, header, below, follows_gap=bool(set_off[position])) or (
                set_off[position] and _lacks_code(cells, body.kinds, below)
            ):
                found[position] = cells
    return found


def _within(rows: Mask, most: int) -> Mask:
    """What so many rows have in common is the table's habit, and tells nothing."""
    return rows if np.count_nonzero(rows) <= most else np.zeros(len(rows), bool)


def repeats_header(cells: Cells, header: Cells) -> bool:
    pairs = zip(cells, header, strict=True)
    return any(header) and all(
        fold(cell.removeprefix(BYTE_ORDER_MARK)).strip('"') == fold(name).strip('"') for cell, name in pairs
    )


def _may_be_header(cells: Cells, header: Cells) -> bool:
    values = [cell.strip() for cell in cells if cell.strip()]
    if (
        len(values) < 2
        or heads_a_group(cells, header)
        or len(set(values)) < len(values)
        or (kind_of(values[0]) in VALUE_KINDS and values[0] not in header)
    ):
        return False
    if LETTER_CODE.fullmatch(values[0]) and not (
        is_column_name(values[0]) or values[0] in header or values[1].isupper()
    ):
        return False
    is_wording = all(kind_of(value) is Kind.TEXT and len(value) < 30 for value in values)
    return not values[0].endswith(":") and (
        is_wording or any(value in header or is_column_name(value) for value in values)
    )


def is_header(cells: Cells, header: Cells, below: list[Cells], *, follows_gap: bool) -> bool:
    if not _may_be_header(cells, header):
        return False
    values, known = [cell for cell in cells if cell.strip()], Names(header)
    own = sum(known.find(value) is not None for value in values)
    names = sum(known.find(value) is not None or is_column_name(value) for value in values)
    over_values = stands_over_values(cells, column_kinds(below))
    if own > 1 and 2 * own >= len(values) and (below or own == len(header)):
        return True
    if follows_gap:
        return names > 2 or (over_values > 0 and names > 1) or over_values > 1
    return over_values > 0 and names > 1 and 2 * names >= len(values)


def _lacks_code(cells: Cells, kinds: list[Kind], below: list[Cells]) -> bool:
    """Words where the articles above have their numbers, and figures below them."""
    is_wording = not any(kind_of(cell) in VALUE_KINDS for cell in cells)
    return is_wording and bool(
        stands_over_values(cells[:1], kinds) and stands_over_values(cells[1:], column_kinds(below)[1:])
    )


def _by_own_names(table: Table, others: dict[tuple[str, ...], Mask]) -> Table:
    """Moves the cells of other tables into the columns that their own headers name."""
    given, empty, columns = list(table.columns.values()), Column.of("", len(table)), dict(table.columns)
    for cells, rows in others.items():
        known = Names(columns)
        sources = {
            known.find(name) or name: column
            for name, cell, column in zip(column_names(cells), cells, given, strict=True)
            if cell.strip() or not arrays.blank(arrays.kept(column.text, rows)).all()
        }
        for name in dict.fromkeys((*columns, *sources)):
            columns[name] = columns.get(name, empty).where(rows, sources.get(name, empty))
    return table.with_columns(columns)
