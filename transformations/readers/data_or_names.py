"""Whether a row holds the names of the columns below it, or is one more row of data."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from transformations.readers.cell_kinds import (
    LETTER_CODE,
    VALUE_KINDS,
    Kind,
    column_kinds,
    is_column_name,
    kind_of,
    stands_over_values,
)

PERIOD = re.compile(r"(?:19[89]|20[0-4])[0-9]")
TIER = re.compile(r"[1-9][0-9]{0,4}|[0-9]{1,3}[.,][0-9]?[1-9]")
PRICE = re.compile("[0-9][.,][0-9]{2}")
NUMBERED_NAME = re.compile("[a-zA-Z]{3}|^[a-zA-Z]+_?[0-9]{1,2}$")
Rows = Sequence[Sequence[str]]


def looks_like_data(cells: Sequence[str], below: Rows) -> bool:
    """Whether a row is more like the rows below it than like their names."""
    # Behind an article number, a word such as Pack is a value.
    names = (
        0
        if cells and kind_of(cells[0]) is Kind.FIGURE and any(map(PRICE.search, cells))
        else sum(map(is_column_name, cells))
    )
    if not cells or is_column_name(cells[0]):
        return False
    if names > 1 or _are_numbered_names(cells):
        return False
    if not below:
        return not names and any(
            kind_of(cell) is Kind.FIGURE for n, cell in enumerate(cells) if n not in _series(cells, [])
        )
    kinds, series = column_kinds(below, len(cells)), _series(cells, below)
    below = [row for row in below if list(row) != list(cells)] or below  # a header may come again on each page
    if stands_over_values(cells[:1], kinds) and not any(map(PRICE.search, cells)):
        return False
    over_values = stands_over_values(cells, kinds)
    alike = sum(
        _is_like(cell, kind, [row[position] for row in below if position < len(row)])
        for position, (cell, kind) in enumerate(zip(cells, kinds, strict=False))
        if position not in series and not (over_values and kind is Kind.TEXT)
    )
    return alike > 0 and alike >= over_values + 2 * names


def _are_numbered_names(cells: Sequence[str]) -> bool:
    """F1, F2, F3, as exports call the columns that have no names."""
    stem = cells[0].removesuffix("1")
    return len(cells) > 2 and stem[:1].isalpha() and all(cell == f"{stem}{n}" for n, cell in enumerate(cells, 1))


def _is_like(cell: str, kind: Kind, column: Sequence[str]) -> bool:
    own = kind_of(cell)
    if own is Kind.CODE and kind in (Kind.CODE, Kind.FIGURE):
        outlines = set(map(outline, set(column)))
        is_mixed = kind is Kind.CODE and 2 * len(outlines) > len(column) > 2 and not NUMBERED_NAME.search(cell)
        return is_mixed or outline(cell) in outlines
    if own is kind is Kind.TEXT:
        return not is_column_name(cell) and _reads_like(cell.strip(), [other.strip() for other in column])
    return own in VALUE_KINDS and (own is kind or kind is Kind.CODE)


def _reads_like(words: str, column: Sequence[str]) -> bool:
    """A value that comes again, a code such as BLT-A among its like, or a description that starts like another."""
    if LETTER_CODE.fullmatch(words) and not words.isalpha():
        return 2 * sum(outline(other) == outline(words) for other in column) > len(column)
    is_description = bool(re.search(r"\s.*[0-9]", words))
    return words in column or (is_description and any(other.split()[:1] == words.split()[:1] for other in column))


def outline(code: str) -> str:
    """Codes of one list are built alike; a name such as Price1 is not."""
    return re.sub("[0-9]+", "9", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", code.strip())))


def _series(cells: Sequence[str], below: Rows) -> set[int]:
    """The positions of years, and of sizes or tiers that rise from left to right."""

    def rises(row: Sequence[str]) -> bool:
        values = [row[n].strip() for n in tiers if n < len(row)]
        return all(map(TIER.fullmatch, values)) and all(
            a < b for a, b in pairwise(float(value.replace(",", ".")) for value in values)
        )

    years = {n for n, cell in enumerate(cells) if PERIOD.fullmatch(cell.strip())}
    if len(years) == 1:
        years = {n for n in years if n and cells[n].strip() > "2015"}
    tiers = [n for n, cell in enumerate(cells) if n and TIER.fullmatch(cell.strip())]
    is_whole = all(cells[n].strip().isdigit() for n in tiers)
    is_pair = len(tiers) == 2 and is_whole and 2 * sum(map(rises, below)) <= len(below)
    # Quantities stand above prices. Above other whole numbers, they may as well be an article's own.
    is_pair = is_pair and not (below and all(row[n].strip().isdigit() for row in below for n in tiers if n < len(row)))
    is_long = len(tiers) > 2 and not all(PRICE.search(cells[n]) for n in tiers)
    return years | set(tiers if (is_pair or is_long) and rises(cells) else ())


def is_plainly_header(cells: Sequence[str], below: Rows) -> bool:
    if looks_like_data(cells, below):
        return False
    kinds = column_kinds(below)
    evidence = sum(map(is_column_name, cells)) + stands_over_values(cells, kinds)
    series = _series(cells, below)
    has_values = any(kind_of(cell) in VALUE_KINDS for n, cell in enumerate(cells) if n not in series)
    return evidence > has_values
