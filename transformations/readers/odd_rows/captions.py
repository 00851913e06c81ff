"""Headings and ruled lines that fill more than one cell of their row."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.names import fold
from transformations.readers.cell_kinds import (
    LETTER_CODE,
    VALUE_KINDS,
    Kind,
    count_filled,
    is_column_name,
    is_figure,
    kind_of,
)
from transformations.readers.data_or_names import PRICE
from transformations.readers.first_row import header_cells
from transformations.readers.odd_rows.body import Body, Cells
from transformations.table import arrays
from transformations.table.arrays import Index, Mask

MOST_JUDGED = 20_000  # what more rows have in common is the table's habit
RULE = re.compile(r"(?:[-=_]{2,}|[-–]$)")
AMOUNT = r"^(?:[1-9][0-9]{0,5}(?:[.,][0-9]{1,2})?|0[.,]0?[1-9])$"
ZERO = re.compile(r"[0.,\s€$£-]*")
CHAPTER = re.compile(r"[0-9]{1,2}\.?")
GROUP_LABEL = re.compile(r"(?i).*:|category|group|kategorie|(?:waren)?gruppe|catégorie|famille")


def find_captions(body: Body) -> tuple[Index, Mask]:
    """For each row, the position of the cell that holds its heading, or -1; and the rows that are ruled lines."""
    captions, rules = np.full(len(body.table), -1, np.int32), body.mask(())
    header, positions = header_cells(body.table), _suspects(body)
    for position, cells in zip(positions, body.cells(positions), strict=True):
        values = list(filter(None, map(str.strip, cells)))
        if len(values) < 2:
            continue
        if all(map(RULE.fullmatch, values)):
            rules[position] = True
        elif heads_a_group(cells, header) or _is_merged(body, cells, values):
            captions[position] = 0
        elif _has_no_article(body, cells):
            is_label = CHAPTER.fullmatch(values[0]) or GROUP_LABEL.fullmatch(values[0])
            captions[position] = [cell.strip() for cell in cells].index(values[1]) if is_label else 0
    return captions, rules


def heads_a_group(cells: Cells, header: Cells) -> bool:
    """A repeat of the header whose first cell names the group below it."""
    repeats = len(header) > 2 and all(
        fold(cell) == fold(name) for cell, name in zip(cells[1:], header[1:], strict=True)
    )
    return (
        repeats and all(header[1:3]) and is_wording(cells[0]) and not is_column_name(cells[0]) and cells[0] != header[0]
    )


def is_wording(text: str) -> bool:
    return kind_of(text) is Kind.TEXT and bool(re.search(r"[^\W\d_]{2}|^\W{3,}$", text))


def _suspects(body: Body) -> list[int]:
    signs = [
        body.where_no_figure(pc.equal, 0, 1),
        body.where_no_figure(lambda text: pc.equal(text, list(body.table.columns)[1]), 1),
        body.where_no_figure(lambda text: pc.match_substring_regex(text, f"^{RULE.pattern}"), 0),
    ]
    if body.kinds[0] in VALUE_KINDS:
        sparse = body.empty_in(body.usually_filled[1:5])
        sparse[sparse.copy()] = arrays.found(arrays.kept(body.texts[0], sparse), r"\pL{3}|^[0-9]{1,2}\.?$")
        signs.append(sparse)
    suspects = np.logical_or.reduce([body.mask(()), *(rows for rows in signs if np.count_nonzero(rows) <= MOST_JUDGED)])
    # A row with an amount is an article. Ruling those out here spares judging thousands one by one.
    for position, name in enumerate(body.table.columns):
        if position and body.kinds[position] is Kind.FIGURE and name[:1].isalpha() and suspects.any():
            suspects[suspects.copy()] = ~arrays.found(arrays.kept(body.texts[position], suspects), AMOUNT)
    return [int(row) for row in np.flatnonzero(suspects)]


def _is_merged(body: Body, cells: Cells, values: list[str]) -> bool:
    """Some programs export a merged cell by writing its text into each of its columns."""
    over_values = any(cells[position].strip() for position in body.value_columns if position)
    return over_values and len(set(values)) == 1 and is_wording(cells[0]) and len(values) >= len(body.usually_filled)


def _has_no_article(body: Body, cells: Cells) -> bool:
    """Words or a chapter's number where the others have article numbers, and no amount."""
    if body.kinds[0] not in VALUE_KINDS or all(cells[n].strip() for n in body.usually_filled):
        return False
    key, amounts = cells[0].strip(), [cells[n] for n in body.value_columns if n and body.kinds[n] is Kind.FIGURE]
    if not amounts or any(is_figure(cell) and not ZERO.fullmatch(cell) for cell in amounts):
        return False
    if any(PRICE.search(cell) and kind_of(cell) is Kind.FIGURE and not ZERO.fullmatch(cell) for cell in cells):
        return False
    if CHAPTER.fullmatch(key):
        priced = [row[0].strip() for row in body.sample if all(row[n].strip() for n in body.usually_filled)]
        return min(map(len, priced), default=0) > 3 and count_filled(cells) == 2
    return is_wording(key) and not LETTER_CODE.fullmatch(key) and not re.fullmatch(r"\w+(?:[-_/]\w+)+", key)
