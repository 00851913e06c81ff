"""Makes a list's next version from a delivery, and works out what it changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import call
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from transformations.masterdata.schemas import SCHEMAS
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Mask
from transformations.table.keys import PARTITION, partitions_of
from transformations.table.list_update import Update
from transformations.table.parquet import StoredTable, write_table
from transformations.table.row_groups import Source
from transformations.table.table import Table
from transformations.versions.changes import write_changes
from transformations.versions.deletions import deleted_rows, product_of_variants
from transformations.versions.pairing import column_or_empty, pair_records
from transformations.versions.records import write_search_index
from transformations.versions.upsert import upserted

LISTED_PARTITIONS = 500


@dataclass
class Changes:
    """Its fields are what a version stores. Its other attributes are reasons to hold the delivery."""

    records: int
    previous_records: int
    added: int
    changed: int
    removed: int
    unchanged: int
    partitions: list[str]  # the first few, to offer in a filter

    def __post_init__(self) -> None:
        self.lost_columns: list[str] = []  # filled in the live list, and gone or wholly empty in the new version
        self.unclear_rows = 0  # live rows of a record, such as an article's units, that one row makes all alike
        self.deletions = 0
        self.product_of_variants = ""  # a code that the update names, and that only starts those of live records
        # Those that an upsert adds to a custom list, and those that it lacks. Both at once may be a renamed column.
        self.new_columns: list[str] = []
        self.left_columns: list[str] = []


def build_version(
    delivery: Source,
    previous: Source | None,
    key: Sequence[str],
    mode: Literal["replace", "upsert"],
    list_type: str,
    folder: Path,
    update: Update | None = None,
) -> Changes:
    """Writes version.parquet, search.parquet and changes.parquet."""
    new = StoredTable(delivery).read()
    old = Table({}, np.empty(0, np.int64)) if previous is None else StoredTable(previous).read()
    new = _spelt_like(old, new)
    is_stated = bool(update and update.is_stated)
    changes = write_version(new, old, key, "upsert" if is_stated else mode, list_type, folder, update)
    if mode == "upsert" and not is_stated and not SCHEMAS[list_type].columns:
        changes.new_columns = [name for name in new.columns if name not in old.columns]
        changes.left_columns = [name for name in old.columns if name not in new.columns and _is_filled(old, name)]
    return changes


def write_version(
    new: Table,
    old: Table,
    key: Sequence[str],
    mode: Literal["replace", "upsert"],
    list_type: str,
    folder: Path | None,
    update: Update | None = None,
    meanwhile: Sequence[Callable[[], None]] = (),
) -> Changes:
    """Without a folder, it only compares. `meanwhile` writes other files, since each file keeps only one core busy."""
    target = SCHEMAS[list_type].target(key, mode)
    if target.is_update:
        new = _spelt_like(old, new)
    present = {**old.columns, **new.columns}
    names = [name for name in target.columns or present if name in present]
    deletions, product = 0, ""
    if target.is_update and update:
        gone, unmatched = deleted_rows(update, old, target.key)
        unstated = {new.names.find(name) or name: rows for name, rows in update.unstated.items()}
        version, partner, unclear_rows = upserted(old.keep(~gone), new, names, target, unstated)
        partner, deletions = np.append(np.flatnonzero(~gone), -1)[partner], len(unmatched)
        product = product_of_variants(old, version.keep((partner < 0) & bool(unstated)), update, unmatched, target)
    elif target.is_update:
        version, partner, unclear_rows = upserted(old, new, names, target, {})
    else:
        version, partner, unclear_rows = new, pair_records(old, new, target, names).partner, 0
    columns = {name: replace(column, is_absent=False) for name, column in version.columns.items()}
    version = Table(columns, np.arange(len(version)))

    added, changed = partner < 0, _changed(old, version, names, partner)
    removed = np.ones(len(old), bool)
    removed[partner[~added]] = False
    if folder:
        writing = (
            lambda: write_search_index(version, folder / "search.parquet"),
            lambda: write_table(version, folder / "version.parquet"),
            *meanwhile,
            lambda: write_changes(old, version, names, partner, changed, removed, folder / "changes.parquet"),
        )
        threads.in_threads(call, writing)
    partitions = pc.unique(partitions_of(pc.unique(column_or_empty(version, PARTITION).text)))
    changes = Changes(
        records=len(version),
        previous_records=len(old),
        added=int(added.sum()),
        changed=int(changed.sum()),
        removed=int(removed.sum()),
        unchanged=int((~added & ~changed).sum()),
        partitions=sorted(partitions.slice(0, LISTED_PARTITIONS).to_pylist()),
    )
    changes.lost_columns = [name for name in old.columns if not _is_filled(version, name) and _is_filled(old, name)]
    changes.unclear_rows, changes.deletions, changes.product_of_variants = unclear_rows, deletions, product
    return changes


def _spelt_like(old: Table, new: Table) -> Table:
    """A custom list's delivery may spell its columns in another letter case."""
    return new.with_columns({_as_spelt_in(old, new, name): column for name, column in new.columns.items()})


def _as_spelt_in(old: Table, new: Table, name: str) -> str:
    found = old.names.find(name)
    return found if found and new.names.find(found) == name else name


def _is_filled(table: Table, name: str) -> bool:
    text = column_or_empty(table, name).text
    return not (arrays.blank(text.slice(0, 100)).all() and arrays.blank(text).all())


def _changed(old: Table, version: Table, names: Sequence[str], partner: Index) -> Mask:
    def differs(name: str) -> Mask:
        before = column_or_empty(old, name).text
        return arrays.where(
            pc.not_equal, before if in_place else arrays.taken(before, partner), column_or_empty(version, name).text
        )

    if not len(old):
        return np.zeros(len(version), bool)
    in_place = np.array_equal(partner, np.arange(len(old)))
    return reduce(np.logical_or, threads.ahead(differs, names), np.zeros(len(version), bool)) & (partner >= 0)
