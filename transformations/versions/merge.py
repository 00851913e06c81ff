"""Makes a list's next version from a delivery, and works out what it changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from transformations.masterdata.schemas import PARTITION, SCHEMAS
from transformations.messages.errors import Refusal
from transformations.names import listing
from transformations.table import arrays
from transformations.table.arrays import Index, Mask
from transformations.table.column import Column
from transformations.table.parquet import Source, StoredTable, write_table
from transformations.table.table import Table
from transformations.versions.changes import write_changes
from transformations.versions.pairing import Pairing, column_or_empty, pair_records, partitions_of
from transformations.versions.records import write_search_index

LISTED_PARTITIONS = 500


@dataclass(frozen=True)
class Changes:
    records: int
    previous_records: int
    added: int
    changed: int
    removed: int
    unchanged: int
    partitions: list[str]  # the first few, to offer in a filter


def build_version(
    delivery: Source,
    previous: Source | None,
    key: Sequence[str],
    mode: Literal["replace", "upsert"],
    list_type: str,
    folder: Path,
) -> Changes:
    """Writes version.parquet, search.parquet and changes.parquet."""
    new = StoredTable(delivery).read()
    old = Table({}, np.empty(0, np.int64)) if previous is None else StoredTable(previous).read()
    names = [name for name in SCHEMAS[list_type].columns if name in new.columns or name in old.columns]
    if mode == "upsert":
        _check_has_key(old, new, key)
        version, partner = _upserted(old, new, names, pair_records(old, new, key, list(new.columns)))
    else:
        version, partner = new, pair_records(old, new, key, names).partner
    version = Table(version.columns, np.arange(len(version)))

    added, changed = partner < 0, _changed(old, version, names, partner)
    removed = np.ones(len(old), bool)
    removed[partner[~added]] = False
    writing = (
        lambda: write_changes(old, version, names, partner, changed, removed, folder / "changes.parquet"),
        lambda: write_search_index(version, folder / "search.parquet"),
        lambda: write_table(version, folder / "version.parquet"),
    )
    arrays.in_threads(lambda write: write(), writing)
    partitions = pc.unique(partitions_of(pc.unique(column_or_empty(version, PARTITION).text)))
    return Changes(
        records=len(version),
        previous_records=len(old),
        added=int(added.sum()),
        changed=int(changed.sum()),
        removed=int(removed.sum()),
        unchanged=int((~added & ~changed).sum()),
        partitions=sorted(partitions.slice(0, LISTED_PARTITIONS).to_pylist()),
    )


def _check_has_key(old: Table, new: Table, key: Sequence[str]) -> None:
    identifiers = [name for name in key if name != PARTITION]
    missing = [name for name in identifiers if name not in new.columns]
    if missing and (missing == identifiers or any(name in old.columns for name in missing)):
        raise Refusal(
            f"An upsert finds its records by their key, and the delivery lacks {listing(missing)}. Map that column."
        )


def _upserted(old: Table, new: Table, names: Sequence[str], pairing: Pairing) -> tuple[Table, Index]:
    """The old rows with the delivered cells laid over them, then the new rows; and each row's old one."""
    paired = pairing.partner >= 0
    delivered = np.full(len(old), -1)
    delivered[pairing.partner[paired]] = np.flatnonzero(paired)
    staying = np.flatnonzero((delivered >= 0) | ~pairing.superseded)
    old_index = np.append(staying, np.full((~paired).sum(), -1))
    new_index = np.append(delivered[staying], np.flatnonzero(~paired))

    def merged(name: str) -> Column:
        if name not in new.columns:
            return old.columns[name].take(old_index)
        both = Column.stacked([column_or_empty(old, name), new.columns[name]])
        return both.take(np.where(new_index >= 0, new_index + len(old), old_index))

    return Table(dict(zip(names, arrays.in_threads(merged, names), strict=True)), np.arange(len(old_index))), old_index


def _changed(old: Table, version: Table, names: Sequence[str], partner: Index) -> Mask:
    def differs(name: str) -> Mask:
        before = column_or_empty(old, name).text
        return arrays.as_mask(
            pc.not_equal(before if in_place else arrays.taken(before, partner), column_or_empty(version, name).text)
        )

    if not len(old):
        return np.zeros(len(version), bool)
    in_place = np.array_equal(partner, np.arange(len(old)))
    return np.logical_or.reduce(arrays.in_threads(differs, names)) & (partner >= 0)
