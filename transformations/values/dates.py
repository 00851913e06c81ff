"""Reads dates in any usual spelling. The order of day and month is decided once for the column, never guessed."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from transformations.names import fold
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column, Writer
from transformations.values.numbers import Settle

MONTH_NAMES = (
    "january jan januar jänner janvier janv",
    "february feb februar février févr fevrier fevr fév",
    "march mar märz mär mrz maerz mars",
    "april apr avril avr",
    "may mai",
    "june jun juni juin",
    "july jul juli juillet juil",
    "august aug août aout",
    "september sep sept septembre",
    "october oct oktober okt octobre",
    "november nov novembre",
    "december dec dezember dez décembre déc decembre",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
CLOCK = (
    r"(?:T|,? +)(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?"
    r"(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[-+][0-9]{2}:?[0-9]{2}))?$"
)
MIDNIGHT = r"(?:T| )(?:0?0:00(?::00(?:[.,]0+)?)?(?:[^:.,0-9]|$)|12:00(?::00)? ?[Aa][Mm])"
YEAR_FIRST = re.compile(r"([0-9]{4})([-/.])([0-9]{1,2})\2([0-9]{1,2})|((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})")
YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
RUN_TOGETHER = re.compile("%[dmYy]%[dmYy]")
DAY, MONTH, YEAR = (
    r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?",
    r"(?P<month>[^\W\d]+)\.?",
    "(?P<year>[0-9]{4}|[0-9]{2})",
)
WORDED = [re.compile(f"{DAY}[- /]?{MONTH},?[- /]?{YEAR}"), re.compile(f"{MONTH} {DAY},? {YEAR}")]


class Readings(NamedTuple):
    day_first: str | None = None
    month_first: str | None = None
    dotted: bool = False
    short_year: bool = False


@dataclass(frozen=True)
class Dates:
    values: Text  # ISO dates; null for anything else
    ambiguous: Mask
    timed: Mask  # a time other than midnight was dropped
    short_year: Mask


def read_dates(column: Column, settle: Settle, input_format: str | None) -> Dates:
    text = arrays.trimmed(column.text)
    timed = np.zeros(len(text), bool)
    proved: set[str] = set()
    clocked = arrays.found(text, CLOCK)
    timed[clocked] = ~arrays.found(arrays.kept(text, clocked), MIDNIGHT)
    days = arrays.patched(text, clocked, lambda part: pc.replace_substring_regex(part, CLOCK, ""))
    if input_format:
        has_clock = re.search("%[HIXcT]", input_format)
        moments = arrays.each_distinct(text if has_clock else days, lambda value: _as_stated(value, input_format))
        timed |= arrays.found(moments, "T")
        stated = pc.utf8_slice_codeunits(moments, 0, 10)
        days = pc.coalesce(stated, days)
        if stated.null_count < len(stated) and (leading := re.match(r"%([dm])\W+%[dm]", input_format)):
            proved.add("day" if leading[1] == "d" else "month")

    encoded = arrays.whole(days).dictionary_encode()
    readings = [_readings(value) for value in encoded.dictionary.to_pylist()]
    index = arrays.as_index(encoded.indices)
    supplied = (readings[n] for n in np.flatnonzero(np.bincount(index[column.rows_of(Writer.SUPPLIER)])))
    proved |= {"day" if r.day_first else "month" for r in supplied if bool(r.day_first) != bool(r.month_first)}
    order = settle("order", proved)
    chosen = [_choose(reading, order) for reading in readings]
    valid = np.array([value is not None for value in chosen], bool)[index]
    ambiguous = np.array([bool(reading.day_first) for reading in readings], bool)[index] & ~valid
    short_year = np.array([reading.short_year for reading in readings], bool)[index] & valid
    return Dates(arrays.texts(chosen).take(encoded.indices), ambiguous, timed & valid, short_year)


def _as_stated(value: str, input_format: str) -> str | None:
    try:
        moment = datetime.strptime(value, input_format)
    except ValueError:
        return None
    # Without separators, a lost zero shifts the rest: under %d%m%Y, 1032024 would be the 10th of March.
    if RUN_TOGETHER.search(input_format) and _digit_count(value) < _digit_count(moment.strftime(input_format)):
        return None
    return moment.date().isoformat() + ("" if moment.time() == time() else "T")


def _digit_count(text: str) -> int:
    """In its longest run."""
    return max(map(len, re.findall("[0-9]+", text)), default=0)


def _choose(reading: Readings, order: frozenset[str]) -> str | None:
    day_first, month_first = reading.day_first, reading.month_first
    if not day_first or not month_first or day_first == month_first:
        return day_first or month_first
    if order == {"day"} or (not order and reading.dotted):
        return day_first
    return month_first if order == {"month"} else None


def _readings(value: str) -> Readings:
    if found := YEAR_FIRST.fullmatch(value):
        only = _iso(*(found.group(1, 3, 4) if found[1] else found.group(5, 6, 7)))
        return Readings(only, only)
    if found := YEAR_LAST.fullmatch(value):
        first, mark, second, year = found.groups()
        if len(year) == 2 and mark == "-":
            return Readings()  # 24-01-31 may as well start with the year
        return Readings(_iso(year, second, first), _iso(year, first, second), mark == ".", len(year) == 2)
    for pattern in WORDED:
        if (found := pattern.fullmatch(fold(value))) and found["month"] in MONTHS:
            only = _iso(found["year"], str(MONTHS[found["month"]]), found["day"])
            return Readings(only, only, short_year=len(found["year"]) == 2)
    return Readings()


def _iso(year: str, month: str, day: str) -> str | None:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # as strptime does
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
