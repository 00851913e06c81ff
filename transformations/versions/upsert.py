"""Lays a delivery over the live records: only the rows and columns that it has change."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.stage import Target
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Mask
from transformations.table.column import Column
from transformations.table.keys import PARTITION, differing_rows
from transformations.table.table import Table
from transformations.versions.pairing import column_or_empty, pair_records


def upserted(
    old: Table, new: Table, names: Sequence[str], target: Target, unstated: dict[str, Mask]
) -> tuple[Table, Index, int]:
    """The old rows with the delivered cells, then the new rows; each row's old one; and how many are unclear."""
    delivered = [name for name, column in new.columns.items() if not column.is_absent]
    _check_has_key(old, new, target)
    pairing = pair_records(old, new, target, delivered)
    paired = pairing.partner >= 0
    source = np.full(len(old), -1)
    source[pairing.partner[paired]] = np.flatnonzero(paired)

    # A delivery's rows replace those of their key. But one that names no units cannot mean to remove a unit's row.
    further, unclear = (source < 0) & (pairing.namesake >= 0), 0
    if further.any() and not set(target.within) & set(delivered):
        sibling = pairing.partner[pairing.namesake]
        units = differing_rows(
            (old.columns[name].text for name in target.within if name in old.columns), further, sibling
        )
        source[units] = pairing.namesake[units]
        changing = (old.columns[name].text for name in delivered if name in old.columns and name not in target.key)
        unclear = int(differing_rows(changing, units, sibling).sum())
    staying = np.flatnonzero((source >= 0) | (pairing.namesake < 0))
    old_index = np.append(staying, np.full((~paired).sum(), -1))
    new_index = np.append(source[staying], np.flatnonzero(~paired))

    def merged(name: str) -> Column:
        if name not in new.columns:
            return old.columns[name].take(old_index)
        # What an absent column holds are defaults, which are for new records alone.
        from_new = new_index >= 0 if name in delivered else old_index < 0
        if name in unstated:
            from_new &= ~np.append(unstated[name], False)[new_index] | (old_index < 0)
        both = Column.stacked([column_or_empty(old, name), new.columns[name]])
        return both.take(np.where(from_new, new_index + len(old), old_index))

    columns = dict(zip(names, threads.in_threads(merged, names), strict=True))
    return Table(columns, np.arange(len(old_index))), old_index, unclear


def _check_has_key(old: Table, new: Table, target: Target) -> None:
    """A column that a key may go without is needed too, once the live records use it."""

    def is_needed(name: str) -> bool:
        return name in target.needed or (name != PARTITION and not arrays.blank(column_or_empty(old, name).text).all())

    lacking = [name for name in target.key if name not in new.columns or new.columns[name].is_absent]
    if missing := [name for name in lacking if is_needed(name)]:
        raise Refusal(Message("key_not_mapped", names=missing))
