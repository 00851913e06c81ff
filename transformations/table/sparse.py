"""Text of which most cells are empty, as a feature's is. Only the filled cells take memory and time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.table import spool
from transformations.table.spool import offsets_of

MOST_FILLED = 0.25  # of its cells, for a column to be held like this


class Sparse(list[str]):
    """Stands in for an Arrow array of strings. What it does not do itself, that array does, made for the occasion.

    Arrow's functions ask a list for its `__arrow_array__`, and refuse other objects.
    """

    __slots__ = ("length", "rows", "values")
    type, null_count = pa.string(), 0

    def __init__(self, rows: NDArray[Any], values: pa.Array, length: int) -> None:
        """`rows` ascend, and none of the `values` is empty."""
        self.rows, self.values, self.length = rows.astype(np.int32, copy=False), values, length

    @classmethod
    def of(cls, text: Any) -> Sparse:
        return text if isinstance(text, Sparse) else cls.at(None, text, len(text))

    @classmethod
    def at(cls, rows: NDArray[Any] | None, values: Any, length: int) -> Sparse:
        """Some of these values may be empty."""
        values = values.dense() if isinstance(values, Sparse) else values
        filled = np.flatnonzero(pc.binary_length(values).to_numpy() > 0)
        values = values if len(filled) == len(values) else values.take(filled)
        values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
        return cls(filled if rows is None else rows[filled], values, length)

    def __arrow_array__(self, type: pa.DataType | None = None) -> pa.Array:
        edges = np.concatenate(([-1], self.rows, [self.length]))
        bounds = offsets_of(self.values)
        start, end = int(bounds[0]), int(bounds[-1])  # some kernels go wrong unless the first offset is zero
        offsets = pa.py_buffer(np.repeat(bounds - start, edges[1:] - edges[:-1]))
        data = self.values.buffers()[2].slice(start, end - start) if end > start else pa.py_buffer(b"")
        return pa.StringArray.from_buffers(self.length, offsets, data)

    dense = __arrow_array__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(pa.StringArray, name):
            raise AttributeError(name)
        return getattr(self.dense(), name)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, place: Any) -> Any:
        if not isinstance(place, slice):
            return self.slice(range(self.length)[place], 1).dense()[0]
        span = range(self.length)[place]
        return self.slice(span.start, len(span)) if span.step == 1 else self.dense()[place]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.dense())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sparse):
            return bool(self.dense() == other)
        return self.length == other.length and np.array_equal(self.rows, other.rows) and self.values == other.values

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[Any, ...]:
        return Sparse, (self.rows, self.values, self.length)

    def __repr__(self) -> str:
        return f"Sparse({len(self.rows)} of {self.length} cells)"

    @property
    def nbytes(self) -> int:
        """Of the array that it stands for."""
        return int(self.values.nbytes) + 4 * (self.length - len(self.rows))

    def to_pylist(self) -> list[str]:
        cells = [""] * self.length
        for row, value in zip(self.rows.tolist(), self.values.to_pylist(), strict=True):
            cells[row] = value
        return cells

    def slice(self, offset: int = 0, length: int | None = None) -> Sparse:
        start = min(offset, self.length)
        end = self.length if length is None else min(start + length, self.length)
        first, last = self.rows.searchsorted(np.array((start, end), np.int32)).tolist()
        return Sparse(self.rows[first:last] - start, self.values.slice(first, last - first), end - start)

    def suited(self) -> Any:
        """An ordinary array, if too many cells are filled."""
        return self if len(self.rows) <= self.length * MOST_FILLED else self.dense()

    def kept(self, mask: NDArray[np.bool_]) -> Sparse:
        if not mask.any():
            return _nothing()
        stays, gone = mask[self.rows], np.flatnonzero(~mask)
        rows = self.rows[stays]
        values = self.values if len(rows) == len(stays) else self.values.filter(pa.array(stays))
        return Sparse(rows - gone.searchsorted(rows), values, self.length - len(gone))

    def taken(self, index: NDArray[Any], copy: Callable[[pa.Array, pa.Array], Any]) -> Sparse:
        """-1 gives an empty cell."""
        is_filled = np.zeros(self.length + 1, bool)
        is_filled[self.rows] = True
        rows = np.flatnonzero(is_filled.take(index))
        return Sparse.at(rows, copy(self.values, pa.array(self.rows.searchsorted(index[rows]))), len(index))


@cache
def _nothing() -> Sparse:
    return Sparse(np.empty(0, np.int32), pa.array([], pa.string()), 0)


def _side_by_side(columns: Sequence[Sparse]) -> tuple[NDArray[Any], list[pa.Array]]:
    """The rows in which any is filled, and each one's cells there. One of the other rows, if any, comes last."""
    rows = columns[0].rows
    if not all(np.array_equal(rows, other.rows) for other in columns[1:]):
        rows = np.unique(np.concatenate([column.rows for column in columns]))
    count = min(len(rows) + 1, len(columns[0]))
    return rows, [Sparse(rows.searchsorted(column.rows), column.values, count).dense() for column in columns]


