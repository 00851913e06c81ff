"""The values that a job's lists did not know, counted from its faults."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from transformations.catalogue.assortment import shortened
from transformations.table.fault_details import details_of
from transformations.table.parquet import StoredTable
from transformations.table.rejects import LEADING_COLUMNS, ROW_ID
from transformations.table.row_groups import Source, open_parquet

UNKNOWN_VALUE = "unknown_value"
EXAMPLES = 3
EXAMPLE_COLUMNS = 30
EXAMPLE_LENGTH = 90


@dataclass(frozen=True, slots=True)
class Unknown:
    list_name: str
    column: str
    field: str
    value: str
    rows: int
    first_rows: Sequence[int]  # ids


def unknown_values(faults: Source) -> list[Unknown]:
    table, found = open_parquet(faults, as_dictionary=["cause"]).read([ROW_ID, "cause", "details"]), []
    for cause, ids, values in details_of(table, UNKNOWN_VALUE, "unknown"):
        about = (cause.params["list"], cause.params["column"], cause.params["name"])
        rows = pa.table({"value": values, "id": ids}).group_by("value", use_threads=False).aggregate([("id", "list")])
        for value, own in zip(rows["value"].to_pylist(), rows["id_list"], strict=True):
            found.append(Unknown(*about, value, len(own), own.values[:EXAMPLES].to_pylist()))
    return found


def describe_rows(rejected: Source, ids: Sequence[int]) -> dict[int, list[str]]:
    """By id, the first cells of these rejected rows as they were supplied."""
    stored = StoredTable(rejected)
    own = stored.ids()
    places = np.flatnonzero(np.isin(own, ids))
    names = [name for name in stored.columns if name not in LEADING_COLUMNS][:EXAMPLE_COLUMNS]
    return {
        row_id: list(cells)
        for piece in stored.some(names, places)
        for row_id, *cells in zip(
            piece.ids.tolist(),
            *(shortened(each.text, EXAMPLE_LENGTH).to_pylist() for each in piece.columns.values()),
            strict=True,
        )
    }


def example(cells: Sequence[str], value: str) -> str:
    """The first cell is most often the article's number, and the first of several words its title."""
    others = [cell.strip() for cell in cells if cell.strip() and cell.strip() != value]
    worded = [cell for cell in others[1:] if sum(map(str.isalpha, cell)) >= 4]
    title = next((cell for cell in worded if " " in cell), "".join(worded[:1]))
    return " · ".join(filter(None, [*others[:1], title]))
