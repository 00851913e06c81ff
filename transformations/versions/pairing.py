"""Pairs the records of a delivery with those of the version before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from transformations.options.stage import Target
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.keys import PARTITION, group_codes, record_codes
from transformations.table.spool import spooled_marks
from transformations.table.table import Table


@dataclass(frozen=True)
class Pairing:
    partner: Index  # for each new row its old one, or -1
    namesake: Index  # for each old row the first new one with its key, or -1


def column_or_empty(table: Table, name: str) -> Column:
    return table.columns[name] if name in table.columns else Column.of("", len(table))


def pair_records(old: Table, new: Table, target: Target, compared: Sequence[str]) -> Pairing:
    """Of the rows that share a key, identical ones pair first, then those of one unit, then the others in order."""

    def both(name: str) -> Text:
        return arrays.concat([column_or_empty(table, name).text for table in (old, new)])

    key, total = target.key, len(old) + len(new)
    keyless = arrays.blank_rows((both(name) for name in key if name != PARTITION), total) & (list(key) != [PARTITION])
    codes = spooled_marks(record_codes({name: both(name) for name in key}, total))
    old_codes, new_codes, count = codes[: len(old)], codes[len(old) :], int(codes.max(initial=-1)) + 1
    is_shared = (np.bincount(old_codes, minlength=count) > 1) | (np.bincount(new_codes, minlength=count) > 1)
    grouped, partner = is_shared[codes] | keyless, np.full(total, -1)
    partner[len(old) :] = _first_with(old_codes, count)[new_codes]
    partner[grouped] = -1
    for names, rows in (
        (compared, grouped),
        ([name for name in target.within if name in compared], grouped & ~keyless),
    ):
        if (rows := rows & (partner < 0)).any():
            values = (arrays.kept(both(name), rows) for name in names)
            alike = group_codes([pa.array(codes[rows]), *values], int(rows.sum()))
            _pair(np.flatnonzero(rows), alike, len(old), partner)
    # Rows without a key have nothing but their values to be recognized by.
    single = np.flatnonzero(grouped & (partner < 0) & ~keyless)
    _pair(single, codes[single], len(old), partner)
    partner = spooled_marks(partner[len(old) :])
    return Pairing(partner, np.where(keyless[: len(old)], -1, _first_with(new_codes, count)[old_codes]))


def _first_with(codes: Index, count: int) -> Index:
    """For each code, the first row that has it, or -1."""
    first = np.full(count, -1)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first


def _pair(rows: Index, codes: Index, old_count: int, partner: Index) -> None:
    """Pairs the nth old row of each code with its nth new one."""
    order = np.argsort(codes, kind="stable")
    rows, codes = rows[order], codes[order]
    is_old = rows < old_count
    old_rows, old_codes, new_rows, new_codes = rows[is_old], codes[is_old], rows[~is_old], codes[~is_old]
    slots = np.searchsorted(old_codes, new_codes) + np.arange(len(new_codes)) - np.searchsorted(new_codes, new_codes)
    found = np.append(old_codes, -1)[np.minimum(slots, len(old_codes))] == new_codes
    partner[new_rows[found]] = old_rows[slots[found]]
    partner[old_rows[slots[found]]] = new_rows[found]
