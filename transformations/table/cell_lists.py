"""Cells that hold several values, taken apart and put together again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.names import Names
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source


def values_in(columns: Sequence[Text], separators: str = r"\|") -> tuple[Index, Text]:
    """The filled values of each row in order, with the row of each."""
    cells = arrays.whole(pc.binary_join_element_wise(*columns, "|") if len(columns) > 1 else columns[0])
    lists = pc.split_pattern_regex(cells, separators) if separators != r"\|" else pc.split_pattern(cells, "|")
    values = arrays.trimmed(lists.flatten())
    filled = arrays.filled(values)
    return arrays.as_index(lists.value_parent_indices())[filled], arrays.kept(values, filled)


def cells_of(rows: Index, values: Text, length: int) -> Text:
    """Undoes `values_in`."""
    offsets = pa.array(np.searchsorted(rows, np.arange(length + 1)), pa.int32())
    return pc.binary_join(pa.ListArray.from_arrays(offsets, arrays.whole(values)), "|")


def links_in(output: Source, names: Sequence[str]) -> list[str]:
    """The web addresses in these columns of a stored table."""
    stored = StoredTable(output)
    columns = (stored.column(name).text for name in filter(None, map(Names(stored.columns).find, names)))
    return [value for value in distinct_values(columns, "") if value.lower().startswith(("http://", "https://"))]


def distinct_values(columns: Iterable[Text], start: str) -> list[str]:
    """Those that start with this text."""
    found: dict[str, None] = {}
    for text in columns:
        if len(cells := text.filter(pc.match_substring(text, start))):
            values = pc.unique(values_in([cells])[1])
            found |= dict.fromkeys(values.filter(pc.starts_with(values, start)).to_pylist())
    return list(found)
