"""Many sparse columns, turned into a list of the filled cells for each row. Files and lines are made of those.

A Parquet file with thousands of columns takes seconds to open, so the files that we keep hold the lists instead.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.sparse import Sparse

FIELDS_KEY = b"sdm.fields"  # the names of all columns in their order, of which the table has only the ordinary ones
PLACES, TEXTS = LISTS = ("\x1fplaces", "\x1ftexts")
FEW = 32  # so many sparse columns are quicker to handle like the others


def _by_row(columns: Sequence[Sparse]) -> tuple[Index, NDArray[np.int32], Text]:
    """Where each row's cells start, and each cell's column and value."""
    rows = np.concatenate([column.rows for column in columns])
    order = np.argsort(rows, kind="stable")
    places = np.repeat(np.arange(len(columns), dtype=np.int32), [len(column.rows) for column in columns])
    starts = np.append(0, np.cumsum(np.bincount(rows, minlength=len(columns[0]))))
    return starts, places[order], pa.concat_arrays([column.values for column in columns]).take(order)


def is_wide(columns: Collection[Text]) -> bool:
    return sum(isinstance(text, Sparse) for text in columns) > FEW


def packed(columns: Mapping[str, Any], metadata: Mapping[bytes, str] | None = None) -> pa.Table:
    if not is_wide(columns.values()) or not columns.keys().isdisjoint(LISTS):
        return pa.table(columns, metadata=metadata)
    sparse = {place: text for place, text in enumerate(columns.values()) if isinstance(text, Sparse)}
    starts, places, values = _by_row(list(sparse.values()))
    lists = (pa.array(np.array(list(sparse), np.int32)[places]), values)
    own = {name: text for name, text in columns.items() if not isinstance(text, Sparse)}
    own |= {
        name: pa.ListArray.from_arrays(starts.astype(np.int32), each) for name, each in zip(LISTS, lists, strict=True)
    }
    return pa.table(own, metadata={**(metadata or {}), FIELDS_KEY: json.dumps(list(columns))})


def field_names(schema: pa.Schema) -> list[str]:
    listed = (schema.metadata or {}).get(FIELDS_KEY)
    return list(json.loads(listed) if listed else schema.names)


def unpacked(table: pa.Table, wanted: Collection[str] | None = None) -> dict[str, Text]:
    """All columns, or at least the wanted ones."""
    columns = dict(zip(table.column_names, table.columns, strict=True))
    if PLACES not in columns or FIELDS_KEY not in (table.schema.metadata or {}):
        return columns
    names = {name: n for n, name in enumerate(field_names(table.schema)) if wanted is None or name in wanted}
    own = np.array([place for name, place in names.items() if name not in columns], np.int32)
    places = pc.list_flatten(columns[PLACES]).to_numpy()
    order = np.arange(len(places)) if wanted is None else np.flatnonzero(np.isin(places, own))
    small = places[order].astype(np.min_scalar_type(own.max(initial=0)))  # which NumPy sorts several times faster
    order = order[np.argsort(small, kind="stable")]
    rows = np.repeat(np.arange(len(table), dtype=np.int32), pc.list_value_length(columns[PLACES]).to_numpy())[order]
    values = arrays.whole(pc.list_flatten(columns[TEXTS]).take(order))
    bounds = np.searchsorted(places[order], np.arange(own.max(initial=0) + 2)).tolist()

    def sparse(place: int) -> Sparse:
        start, end = bounds[place : place + 2]
        return Sparse(rows[start:end], values.slice(start, end - start), len(table))

    return {name: columns[name] if name in columns else sparse(place) for name, place in names.items()}


def marks_as_text(marks: NDArray[Any]) -> tuple[int, Sparse]:
    """The usual mark, and the others as a column that can be packed."""
    is_uniform = not len(marks) or not marks.strides[0]
    usual = int(marks[:1].sum() if is_uniform else np.bincount(marks).argmax())
    rows = np.empty(0, np.int32) if is_uniform else np.flatnonzero(marks != usual)
    return usual, Sparse(rows, arrays.whole(arrays.as_text(marks[rows].astype(np.int8))), len(marks))


def marks_from_text(usual: int, others: Sparse, kind: type) -> NDArray[Any]:
    marks: NDArray[Any] = np.broadcast_to(np.array(usual, kind), len(others))
    if len(others.rows):
        marks = marks.copy()
        marks[others.rows] = others.values.cast(pa.int8()).to_numpy()
    return marks


def merged_runs(columns: Sequence[Text], separator: str, *, with_empty: bool = True) -> Iterator[Text]:
    """Fewer columns that give the same lines when they are joined: each run of sparse ones is joined already."""
    for is_sparse, alike in groupby(columns, lambda text: isinstance(text, Sparse)):
        run = list(alike)
        yield from [_joined(run, separator, with_empty)] if is_sparse and len(run) > 1 else run


def _joined(columns: Sequence[Sparse], separator: str, with_empty: bool) -> Text:
    starts, places, values = _by_row(columns)
    if not with_empty:
        return arrays.join_runs(values, starts[:-1], separator)
    before, is_filled = np.append(0, places), starts[1:] > starts[:-1]
    last = np.where(is_filled, before[starts[1:]], 0)
    before[starts[:-1]] = 0
    # Each value comes after the separators that it needs, and each row ends with those that it still lacks.
    gaps = np.insert(places - before[:-1], starts[1:], len(columns) - 1 - last)
    cells = Sparse(np.arange(len(places)) + np.repeat(np.arange(len(last)), np.diff(starts)), values, len(gaps))
    counts, which = np.unique(gaps, return_inverse=True)
    fill = arrays.texts([separator * count for count in counts.tolist()]).take(which)
    pieces = pc.binary_join_element_wise(fill, cells, "")
    _, offsets, data = pieces.buffers()
    bounds = np.frombuffer(offsets, np.int32)[starts + np.arange(len(starts))]
    return pa.StringArray.from_buffers(len(last), pa.py_buffer(bounds), data)
