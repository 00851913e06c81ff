"""Pairs the records of a delivery with those of the version before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.masterdata.schemas import MAIN_PARTITION, PARTITION
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.keys import group_codes, key_codes
from transformations.table.table import Table


@dataclass(frozen=True)
class Pairing:
    partner: Index  # for each new row its old one, or -1
    superseded: Mask  # the old rows whose key is in the delivery


def column_or_empty(table: Table, name: str) -> Column:
    return table.columns[name] if name in table.columns else Column.of("", len(table))


def partitions_of(text: Text) -> Text:
    """A row with no partition applies to all customers."""
    text = arrays.trimmed(text)
    return pc.if_else(pc.equal(text, ""), MAIN_PARTITION, text)


def pair_records(old: Table, new: Table, key: Sequence[str], compared: Sequence[str]) -> Pairing:
    """Rows that share a key are a group: its identical rows pair first, then the others in their order."""

    def both(name: str) -> Text:
        return arrays.concat([column_or_empty(table, name).text for table in (old, new)])

    total = len(old) + len(new)
    is_old = np.arange(total) < len(old)
    keyless = arrays.blank_rows((both(name) for name in key if name != PARTITION), total) & (list(key) != [PARTITION])
    codes = key_codes([partitions_of(both(name)) if name == PARTITION else both(name) for name in key])
    in_old, in_new = (np.bincount(codes[side], minlength=total)[codes] for side in (is_old, ~is_old))
    partner = np.full(total, -1)

    grouped = (in_old > 1) | (in_new > 1) | keyless
    if grouped.any():
        values = (arrays.kept(both(name), grouped) for name in compared)
        _pair(
            np.flatnonzero(grouped),
            group_codes([pa.array(codes[grouped]), *values], int(grouped.sum())),
            len(old),
            partner,
        )
    # Rows without a key have nothing but their values to be recognized by.
    single = np.flatnonzero((partner < 0) & ~keyless)
    _pair(single, codes[single], len(old), partner)
    return Pairing(partner[len(old) :], ((in_new > 0) & ~keyless)[: len(old)])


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