def are_sparse(columns: Sequence[Any]) -> bool:
    return all(isinstance(column, Sparse) for column in columns)


def where(test: Callable[..., NDArray[np.bool_]], *columns: Sparse) -> NDArray[np.bool_]:
    """`test` goes cell by cell."""
    rows, cells = _side_by_side(columns)
    passed = test(*cells)
    mask = (np.ones if passed[len(rows) :].any() else np.zeros)(len(columns[0]), bool)
    mask[rows] = passed[: len(rows)]
    return mask


def changed(change: Callable[..., Any], *columns: Sparse) -> Sparse | None:
    """`change` goes cell by cell. None unless it gives text, and leaves the empty cells so."""
    rows, cells = _side_by_side(columns)
    values = change(*cells)
    if values.type != pa.string() or values.null_count or any(values[len(rows) :].to_pylist()):
        return None
    return Sparse.at(rows, values[: len(rows)], len(columns[0]))


def placed(rows: NDArray[Any], values: Any, length: int) -> Any:
    """A column with these values in these ascending rows, in the form that suits it."""
    return values if len(rows) == length else Sparse.at(rows, values, length).suited()


def stacked(parts: Sequence[Any]) -> Any:
    """None unless one of them is sparse, and so are all together."""
    if not any(isinstance(part, Sparse) for part in parts) or any(part.null_count for part in parts):
        return None
    parts = list(filter(len, parts))
    if len(parts) < 2:
        return parts[0] if parts else _nothing()
    starts = [0, *accumulate(map(len, parts))]
    if sum(map(filled_cells, parts)) > starts[-1] * MOST_FILLED and not are_sparse(parts):
        return None
    own = list(map(Sparse.of, parts))
    rows = np.concatenate([part.rows + start for part, start in zip(own, starts, strict=False)])
    return Sparse(rows, pa.concat_arrays([part.values for part in own]), starts[-1])


def spooled(text: Any) -> Any:
    """As the spool's own, which leaves a sparse column in memory."""
    if not isinstance(text, Sparse):
        return spool.spooled(text)
    return Sparse(spool.spooled_marks(text.rows), spool.spooled(text.values), text.length)


def like(text: Any, *earlier: Any) -> Any:
    """Text that was made from a sparse column's is held in the same way, unless it has been filled."""
    if isinstance(text, Sparse) or not any(isinstance(each, Sparse) for each in earlier) or text.null_count:
        return text
    return Sparse.of(text) if filled_cells(text) <= len(text) * MOST_FILLED else text


def filled_cells(text: Any) -> int:
    return len(text.rows) if isinstance(text, Sparse) else int(np.count_nonzero(pc.binary_length(text).to_numpy()))


def held_cells(text: Any) -> int:
    return len(text.rows) if isinstance(text, Sparse) else len(text)


def compact(marks: NDArray[Any] | None) -> NDArray[Any] | None:
    """A sparse column's marks take no memory if they are all the same."""
    if marks is None or not len(marks) or not marks.strides[0]:
        return marks
    return np.broadcast_to(marks[0], len(marks)) if (marks == marks[0]).all() else marks
