"""Headings between the rows and notes below them: lone texts that are no article without a price."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import distinct
from transformations.options.reading import Reading
from transformations.readers.cell_kinds import VALUE_KINDS, Kind, in_a_line, is_figure, kind_of
from transformations.readers.odd_rows.body import Body, Cells
from transformations.readers.odd_rows.captions import find_captions, is_wording
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.column import Column
from transformations.table.table import Table

HEADING = "Heading"
LAST_ROWS = 15
JUDGED = 2_000  # distinct lone texts of one column
MARKED = re.compile(
    r"[-=*#_]{2,}.*|.*:|(?:category|group|kategorie|(?:waren)?gruppe|catégorie|famille)\b.*", re.IGNORECASE
)
NOTE = re.compile(
    r"[*©].*|.*\b(?:prices|preise|prix|vat|mwst|tva|subject to|vorbehalten|valid (?:from|until)|gültig|valable"
    r"|(?:page|seite) [0-9]+|end of|(?:generated|exported|printed|erstellt) (?:on|by|at|am))\b.*"
    r"|(?:note|hinweis|stand|source|quelle) ?:.*",
    re.IGNORECASE | re.DOTALL,
)


def settle_headings(body: Body, reading: Reading, context: Context) -> Table:
    table = body.table
    if reading.headings == "keep" or len(body.texts) < 2:
        return table
    lone = _lone_cells(body)
    notes = _notes(body, lone)
    lone[notes] = -1
    headings = np.logical_or.reduce([body.mask(()), *(_headings(body, lone, n) for n in set(lone[lone >= 0].tolist()))])
    captions, rules = find_captions(body)
    if not (headings | notes | rules | (captions >= 0)).any():
        return table
    captions[notes] = -1
    above_records = np.arange(len(table)) < np.flatnonzero((lone < 0) & (captions < 0) & ~rules & ~notes).max(initial=0)
    headings |= (captions >= 0) & above_records
    notes |= rules | ((captions >= 0) & ~above_records)
    lone, rows = np.maximum(lone, captions), headings | notes
    if reading.headings is None:
        answers = body.skip_or_keep(rows)
        if headings.any():
            filled = Body(_filled_down(body, lone, headings), body.after_gaps)
            below = ~rows & (np.cumsum(headings) > 0)
            answers.append(Answer("fill_down", Message("answer.fill_down", name=HEADING), filled.lines(below)))
        message = body.about("headings", headings) if headings.any() else body.about("headings.notes", notes)
        return context.set_aside(table, rows, Question(message, "headings", answers))
    if reading.headings == "fill_down" and headings.any():
        table = _filled_down(body, lone, headings)
        table = context.pass_over(table, headings, Message("headings.filled_down", name=list(table.columns)[-1]))
        rows = notes[~headings]
    return context.pass_over(table, rows, Message("headings.skipped"))


def _lone_cells(body: Body) -> Index:
    """For each row, the position of its only filled cell, or -1. The fullest columns rule out most rows at once."""
    length = len(body.table)
    lone, open_rows, has_one = np.full(length, -1, np.int32), np.ones(length, bool), np.zeros(length, bool)
    shortest_first = sorted(body.usually_filled, key=lambda position: arrays.size_of(body.texts[position]))
    for position in dict.fromkeys((*shortest_first, *range(len(body.texts)))):
        filled = open_rows.copy()
        filled[open_rows] = ~arrays.blank(arrays.kept(body.texts[position], open_rows))
        open_rows &= ~(filled & has_one)
        has_one |= filled
        lone[filled] = position
        if not open_rows.any():
            break
    lone[~open_rows] = -1
    return lone


def _notes(body: Body, lone: Index) -> Mask:
    """The rows from the first note on, where nothing but remarks follows."""
    last = range(max(len(body.table) - LAST_ROWS, 1), len(body.table))
    first = len(body.table)
    if all(map(is_figure, body.table.columns)):  # a grid of figures has no articles to tell a note from
        return body.mask(())
    for position, cells in reversed(list(zip(last, body.cells(last), strict=True))):
        column, text = next(((n, cell.strip()) for n, cell in enumerate(cells) if cell.strip()), (0, ""))
        is_misplaced = _is_out_of_place(body, column, text)
        if lone[position] >= 0 and body.kind_at(column, text) is Kind.TEXT:
            is_set_off = body.follows_gap[position] and len(body.usually_filled) > 2 and len(text.split()) > 3
            if is_misplaced or is_set_off or (NOTE.fullmatch(text) and len(text.split()) > 1):
                first = position
        elif is_misplaced and _is_remark(body, cells):
            first = position
        else:
            break
    return body.mask(range(first, len(body.table)))


def _is_remark(body: Body, cells: Cells) -> bool:
    """A label and its value, or a sentence that its commas split."""
    values = [cell.strip() for cell in cells if cell.strip()]
    has_figures = any(kind_of(cell) is kind is Kind.FIGURE for cell, kind in zip(cells, body.kinds, strict=True))
    is_sentence = bool(NOTE.fullmatch(in_a_line(values))) or len(values[0].split()) > 3
    return (values[0].endswith(":") and len(values) == 2) or (is_sentence and not has_figures)


def _is_out_of_place(body: Body, column: int, text: str) -> bool:
    """Words where the other rows have codes or figures. A code without digits, such as MISC-A, is still a code."""
    is_code = body.kind_at(column, text) is Kind.CODE or re.fullmatch("[A-Z]+(?:[-_./][A-Z]+)+", text)
    is_key = column <= min(body.usually_filled, default=0)
    return is_key and body.kinds[column] in VALUE_KINDS and is_wording(text) and not is_code


def _headings(body: Body, lone: Index, column: int) -> Mask:
    rows, text = lone == column, body.texts[column]
    has_records = np.flatnonzero(lone < 0)
    if not len(has_records):
        return body.mask(())
    rows[has_records[-1] :] = False
    # The value of a merged cell stands in each of its rows.
    below = np.flatnonzero(rows[1:]) + 1
    rows[below] = ~arrays.as_mask(pc.equal(arrays.taken(text, below), arrays.taken(text, below - 1)))
    values = arrays.kept(text, rows)
    judged = [value.strip() for value in values.unique().slice(0, JUDGED).to_pylist()]
    if body.kinds[column] in VALUE_KINDS:
        if any(_is_out_of_place(body, column, value) for value in judged):
            misplaced = arrays.each_distinct(
                values, lambda value: _is_out_of_place(body, column, value.strip()), "bool"
            )
            rows[rows.copy()] = arrays.as_mask(misplaced)
            return rows
        return body.mask(())
    if not any(map(is_wording, judged)):
        return body.mask(())

    # Among names, a lone one may be an article without a price, or go on from the row above. Headings stand out.
    capitals = sum(row[column].isupper() for row in body.sample) * 4 < len(body.sample)

    def stands_out(value: str) -> bool:
        return bool(MARKED.fullmatch(value.strip())) or (
            capitals and value.isupper() and kind_of(value) is Kind.TEXT and len(value) > 4
        )

    opens_table = bool(rows[: has_records[0]].any())
    is_own_column = body.kinds[column] is Kind.EMPTY or (
        column > 0 and body.kinds[0] in VALUE_KINDS and len(body.usually_filled) > 2
    )
    are_titles = all(is_wording(value) and value[0].isupper() for value in judged) and not (rows[1:] & rows[:-1]).any()
    if is_own_column and (opens_table or (are_titles and _all_others_have_codes(body))):
        return rows
    fewest = 1 if len(body.usually_filled) > 2 else 2
    if opens_table and fewest <= rows.sum() <= len(has_records) and _all_others_are_full(body):
        return rows
    marked = rows & body.follows_gap
    if any(map(stands_out, judged)) and (column == 0 or opens_table):
        marked[rows] |= arrays.as_mask(arrays.each_distinct(values, stands_out, "bool"))
    return marked | (rows & (np.arange(len(rows)) < has_records[0]) & marked.any())


def _all_others_have_codes(body: Body) -> bool:
    return body.kinds[0] in VALUE_KINDS and all(row[0].strip() for row in body.sample)


def _all_others_are_full(body: Body) -> bool:
    """Where articles leave all sorts of cells empty, a lone name is one more of them."""
    full = sum(all(row[column].strip() for column in body.usually_filled) for row in body.sample)
    return full >= 0.8 * len(body.sample)


def _filled_down(body: Body, lone: Index, headings: Mask) -> Table:
    """Headings that follow each other are a group and its subgroup, and are joined."""
    positions, texts = np.flatnonzero(headings).tolist(), list[str]()
    for number, (position, cells) in enumerate(zip(positions, body.cells(positions), strict=True)):
        above = [texts[-1]] if number and positions[number - 1] == position - 1 else []
        texts.append(" > ".join([*above, cells[lone[position]].strip()]))
    column = Column(arrays.taken(arrays.texts(texts), np.cumsum(headings) - 1))
    return body.table.with_column(distinct(HEADING, body.table.columns), column)
