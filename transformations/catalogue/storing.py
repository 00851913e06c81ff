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
    columns, delivered = {KEY: Column(keys)}, set(merged.delivered)

    @cache
    def places(origins: tuple[int, ...]) -> Column:
        """The job, the sheet and the row's number."""
        sheets, numbers = Table({}, table.ids, tuple(table.origins[n] for n in origins)).locate(np.arange(len(table)))
        return Column(arrays.joined(job, sheets, arrays.as_text(numbers), separator=SEPARATOR))

    @cache
    def stored_sources() -> dict[str, Column]:
        return earlier.with_columns({n: c for n, c in earlier.columns.items() if n[0] == SOURCE}).take(rows).columns

    for name, column in table.columns.items():
        columns[VALUE + name] = for_storing(Field(context, table, name, column))
        is_stored = SOURCE + name in earlier.columns
        if is_stored and name not in delivered:
            sources = stored_sources()[SOURCE + name]
        else:
            sources = _sources(table, name, places)
            if is_stored and context.later_jobs:
                stored = stored_sources()[SOURCE + name]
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


def _sources(table: Table, name: str, places: Callable[[tuple[int, ...]], Column]) -> Column:
    """Each value's place, and the supplier's column unless it has this name. Thousands of features thus share one."""
    cells = table.columns[name].cells
    origins = tuple(n for n, origin in enumerate(table.origins) if any(cell in origin.supplied for cell in cells))
    if not origins:
        return Column.of("", len(table))
    if cells == (name,):
        return places(origins)
    return Column(arrays.joined(places(origins).text, ", ".join(cells), separator=SEPARATOR))


def for_steps(supplied: Table) -> Table:
    """Each row is numbered by its place among the supplier's articles."""
    values = {name[1:]: column for name, column in supplied.columns.items() if name.startswith(VALUE)}
    table = Table.from_sheet("", values, supplied.ids + 1)
    return Table(table.columns, supplied.ids, table.origins)
