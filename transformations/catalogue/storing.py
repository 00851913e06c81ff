"""Turns a delivery's merged rows into what is kept of them, and kept rows back into a table for the steps."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from transformations.context import Context
from transformations.steps.field import Field
from transformations.steps.field_values import for_storing
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.supplied import KEY, NOTED, SEPARATOR, SOURCE, VALUE, Merged, is_from, positions
from transformations.table.table import Table


def as_supplied(merged: Merged, keys: Text, earlier: Table, job: str, context: Context) -> Table:
    table, rows = merged.table, positions(keys, earlier.columns[KEY].text)
    columns = {KEY: Column(keys)}

    @cache
    def places(origins: tuple[int, ...]) -> Text:
        """The job, the sheet and the row's number."""
        sheets, numbers = Table({}, table.ids, tuple(table.origins[n] for n in origins)).locate(np.arange(len(table)))
        return arrays.joined(job, sheets, arrays.as_text(numbers), separator=SEPARATOR)

    for name, column in table.columns.items():
        columns[VALUE + name] = for_storing(Field(context, table, name, column))
        stored = earlier.columns.get(SOURCE + name)
        if stored is not None and name not in merged.delivered:
            sources = stored.take(rows)
        else:
            sources = Column(_sources(table, column, places))
            if stored is not None and context.later_jobs:
                stored = stored.take(rows)
                sources = sources.where(is_from(stored.text, context.later_jobs), stored)
        columns[SOURCE + name] = sources
    columns |= context.later_fixes.columns(table.ids) if context.later_fixes else {}
    return Table(columns | _noted(merged, earlier, rows, context), table.ids)


def _noted(merged: Merged, earlier: Table, rows: Index, context: Context) -> dict[str, Column]:
    """An update keeps the earlier notes wherever it has none of its own."""
    noted = {name: old.take(rows) for name, old in earlier.columns.items() if merged.is_update and name[0] == NOTED}
    if not context.noted or (read := context.as_read) is None:
        return noted
    for name in read.columns.keys() & context.noted:
        new = Column(read.columns[name].take(merged.table.ids).text)
        noted[NOTED + name] = new.where(
            read.unstated(read.columns[name])[merged.table.ids], noted.get(NOTED + name, new)
        )
    return dict(sorted(noted.items()))


def _sources(table: Table, column: Column, places: Callable[[tuple[int, ...]], Text]) -> Text:
    """Each value's place, and the supplier's column."""
    origins = tuple(n for n, origin in enumerate(table.origins) if origin.supplied.keys() & column.cells)
    if not origins:
        return arrays.repeated("", len(table))
    return arrays.joined(places(origins), ", ".join(column.cells), separator=SEPARATOR)


def for_steps(supplied: Table) -> Table:
    """Each row is numbered by its place among the supplier's articles."""
    values = {name[1:]: column for name, column in supplied.columns.items() if name.startswith(VALUE)}
    table = Table.from_sheet("", values, supplied.ids + 1)
    return Table(table.columns, supplied.ids, table.origins)
