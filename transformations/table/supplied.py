"""What is kept of a supplier's articles as they were supplied: a table of keys, values, and each value's source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.sorted_keys import SortedKeys
from transformations.table.spool import spooled_marks
from transformations.table.table import Table

SUPPLIED = ""  # its name among a run's references, which no list can have
LIVE = " "  # likewise, for the articles as they are published
# In such a table, each name has a mark in front, so that none of a user's can collide with ours.
KEY, VALUE, SOURCE = "#", "=", "@"
NOTED = "&"  # what a reader needs again to understand an update, whatever the steps take
SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Merged:
    """A delivery's rows with all their values as supplied, before any step."""

    table: Table
    delivered: list[str]  # the columns that came with the file, and not from earlier deliveries
    is_deleted: Mask
    deleted_keys: Text
    is_update: bool
    leaves_prices: bool  # it is an update of other values, such as the stock


def key_text(table: Table, key: Sequence[str]) -> Text:
    """One text for each row, which is empty if the row has no key."""
    found = [table.names.find(name) for name in key]
    parts = [arrays.trimmed(table.columns[name].text) if name else arrays.repeated("", len(table)) for name in found]
    text = parts[0] if len(parts) == 1 else arrays.joined(*parts, separator=SEPARATOR)
    if len(parts) > 1:
        text = arrays.chosen(arrays.as_mask(pc.equal(text, SEPARATOR * (len(parts) - 1))), "", text)
    return arrays.whole(text)


def positions(keys: Text, among: Text) -> Index:
    """Where each key first stands among others, or -1."""
    if not len(keys) or not len(among):
        return np.full(len(keys), -1)
    if len(among) > arrays.SLICE_ROWS:
        return spooled_marks(SortedKeys(among).positions(keys))
    return arrays.as_index(pc.index_in(keys, arrays.whole(among)).fill_null(-1))


def is_among(keys: Text, *others: Text) -> Mask:
    among = arrays.concat(others)
    return positions(keys, among) >= 0 if len(among) else np.zeros(len(keys), bool)


def is_from(sources: Text, jobs: Sequence[str]) -> Mask:
    """Whether one of these jobs brought each value."""
    return is_among(pc.list_element(pc.split_pattern(sources, SEPARATOR, max_splits=1), 0), arrays.texts(jobs))


def stacked(*tables: Table) -> Table:
    """One below the other, with every column that any of them has."""
    names = dict.fromkeys(name for table in tables for name in table.columns)
    gaps = [Column.of("", len(table)) for table in tables]
    made: dict[tuple[int, ...], Column] = {}  # a column that stands under several names stays one
    columns = {}
    for name in names:
        parts = [table.columns.get(name) or gap for table, gap in zip(tables, gaps, strict=True)]
        if (same := tuple(map(id, parts))) not in made:
            made[same] = Column.stacked(parts)
        columns[name] = made[same]
    return Table(columns, np.arange(sum(map(len, tables))))
