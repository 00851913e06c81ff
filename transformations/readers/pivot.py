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
from transformations.table.spool import spooled_marks
from transformations.table.table import Table

VALUE_SEPARATOR = "|"


@dataclass(frozen=True)
class Pairs:
    """Names and values in the order of the file."""

    rows: Index  # the row of the result that each belongs to
    names: Text
    values: Column
    entries: Index  # the position in the format's columns of the pivot that found each
    cells: tuple[Index, Text] | None = None  # in a sheet, the row numbers, and the columns in which each has a value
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
    if (nameless := arrays.blank(names)).any() and (nameless := nameless & ~arrays.blank(values)).any():
        pairs = table.with_columns({}).take(rows[nameless])
        message = Message("pivot_value_without_name")
        context.tell(message, pairs, np.ones(len(pairs), bool), arrays.kept(values, nameless))


def spread(pairs: Pairs, height: int, other_columns: int, context: Context) -> list[Spread]:
    """The new columns in first-seen order."""
    codes, names, entries = _numbered(pairs)
    what, advice = Message("table_after_pivot"), Message("table_after_pivot.advice")
    filled = height * other_columns + int(np.count_nonzero(codes >= 0))
    context.limits.check_table(what, height, len(names) + other_columns, advice, filled)

    # Each distinct value once for each cell, with the cells in column order.
    origins, cells = _in_column_order(pairs, codes, height)
    del codes
    values = pairs.values.take(origins)
    sources = _sources(pairs, origins, cells, values.text, len(names), height)
    if not arrays.ascends(cells):
        repeats = [] if pairs.repeats is None else [pa.array(pairs.repeats[origins])]
        once = first_rows(group_codes([pa.array(cells), arrays.trimmed(values.text), *repeats], len(cells)))
        values, cells = values.take(once), cells[once]
        starts = arrays.run_starts(cells)
        single = np.diff(starts, append=len(cells)) == 1
        values = Column(arrays.join_runs(values.text, starts, VALUE_SEPARATOR), values.numbers[starts] & single)
        cells = cells[starts]

    text = arrays.whole(values.text)
    bounds = np.searchsorted(cells, np.arange(len(names) + 1) * height)
    columns = []
    for code, name in enumerate(names):
        start, end = bounds[code], bounds[code + 1]
        own, known = cells[start:end] - code * height, None
        if values.known is not None:
            known = np.zeros(height, bool)
            known[own] = values.known[start:end]
        column = Column(sparse.placed(own, text.slice(start, end - start), height), known)
        columns.append(Spread(entries[code], name, column, sources.get(code)))
    return columns


def _numbered(pairs: Pairs) -> tuple[Index, list[str], list[int]]:
    """Each pair's new column, or -1 without a name. Then each column's name and entry, as they first came."""
    as_written = group_codes([pairs.names], len(pairs.rows))
    firsts = first_rows(as_written)
    spellings = arrays.taken(pairs.names, firsts)
    named = ~arrays.blank(spellings)
    spellings, codes = arrays.trimmed(arrays.kept(spellings, named)), np.full(len(named), -1, np.int32)
    codes[named] = folded = group_codes([arrays.each_distinct(spellings, fold)], len(spellings))
    own = first_rows(folded)
    return codes[as_written], arrays.taken(spellings, own).to_pylist(), pairs.entries[firsts[named][own]].tolist()


def _in_column_order(pairs: Pairs, codes: Index, height: int) -> tuple[Index, Index]:
    """The places of the pairs that fill a cell, and their cells, which are counted down one column after another."""
    cells = codes.astype(np.int64)
    cells *= height
    cells += pairs.rows
    cells[arrays.blank(pairs.values.text)] = -1
    cells = spooled_marks(cells)
    origins = spooled_marks(np.argsort(cells, kind="stable")[np.count_nonzero(cells < 0) :])
    return origins, spooled_marks(cells[origins])


def _sources(pairs: Pairs, origins: Index, cells: Index, values: Text, width: int, height: int) -> dict[int, Sources]:
    """By the number of the new column. `origins` leads from the sorted cells back to the pairs."""
    if pairs.cells is None:
        return {}
    numbers, columns = pairs.cells
    if len(columns) == 1:
        numbers, columns = spooled_marks(numbers[origins]), arrays.filled_with(columns[0], len(origins))
    else:
        numbers = spooled_marks(numbers[origins // len(columns)])
        columns = arrays.taken(columns, origins % len(columns))
    positions = spooled_marks(cells % max(height, 1))
    bounds = np.searchsorted(cells, np.arange(width + 1) * height).tolist()
    return {
        code: Sources(positions[start:end], numbers[start:end], columns[start:end], values[start:end])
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
