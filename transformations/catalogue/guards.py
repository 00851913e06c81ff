"""Finds the changes of live articles that a person must see first."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.options.articles import Guard
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.supplied import SEPARATOR
from transformations.table.table import Table
from transformations.values import decimals
from transformations.values.numbers import read_numbers

# One row for each guard that an article trips. Its rows share a `decision`, which names what is to be decided.
TRIP_COLUMNS = ("key", "column", "old", "new", "percent", "decision")


def tripped(guards: Sequence[Guard], live: Table, new: Table, keys: Text, partner: Index) -> Table:
    """`partner` is each new row's live one, or -1. The result's ids are positions in `new`, in ascending order."""
    found: list[tuple[Index, list[Text]]] = []
    for guard in guards:
        before, after = column_or_empty(live, guard.column).take(partner), column_or_empty(new, guard.column)
        rows = np.flatnonzero((partner >= 0) & arrays.as_mask(pc.not_equal(before.text, after.text)))
        before, after = before.take(rows), after.take(rows)
        trips, percent = _judged(guard, before, after)
        name = arrays.repeated(new.names.find(guard.column) or guard.column, len(rows))
        found.append((rows[trips], [arrays.kept(text, trips) for text in (name, before.text, after.text, percent)]))
    rows = np.concatenate([np.empty(0, np.int64), *(own for own, _ in found)])
    order = np.argsort(rows, kind="stable")
    rows, parts = rows[order], [arrays.taken(arrays.concat([texts[n] for _, texts in found]), order) for n in range(4)]
    own_keys, starts = arrays.taken(keys, rows), arrays.run_starts(rows)
    decisions = arrays.join_runs(arrays.joined(own_keys, *parts[:3], separator=SEPARATOR), starts, SEPARATOR)
    decisions = arrays.taken(decisions, np.searchsorted(starts, np.arange(len(rows)), "right") - 1)
    return Table(dict(zip(TRIP_COLUMNS, map(Column, (own_keys, *parts, decisions)), strict=True)), rows)


def column_or_empty(table: Table, name: str) -> Column:
    return table.columns[found] if (found := table.names.find(name)) else Column.of("", len(table))


def amounts(column: Column) -> Text:
    """Plain decimals, and null for whatever is not clearly a number."""
    return decimals.shortest(read_numbers(column, lambda proofs, doubtful: {}, frozenset, codes=True).values)


def change_in_percent(old: Text, new: Text) -> Text:
    """To one decimal; null where either is no number, or the old one is zero."""
    return decimals.rounded(decimals.calculate(_hundredfold_change(old, new), "/", pc.ascii_ltrim(old, "-")), 1)


def _hundredfold_change(old: Text, new: Text) -> Text:
    return decimals.calculate(decimals.calculate(new, "-", old), "*", decimals.constant(100, len(old)))


def _judged(guard: Guard, before: Column, after: Column) -> tuple[Mask, Text]:
    """Of cells whose texts differ: those that trip the guard, and each change in percent."""
    old, new = amounts(before), amounts(after)
    percent, is_same = change_in_percent(old, new).fill_null(""), arrays.as_mask(pc.equal(old, new))
    if not guard.has_limits:
        return ~(is_same & before.numbers & after.numbers), percent
    change, size = _hundredfold_change(old, new), pc.ascii_ltrim(old, "-")
    trips = arrays.as_mask(change.is_null()) | arrays.as_mask(pc.equal(new, "0"))
    trips |= arrays.as_mask(pc.and_not(pc.starts_with(new, "-"), pc.starts_with(old, "-")))
    for limit, sign, beyond in ((guard.rise_percent, 1, ">"), (guard.fall_percent, -1, "<")):
        if limit is not None:
            trips |= decimals.compare(
                change, beyond, decimals.calculate(size, "*", decimals.constant(sign * limit, len(old)))
            )
    return trips & ~is_same & ~arrays.blank(before.text), percent
