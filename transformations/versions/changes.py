"""The records that an import changed, added and removed, in one file that is read a page at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transformations.table import arrays, sparse
from transformations.table.arrays import Index, Mask
from transformations.table.column import Column
from transformations.table.pages import Page
from transformations.table.parquet import StoredTable, write_table
from transformations.table.row_groups import Source
from transformations.table.table import Table
from transformations.versions.pairing import column_or_empty

KINDS = ("changed", "removed", "added")  # the order in the file, with what a person must look at first


@dataclass(frozen=True)
class Change:
    kind: str
    values: list[str]  # as they are now; for a removed record, as they were
    old: list[str | None]  # for a changed record, the old value of each cell that differs


@dataclass(frozen=True)
class ChangePage:
    columns: list[str]
    changes: list[Change]
    total: int


def write_changes(
    old: Table, new: Table, names: Sequence[str], partner: Index, changed: Mask, removed: Mask, target: Source
) -> None:
    added = partner < 0
    counts = dict(zip(KINDS, (int(rows.sum()) for rows in (changed, removed, added)), strict=True))
    total = sum(counts.values())
    columns, earlier, gap = {}, partner[changed], arrays.repeated("", total - counts["changed"])
    for name in names:
        before, after = (Column(column_or_empty(table, name).text) for table in (old, new))
        values = arrays.concat([after.keep(changed).text, before.keep(removed).text, after.keep(added).text])
        for label, text in ((name, values), (f"old {name}", arrays.concat([before.take(earlier).text, gap]))):
            columns[label] = Column(sparse.like(text, before.text, after.text))
    write_table(Table(columns, np.arange(total)), target, counts)


def read_changes(file: Source, kind: str | None, offset: int, limit: int) -> ChangePage:
    stored = StoredTable(file)
    bounds = np.cumsum([0, *(stored.notes[name] for name in KINDS)]).tolist()
    start, end = (0, len(stored)) if kind is None else bounds[KINDS.index(kind) : KINDS.index(kind) + 2]
    rows = np.array(range(start, end)[max(offset, 0) :][:limit], np.int64)
    page = Page.of(stored, rows, end - start)
    changes = []
    for row, cells in zip(rows, page.rows, strict=True):
        own = KINDS[int(np.searchsorted(bounds, row, "right")) - 1]
        values, earlier = cells[::2], cells[1::2]
        changes.append(
            Change(
                own,
                values,
                [was if own == "changed" and was != now else None for now, was in zip(values, earlier, strict=True)],
            )
        )
    return ChangePage(page.columns[::2], changes, page.total)
