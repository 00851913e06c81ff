"""Reads dates in any usual spelling. The caller settles the order of day and month where a value has two."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.names import fold
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column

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


ByOrder = Mapping[str, Mask]
# Given the rows that prove "day" or "month" first and those in doubt: the rows to read in each order. Under "neither"
# are those of which nothing is known, where points still say that the day is first, as they do wherever they are used.
Orders = Callable[[ByOrder, Mask], ByOrder]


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


def read_dates(column: Column, orders: Orders, input_format: str | None) -> Dates:
    text = arrays.trimmed(column.text)
    timed, days = _without_clock(text)
    if input_format:
        has_clock = re.search("%[HIXcT]", input_format)
        moments = arrays.each_distinct(text if has_clock else days, lambda value: _as_stated(value, input_format))
        timed |= arrays.found(moments, "T")
        days = pc.coalesce(pc.utf8_slice_codeunits(moments, 0, 10), days)
    found = _ColumnReadings(days, input_format)
    doubtful = found.rows(lambda reading: reading.day_first and reading.month_first not in (None, reading.day_first))
    settled = orders(found.proofs(), doubtful)
    by_day, by_month, unknown = (settled.get(order, doubtful & False) for order in ("day", "month", "neither"))
    by_day = by_day | (unknown & found.rows(lambda reading: reading.dotted))
    ambiguous = doubtful & ~by_day & ~by_month
    values = found.values(lambda reading: reading.day_first or reading.month_first)
    if (by_month & doubtful).any():
        values = pc.if_else(pa.array(by_month & doubtful), found.values(lambda reading: reading.month_first), values)
    values = pc.if_else(pa.array(ambiguous), None, values) if ambiguous.any() else values
    valid = arrays.as_mask(values.is_valid())
    return Dates(values, ambiguous, timed & valid, found.rows(lambda reading: reading.short_year) & valid)


def order_proofs(column: Column) -> tuple[ByOrder, Mask]:
    """The rows that prove each order, and those that hold a date at all."""
    found = _ColumnReadings(_without_clock(arrays.trimmed(column.text))[1], None)
    return found.proofs(), found.rows(lambda reading: reading.day_first or reading.month_first)


def both_orders(value: str) -> list[str]:
    """The ISO dates that one value can stand for."""
    readings = _readings(re.sub(CLOCK, "", value.strip()))
    return [day for day in (readings.day_first, readings.month_first) if day]


def _without_clock(text: Text) -> tuple[Mask, Text]:
    """The rows that have a time other than midnight, and the days alone."""
    timed, clocked = np.zeros(len(text), bool), arrays.found(text, CLOCK)
    timed[clocked] = ~arrays.found(arrays.kept(text, clocked), MIDNIGHT)
    return timed, arrays.patched(text, clocked, lambda part: pc.replace_substring_regex(part, CLOCK, ""))


class _ColumnReadings:
    """Each distinct value is read once."""

    def __init__(self, days: Text, input_format: str | None) -> None:
        encoded = arrays.whole(days).dictionary_encode()
        self.indices, self.index = encoded.indices, arrays.as_index(encoded.indices)
        self.readings = [_within(input_format, value) for value in encoded.dictionary.to_pylist()]

    def rows(self, test: Callable[[Readings], object]) -> Mask:
        return np.array([bool(test(reading)) for reading in self.readings], bool)[self.index]

    def values(self, choose: Callable[[Readings], str | None]) -> Text:
        return arrays.texts(list(map(choose, self.readings))).take(self.indices)

    def proofs(self) -> ByOrder:
        return {
            "day": self.rows(lambda reading: reading.day_first and not reading.month_first),
            "month": self.rows(lambda reading: reading.month_first and not reading.day_first),
        }


def _within(input_format: str | None, value: str) -> Readings:
    """A stated format admits other separators, but no other order."""
    readings = _readings(value)
    if not input_format or not YEAR_LAST.fullmatch(value):
        return readings
    order = "".join(re.findall("%-?([dmyY])", input_format)).lower()
    only = {"dmy": readings.day_first, "mdy": readings.month_first}.get(order)
    return Readings(only, only, short_year=readings.short_year)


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
