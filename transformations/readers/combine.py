"""Joins and appends the tables of several sheets, XML sources or files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.names import Names, distinct
from transformations.options.formats import Join
from transformations.readers.join import paired
from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.column import Column
from transformations.table.sparse import Sparse, held_cells
from transformations.table.table import Origin, Table


@dataclass(frozen=True)
class Part:
    name: str  # of the sheet, record element or file
    table: Table
    join: Join | None = None
    drop_duplicated_columns: bool = False
    named: frozenset[str] = frozenset()  # the columns that the format names; the wildcard took the others


def combine(parts: Sequence[Part], context: Context) -> Table:
    waiting = [parts[0].table]  # appended in one go, so that many sheets cost no more than one long one
    for position, part in enumerate(parts[1:], 1):
        if part.join is None:
            waiting.append(part.table)
        else:
            sides = paired(_append(waiting, context), part.table, part.name, part.join, context)
            waiting = [_side_by_side(*sides, part, parts[:position])]
    return _append(waiting, context)


def _append(tables: Sequence[Table], context: Context) -> Table:
    if len(tables) == 1:
        return tables[0]
    names: dict[str, None] = {}
    renamed = []
    for table in tables:
        earlier = Names(name for name in names if name not in table.columns)
        columns: dict[str, Column] = {}
        for name, column in table.columns.items():
            namesake = None if name in names else earlier.find(name)
            columns[namesake if namesake and namesake not in columns else name] = column
        names.update(dict.fromkeys(columns))
        renamed.append(columns)
    length = sum(map(len, tables))
    context.limits.check_table(
        Message("table_after_append"), length, len(names), filled=_held_cells(tables, renamed, names)
    )
    stacked = {
        name: Column.stacked(
            [
                own[name] if name in own else Column.absent(len(table))
                for own, table in zip(renamed, tables, strict=True)
            ]
        )
        for name in names
    }
    # Only the first table can have been joined, and so have further origins.
    beyond = np.where(np.arange(length) < len(tables[0]), np.arange(length), -1)
    joined = (origin.take(beyond) for origin in tables[0].origins[1:])
    return Table(stacked, np.arange(length), (Origin.stacked([table.origins[0] for table in tables]), *joined))


def _held_cells(tables: Sequence[Table], renamed: Sequence[dict[str, Column]], names: Iterable[str]) -> int:
    """A column that is sparse in none of the tables has a cell in every row."""
    held, length = Counter[str](), sum(map(len, tables))
    loose = {name for columns in renamed for name, column in columns.items() if isinstance(column.text, Sparse)}
    for columns in renamed:
        held.update({name: held_cells(columns[name].text) for name in loose.intersection(columns)})
    return sum(held.get(name, length) for name in names)


def _has_part(table: Table) -> Mask:
    return np.asarray(np.logical_or.reduce([origin.index >= 0 for origin in table.origins]))


def _side_by_side(left: Table, right: Table, shared_keys: dict[str, str], part: Part, earlier: Sequence[Part]) -> Table:
    right_only, matched = ~_has_part(left), _has_part(left) & _has_part(right)
    named = Names(name for each in earlier for name in each.named)
    labels = {label for origin in left.origins for label in origin.supplied}
    relabelled = {
        label: distinct(f"{label} ({part.name})", labels) if label in labels else label
        for origin in right.origins
        for label in origin.supplied
    }
    columns = dict(left.columns)
    for name, given in right.columns.items():
        column = replace(given, cells=tuple(relabelled[cell] for cell in given.cells))
        namesake = shared_keys.get(name) or left.names.find(name)
        is_claimed = name in part.named and name not in shared_keys and not named.find(name)
        if namesake and is_claimed and not _agree(left.columns[namesake], column, matched):
            owner = next((each.name for each in earlier if each.table.names.find(namesake)), earlier[0].name)
            moved = distinct(f"{namesake} ({owner})", columns)
            columns = {moved if own == namesake else own: values for own, values in columns.items()}
            if part.drop_duplicated_columns:
                del columns[moved]
            columns[name] = column
        elif namesake and (name in shared_keys or part.drop_duplicated_columns):
            columns[namesake] = columns[namesake].where(right_only, column)
        else:
            columns[distinct(f"{name} ({part.name})" if namesake else name, columns)] = column
    origins = [
        replace(
            origin,
            supplied={relabelled[label]: text for label, text in origin.supplied.items()},
            sources={relabelled[label]: sources for label, sources in origin.sources.items()},
        )
        for origin in right.origins
    ]
    return Table(columns, left.ids, (*left.origins, *origins))


def _agree(one: Column, other: Column, matched: Mask) -> bool:
    """Equal wherever both have a row, they are one column, and the first keeps the name."""
    return bool(matched.any() and arrays.as_mask(pc.equal(one.text, other.text))[matched].all())
