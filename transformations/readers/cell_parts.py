"""What a format can take from a cell beside its value: the address of its link, or its currency."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.options import formats
from transformations.table.table import Table


def part_name(column: str, take: str) -> str:
    """What the reader calls the column that holds this part of another's cells."""
    return column if take == "value" else f"{column} ({take})"


def with_currencies(table: Table, entries: Sequence[formats.Column | None]) -> Table:
    return table
