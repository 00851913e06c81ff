"""Spreads pairs of names and values into columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.names import distinct, fold
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.keys import first_rows, group_codes
from transformations.table.table import Table

VALUE_SEPARATOR = "|"


@dataclass(frozen=True)
class Pairs:
    """Names and values in the order of the file."""

    rows: Index  # the row of the result that each belongs to
    names: Text
    values: Column
    entries: Index  # the position in the format's columns of the pivot that found each


def note_nameless(table: Table, rows: Index, names: Text, values: Text, context: Context) -> None:
    """`rows` gives each pair's row in `table`."""
    nameless = arrays.blank(names) & ~arrays.blank(values)
    if nameless.any():
        pairs = table.with_columns({}).take(rows[nameless])
        message = "Values with no name beside them have no column to go to, and were left out."
        context.notice(
            "pivot_value_without_name", message, pairs, np.ones(len(pairs), bool), arrays.kept(values, nameless)
        )


def spread(pairs: Pairs, height: int, other_columns: int, context: Context) -> list[tuple[int, str, Column]]:
    """The new columns in first-seen order, each with its pivot's position and its name."""
    named = ~arrays.blank(pairs.names)
    spellings = arrays.trimmed(arrays.kept(pairs.names, named))
    rows, entries, values = pairs.rows[named], pairs.entries[named], pairs.values.keep(named)
    codes = group_codes([arrays.each_distinct(spellings, fold)], len(rows))
    firsts = first_rows(codes)
    advice = "Check that the pivot's name column holds names, not values."
    context.limits.check_table("After the pivot, the table", height, len(firsts) + other_columns, advice)

    # Each distinct value once for each cell, with the cells in column order.
    cells = codes * height + rows
    order = np.flatnonzero(~arrays.blank(values.text))
    order = order[np.argsort(cells[order], kind="stable")]
    values, cells = values.take(order), cells[order]
    starts = arrays.run_starts(cells)
    if len(starts) < len(cells):
        once = first_rows(group_codes([pa.array(cells), arrays.trimmed(values.text)], len(cells)))
        values, cells = values.take(once), cells[once]
        starts = arrays.run_starts(cells)
        single = np.diff(starts, append=len(cells)) == 1
        values = Column(arrays.join_runs(values.text, starts, VALUE_SEPARATOR), values.numbers[starts] & single)
        cells = cells[starts]

    text = arrays.whole(values.text)
    bounds = np.searchsorted(cells, np.arange(len(firsts) + 1) * height)
    columns = []
    for code, name in enumerate(arrays.taken(spellings, firsts).to_pylist()):
        start, end = bounds[code], bounds[code + 1]
        index = np.full(height, -1)
        index[cells[start:end] - code * height] = np.arange(end - start)
        part = Column(text.slice(start, end - start), None if values.known is None else values.known[start:end])
        columns.append((int(entries[firsts[code]]), name, part.take(index)))
    return columns


def with_pivoted(
    table: Table, placed: Sequence[tuple[int, str, Column]], new: Sequence[tuple[int, str, Column]], used: set[str]
) -> Table:
    """Puts the new columns where their pivot is listed. In the supplier's row they replace the `used` ones."""
    (origin,) = table.origins
    supplied = {name: arrays.taken(text, origin.index) for name, text in origin.supplied.items() if name not in used}
    taken = {name for _, name, _ in placed}
    columns = list(placed)
    for entry, wanted, column in new:
        name, label = distinct(wanted, taken), distinct(wanted, supplied)
        taken.add(name)
        supplied[label] = column.text
        columns.append((entry, name, replace(column, cells=(label,))))
    origin = replace(
        origin, supplied=supplied, row_numbers=origin.row_numbers[origin.index], index=np.arange(len(table))
    )
    ordered = sorted(columns, key=lambda item: item[0])
    return Table({name: column for _, name, column in ordered}, table.ids, (origin,))
