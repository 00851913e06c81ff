"""Cuts the work on a large column into slices, which follow its chunks."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from transformations.table import sparse
from transformations.table.sparse import Sparse
from transformations.table.spool import in_one_piece, release, spooled
from transformations.table.threads import in_threads

Text: TypeAlias = Any  # a pyarrow Array or ChunkedArray of strings, or a Sparse
Mask: TypeAlias = NDArray[np.bool_]
Index: TypeAlias = NDArray[np.signedinteger[Any]]
Outcome = TypeVar("Outcome")
USUAL_CELL_BYTES = 20
OFFSET_BYTES = 4
SLICE_ROWS = 65_536  # small enough for the processor's cache, large enough to hide Python's overhead
_is_in_slice = ContextVar("is_in_slice", default=False)


def _once_for_each_column(work: Callable[[Text], Outcome]) -> Callable[[Text], Outcome]:
    """Going through a large column's chunks takes a while, and each stage asks again."""
    known: dict[int, Outcome] = {}

    def remembered(text: Text) -> Outcome:
        if not isinstance(text, pa.ChunkedArray) or text.num_chunks < 2:
            return work(text)
        if id(text) not in known:
            known[id(text)] = work(text)
            weakref.finalize(text, known.pop, id(text), None)
        return known[id(text)]

    return remembered


@_once_for_each_column
def _bytes_in(text: Text) -> int:
    return int(text.nbytes)


@_once_for_each_column
def chunk_starts(text: Text) -> list[int]:
    """And the end of the last."""
    return [0, *accumulate(map(len, chunks(text)))]


def size_of(text: Text) -> int:
    """In bytes, without looking at the values."""
    return max(_bytes_in(text) - OFFSET_BYTES * len(text), 0)


def rows_in_a_batch(columns: Sequence[Text], cells: int) -> int:
    """About so many cells, a long text counting as several. Each column costs time too, so wide tables get more."""
    size = sum(map(_bytes_in, columns))
    fitting = len(columns[0]) * max(cells, 1_000 * len(columns)) * USUAL_CELL_BYTES // size if size else cells
    return max(min(int(fitting), max(cells // max(len(columns), 1), 1_000)), 1)


def is_small(length: int) -> bool:
    """Whether so many values are worked on in one go. What is made of a slice always is, such as all its words."""
    return length <= SLICE_ROWS or _is_in_slice.get()


def spans(array: Text) -> list[tuple[int, int]]:
    """Where the slices of a column start and end. They follow its chunks, which spares copying those."""
    if is_small(len(array)):
        return [(0, len(array))]
    cuts = [0]
    for end in chunk_starts(array)[1:]:
        cuts += range(cuts[-1] + SLICE_ROWS, end, SLICE_ROWS)
        if end - cuts[-1] > SLICE_ROWS // 8 or cuts[-1] < end == len(array):
            cuts.append(end)
    return list(pairwise(cuts))


def slices(work: Callable[..., Outcome], *arrays: Text) -> list[Outcome]:
    """Calls `work` on aligned, contiguous slices of the arrays, in threads. All but the first may be NumPy's."""

    def at(span: tuple[int, int]) -> Outcome:
        _is_in_slice.set(True)
        parts = {key: whole(array[slice(*span)]) for key, array in distinct.items()}
        return work(*(parts[id(array)] for array in arrays))

    distinct = {id(array): array for array in arrays}  # a template may name one column a thousand times
    return in_threads(lambda span: copy_context().run(at, span), spans(arrays[0]))


def in_slices(work: Callable[..., Text], *arrays: Text) -> Text:
    """For work that goes cell by cell. Only a few slices of its result are in memory at a time."""
    if sparse.are_sparse(arrays) and (text := sparse.changed(partial(in_slices, work), *arrays)) is not None:
        return text
    if is_small(len(arrays[0])):
        return slices(work, *arrays)[0]
    return concat(slices(lambda *parts: spooled(work(*parts)), *arrays))


def cell_by_cell(kernel: Callable[..., Text], *arrays: Text) -> Text:
    """As `in_slices`, for a kernel that takes chunked arrays too."""
    return kernel(*arrays) if is_small(len(arrays[0])) and not sparse.are_sparse(arrays) else in_slices(kernel, *arrays)


def whole(array: Text) -> Text:
    if isinstance(array, Sparse):
        return array.dense()
    if not isinstance(array, pa.ChunkedArray):
        return array
    if array.num_chunks == 1:
        return array.chunk(0)
    return array.combine_chunks() if is_small(len(array)) else in_one_piece(array)


def concat(arrays: Sequence[Text]) -> Text:
    if len(arrays) == 1:
        return arrays[0]
    if (text := sparse.stacked(arrays)) is not None:
        return text
    return pa.chunked_array(
        [chunk for array in arrays for chunk in chunks(array)], arrays[0].type if arrays else pa.string()
    )


def chunks(array: Text) -> list[Text]:
    """At least one, even of an empty column."""
    return getattr(array, "chunks", None) or [whole(array)]


def each_chunk(array: Text) -> Iterator[Text]:
    """For a scan so quick that it would soon have the whole column in memory."""
    for chunk in chunks(array):
        release()
        yield chunk
