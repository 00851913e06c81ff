"""Turns the values of one workbook column into text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from python_calamine import CellError

from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.values.decimals import written

EXACT_BELOW = 2**53
LONG_FROM = 10**15  # spreadsheets keep 15 digits, and put zeros after them
DURATION = re.compile(
    r"(-?)P(?:0+Y)?(?:0+M)?(?:(\d{1,6})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,12}(?:\.\d+)?)S)?)?"
)
NUMBER_TYPES = {float, int}
NOTHING = type(None)


@dataclass
class Oddities:
    """Cells that need a second look, by their position in the column."""

    errors: list[tuple[int, str]] = field(default_factory=list)
    long: list[int] = field(default_factory=list)
    has_times: bool = False  # the loader makes a time of day of a negative date


def read_cells(values: Sequence[Any], oddities: Oddities) -> Column:
    kinds = set(map(type, values))
    if kinds <= {str, NOTHING}:
        return Column(arrays.texts(values).fill_null(""))
    if len(kinds) == 1 and kinds <= NUMBER_TYPES:
        cells, types = np.fromiter(values, np.float64, len(values)), None
    else:
        cells, types = (np.fromiter(items, object, len(values)) for items in (values, map(type, values)))
    text = arrays.repeated("", len(values))
    known = np.zeros(len(values), bool)
    for kind in kinds - {NOTHING}:
        rows = np.ones(len(values), bool) if types is None else types == kind
        if kind in NUMBER_TYPES:
            numbers = cells[rows].astype(np.float64)
            if not (finite := np.isfinite(numbers)).all():
                oddities.errors += [(row, "#NUM!") for row in np.flatnonzero(rows)[~finite].tolist()]
                rows[rows.copy()], numbers = finite, numbers[finite]
            known |= rows
            if (long := np.abs(numbers) >= LONG_FROM).any():
                cut = long & ((numbers % 10 == 0) | (np.abs(numbers) >= EXACT_BELOW))
                oddities.long += np.flatnonzero(rows)[cut].tolist()
            text = arrays.replaced(text, rows, number_text(numbers))
        elif kind is CellError:
            oddities.errors += [(row, values[row].value) for row in np.flatnonzero(rows).tolist()]
        elif kind is str:
            text = arrays.replaced(text, rows, arrays.texts(cells[rows]))
        else:
            oddities.has_times |= kind is time
            spelt = {value: _spelling(value) for value in set(cells[rows])}
            text = arrays.replaced(text, rows, arrays.texts(list(map(spelt.__getitem__, cells[rows]))))
    return Column(text, known if known.any() else None)


def number_text(numbers: NDArray[np.float64]) -> Text:
    whole = (numbers == np.floor(numbers)) & (np.abs(numbers) < EXACT_BELOW)
    text = arrays.as_text(np.where(whole, numbers, 0).astype(np.int64))
    if whole.all():
        return text
    # Arrow gives the shortest spelling that reads back equal, which is right unless it has over 15 digits.
    others = pa.array(numbers[~whole]).cast(pa.string())
    unwieldy = arrays.as_mask(pc.or_(pc.greater(pc.binary_length(others), 16), pc.match_substring(others, "e")))
    short = [written(Decimal(f"{number:.15g}")) for number in numbers[~whole][unwieldy].tolist()]
    return arrays.replaced(text, ~whole, arrays.replaced(others, unwieldy, arrays.texts(short)))


def duration_text(iso: str) -> str:
    """Strict xlsx and ods store PT36H0M0S. Empty if it is no duration."""
    if not (found := DURATION.fullmatch(iso)):
        return ""
    days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
    return _spelling(timedelta(days, seconds, minutes=minutes, hours=hours) * (-1 if found[1] else 1))


def _spelling(value: bool | date | time | timedelta) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value < timedelta() else ''}{hours:02}{(datetime.min + rest).time().isoformat()[2:]}"
    return value.isoformat().removesuffix("T00:00:00")
