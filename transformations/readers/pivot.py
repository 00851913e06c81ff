"""Spreads pairs of names and values into columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.messages.message import Message
from transformations.names import distinct, fold
from transformations.table import arrays, sparse
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.keys import first_rows, group_codes
from transformations.table.sources import Sources
from transformations.table.table import Table

VALUE_SEPARATOR = "|"


@dataclass(frozen=True)
class Pairs:
    """Names and values in the order of the file."""

    rows: Index  # the row of the result that each belongs to
    names: Text
    values: Column
    entries: Index  # the position in the format's columns of the pivot that found each
    cells: tuple[Index, Text] | None = None  # in a sheet, the row number and column of each value
    repeats: Index | None = None  # in XML, how often the same element had each value before


@dataclass(frozen=True)
class Spread:
    """A column that a pivot made."""

    entry: int
    name: str
    column: Column
    sources: Sources | None


def note_nameless(table: Table, rows: Index, names: Text, values: Text, context: Context) -> None:
    """`rows` gives each pair's row in `table`."""
    nameless = arrays.blank(names) & ~arrays.blank(values)
    if nameless.any():
        pairs = table.with_columns({}).take(rows[nameless])
        message = Message("pivot_value_without_name")
        context.tell(message, pairs, np.ones(len(pairs), bool), arrays.kept(values, nameless))


def spread(pairs: Pairs, height: int, other_columns: int, context: Context) -> list[Spread]:
    """The new columns in first-seen order."""
    named = ~arrays.blank(pairs.names)
    spellings = arrays.trimmed(arrays.kept(pairs.names, named))
    rows, entries, values = pairs.rows[named], pairs.entries[named], pairs.values.keep(named)
    codes = group_codes([arrays.each_distinct(spellings, fold)], len(rows))
    firsts = first_rows(codes)
    what, advice = Message("table_after_pivot"), Message("table_after_pivot.advice")
    context.limits.check_table(what, height, len(firsts) + other_columns, advice, height * other_columns + len(rows))

    # Each distinct value once for each cell, with the cells in column order.
    cells = codes * height + rows
    order = np.flatnonzero(~arrays.blank(values.text))
    order = order[np.argsort(cells[order], kind="stable")]
    values, cells = values.take(order), cells[order]
    origins = np.flatnonzero(named)[order]
    sources = _sources(pairs, origins, cells, values.text, len(firsts), height)
    starts = arrays.run_starts(cells)
    if len(starts) < len(cells):
        repeats = [] if pairs.repeats is None else [pa.array(pairs.repeats[origins])]
        once = first_rows(group_codes([pa.array(cells), arrays.trimmed(values.text), *repeats], len(cells)))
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
        own, known = cells[start:end] - code * height, None
        if values.known is not None:
            known = np.zeros(height, bool)
            known[own] = values.known[start:end]
        column = Column(sparse.placed(own, text.slice(start, end - start), height), known)
        columns.append(Spread(int(entries[firsts[code]]), name, column, sources.get(code)))
    return columns


def _sources(pairs: Pairs, origins: Index, cells: Index, values: Text, width: int, height: int) -> dict[int, Sources]:
    """By the number of the new column. `origins` leads from the sorted cells back to the pairs."""
    if pairs.cells is None:
        return {}
    numbers, columns = pairs.cells[0][origins], arrays.taken(pairs.cells[1], origins)
    bounds = np.searchsorted(cells, np.arange(width + 1) * height).tolist()
    return {
        code: Sources(cells[start:end] - code * height, numbers[start:end], columns[start:end], values[start:end])
        for code, (start, end) in enumerate(pairwise(bounds))
    }


def with_pivoted(
    table: Table, placed: Sequence[tuple[int, str, Column]], new: Sequence[Spread], used: set[str]
) -> Table:
    """Puts the new columns where their pivot is listed. In the supplier's row they replace the `used` ones."""
    (origin,) = table.origins
    supplied = {name: arrays.taken(text, origin.index) for name, text in origin.supplied.items() if name not in used}
    taken = {name for _, name, _ in placed}
    columns, sources = list(placed), {}
    for made in new:
        name, label = distinct(made.name, taken), distinct(made.name, supplied)
        taken.add(name)
        supplied[label] = made.column.text
        if made.sources:
            sources[label] = made.sources
        columns.append((made.entry, name, replace(made.column, cells=(label,))))
    numbers = origin.row_numbers[origin.index]
    origin = replace(origin, supplied=supplied, row_numbers=numbers, index=np.arange(len(table)), sources=sources)
    ordered = sorted(columns, key=lambda item: item[0])
    return Table({name: column for _, name, column in ordered}, table.ids, (origin,))
