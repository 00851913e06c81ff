"""Joins and appends the tables of several sheets, XML sources or files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.names import Names, distinct, fold, listing, quote
from transformations.options.formats import Join
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.column import Column
from transformations.table.keys import key_codes
from transformations.table.table import Origin, Table


@dataclass(frozen=True)
class Part:
    name: str  # of the sheet, record element or file
    table: Table
    join: Join | None = None
    drop_duplicated_columns: bool = False


def combine(parts: Sequence[Part], context: Context) -> Table:
    waiting = [parts[0].table]  # appended in one go, so that many sheets cost no more than one long one
    for part in parts[1:]:
        if part.join is None:
            waiting.append(part.table)
        else:
            waiting = [_join(_append(waiting, context), part, part.join, context)]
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
    context.limits.check_table("With all its parts appended, the table", length, len(names))
    stacked = {
        name: Column.stacked(
            [
                own[name] if name in own else Column.of("", len(table))
                for own, table in zip(renamed, tables, strict=True)
            ]
        )
        for name in names
    }
    # Only the first table can have been joined, and so have further origins.
    beyond = np.where(np.arange(length) < len(tables[0]), np.arange(length), -1)
    joined = (origin.take(beyond) for origin in tables[0].origins[1:])
    return Table(stacked, np.arange(length), (Origin.stacked([table.origins[0] for table in tables]), *joined))


def _join(left: Table, part: Part, join: Join, context: Context) -> Table:
    right, purpose = part.table, f"The join of {quote(part.name)}"
    left_keys = [left.name_of(name, purpose) for name in join.left_keys]
    right_keys = [right.name_of(name, purpose) for name in join.right_keys]
    keys = [
        arrays.concat([left.columns[a].text, right.columns[b].text]) for a, b in zip(left_keys, right_keys, strict=True)
    ]
    codes = key_codes(keys)
    codes[arrays.blank_rows(keys, len(codes))] = -1
    left_codes, right_codes = codes[: len(left)], codes[len(left) :]
    partners, right_partners = _partners(left_codes, right_codes), _partners(right_codes, left_codes)
    keeps_left, keeps_right = join.how in ("left", "outer"), join.how in ("right", "outer")

    copies = np.maximum(partners, keeps_left)
    right_only = np.flatnonzero((right_partners == 0) & keeps_right)
    advice = f"The key {listing(right_keys)} repeats on both sides; join on columns that identify a row."
    width = len(left.columns) + len(right.columns) - len(right_keys)
    context.limits.check_table(
        f"After the join of {quote(part.name)}, the table", int(copies.sum()) + len(right_only), width, advice
    )
    _note(left, left_keys, partners == 0, keeps_left, f"no row of {quote(part.name)}", context)
    _note(right, right_keys, right_partners == 0, keeps_right, f"no row read before {quote(part.name)}", context)
    message = f"Rows match several rows of {quote(part.name)}, and appear once for each."
    context.notice("join_multiplied", message, left, partners > 1, left.columns[left_keys[0]].text)

    left_index = np.repeat(np.arange(len(left)), copies)
    by_key = np.argsort(right_codes, kind="stable")
    nth = np.arange(len(left_index)) - (np.cumsum(copies) - copies)[left_index]
    slots = np.searchsorted(right_codes[by_key], left_codes)[left_index] + nth
    right_index = np.append(by_key, -1)[np.where(partners[left_index] > 0, slots, -1)]
    left_index, right_index = np.append(left_index, np.full(len(right_only), -1)), np.append(right_index, right_only)
    shared = {b: a for a, b in zip(left_keys, right_keys, strict=True) if fold(a) == fold(b)}
    return _side_by_side(left.take(left_index), right.take(right_index), part, shared, left_index < 0)


def _partners(codes: Index, others: Index) -> Index:
    """For each row, how many rows of the other side have its key. An empty key, -1, has none."""
    size = max(codes.max(initial=0), others.max(initial=0)) + 2
    return np.bincount(others[others >= 0], minlength=size)[codes]


def _note(table: Table, keys: list[str], unmatched: Mask, stays: bool, partner: str, context: Context) -> None:
    code, fate = ("join_unmatched", "kept") if stays else ("join_left_out", "left out")
    sheets, _ = table.locate(np.flatnonzero(unmatched))
    for sheet in sheets.unique().to_pylist():
        rows = unmatched.copy()
        rows[unmatched] = arrays.as_mask(pc.equal(sheets, sheet))
        message = f"Rows {f'of {quote(sheet)} ' if sheet else ''}whose {listing(keys)} matches {partner} were {fate}."
        context.notice(code, message, table, rows, table.columns[keys[0]].text)


def _side_by_side(left: Table, right: Table, part: Part, shared_keys: dict[str, str], right_only: Mask) -> Table:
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
        if namesake and (name in shared_keys or part.drop_duplicated_columns):
            columns[namesake] = columns[namesake].where(right_only, column)
        else:
            columns[distinct(f"{name} ({part.name})" if namesake else name, columns)] = column
    origins = [
        replace(o, supplied={relabelled[label]: text for label, text in o.supplied.items()}) for o in right.origins
    ]
    return Table(columns, left.ids, (*left.origins, *origins))
