"""Column-wise building blocks: text lives in Arrow arrays, masks and row indexes in NumPy's."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.budget import current_budget, spend

Text: TypeAlias = Any  # a pyarrow Array or ChunkedArray of strings
Mask: TypeAlias = NDArray[np.bool_]
Index: TypeAlias = NDArray[np.int64]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MOST_THREADS = 8
USUAL_CELL_BYTES = 20
SHORT_BYTES = 32
OFFSET_BYTES = 4
SLICE_ROWS = 65_536  # small enough for the processor's cache, large enough to hide Python's overhead


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item], *, worthwhile: bool = True) -> list[Outcome]:
    listed = list(items)
    return list(ahead(work, listed, len(listed)) if worthwhile and len(listed) > 1 else map(work, listed))


def ahead(work: Callable[[Item], Outcome], items: Iterable[Item], lead: int = MOST_THREADS) -> Iterator[Outcome]:
    """Like map, with threads working up to `lead` items ahead. Arrow's kernels release the GIL.

    The pool lives for one call, so that a worker can fork safely.
    """
    pool, pending = ThreadPoolExecutor(min(pa.cpu_count(), MOST_THREADS)), deque[Future[Outcome]]()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, work, item))
            if len(pending) >= lead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def rows_in_a_batch(columns: Sequence[Text], cells: int) -> int:
    """About so many cells, a long text counting as several. Each column costs time too, so wide tables get more."""
    size = sum(column.nbytes for column in columns)
    fitting = len(columns[0]) * max(cells, 1_000 * len(columns)) * USUAL_CELL_BYTES // size if size else cells
    return max(min(int(fitting), max(cells // max(len(columns), 1), 1_000)), 1)


def slices(work: Callable[..., Outcome], *arrays: Text) -> list[Outcome]:
    """Calls `work` on aligned, contiguous slices of the arrays, in threads."""

    def at(start: int) -> Outcome:
        parts = {key: whole(array.slice(start, SLICE_ROWS)) for key, array in distinct.items()}
        return work(*(parts[id(array)] for array in arrays))

    distinct = {id(array): array for array in arrays}  # a template may name one column a thousand times
    return in_threads(at, range(0, max(len(arrays[0]), 1), SLICE_ROWS))


def in_slices(work: Callable[..., Text], *arrays: Text) -> Text:
    return concat(slices(work, *arrays))


def whole(array: Text) -> Text:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()


def concat(arrays: Sequence[Text]) -> Text:
    if len(arrays) == 1:
        return arrays[0]
    return pa.chunked_array(
        [chunk for array in arrays for chunk in chunks(array)], arrays[0].type if arrays else pa.string()
    )


def chunks(array: Text) -> list[Text]:
    """At least one, even of an empty column."""
    return getattr(array, "chunks", None) or [whole(array)]


def texts(values: Iterable[str | None]) -> Text:
    return pa.array(values, pa.string())


def repeated(value: str | None, length: int) -> Text:
    spend(len((value or "").encode()) * length)
    return pa.repeat(pa.scalar(value, pa.string()), length)


def size_of(text: Text) -> int:
    """In bytes, without looking at the values."""
    return max(int(text.nbytes) - OFFSET_BYTES * len(text), 0)


def as_mask(flags: Any) -> Mask:
    return np.asarray((flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False), bool)


def as_index(numbers: Any) -> Index:
    return np.asarray(numbers.to_numpy(zero_copy_only=False), np.int64)


def as_text(numbers: Index) -> Text:
    return pa.array(numbers).cast(pa.string())


def filled(text: Text) -> Mask:
    return as_mask(pc.greater(pc.binary_length(text), 0))


def blank(text: Text) -> Mask:
    return ~filled(text) | as_mask(pc.utf8_is_space(text))


def trimmed(text: Text) -> Text:
    return pc.utf8_trim_whitespace(text)


def found(text: Text, pattern: str) -> Mask:
    """For our own patterns only: RE2 reads some of Python's syntax differently."""
    return as_mask(pc.match_substring_regex(text, pattern))


def joined(*parts: Text | str, separator: str = "") -> Text:
    if current_budget() and (sizes := [size_of(part) for part in parts if not isinstance(part, str)]):
        length = next(len(part) for part in parts if not isinstance(part, str))
        fixed = "".join(part for part in parts if isinstance(part, str)) + separator * (len(parts) - 1)
        spend(sum(sizes) - max(sizes) + len(fixed.encode()) * length)
    return pc.binary_join_element_wise(*parts, separator)


def raw_view(text: Text) -> memoryview:
    """All the values, end to end."""
    array = whole(text)
    _, offsets, data = array.buffers()
    if not len(array) or data is None:
        return memoryview(b"")
    bounds = np.frombuffer(offsets, np.int32)
    return memoryview(data)[bounds[array.offset] : bounds[array.offset + len(array)]]


def raw_bytes(text: Text) -> bytes:
    return bytes(raw_view(text))


def as_one_value(buffer: pa.Buffer) -> pa.Array:
    """Lets a kernel search raw bytes without copying them."""
    return pa.Array.from_buffers(pa.binary(), 1, [None, pa.py_buffer(np.array([0, buffer.size], np.int32)), buffer])


def kept(text: Text, mask: Mask) -> Text:
    return text if mask.all() else text.filter(pa.array(mask))


def taken(text: Text, index: Index) -> Text:
    """The values at `index`; -1 gives an empty cell."""
    missing = index < 0
    if missing.any():
        return copied(text, pa.array(index, mask=missing)).fill_null("")
    return copied(text, pa.array(index))


def copied(values: Text, index: pa.Array, replacing: Text | None = None) -> Text:
    """Arrow's `take`, after paying for what it adds. Short values cost nothing, as the limit on cells bounds them."""
    if values.type == pa.string() and current_budget():
        lengths = pc.binary_length(values)
        if (pc.max(lengths).as_py() or 0) > SHORT_BYTES:
            spend((pc.sum(lengths.take(index)).as_py() or 0) - size_of(values if replacing is None else replacing))
    return values.take(index)


def replaced(text: Text, mask: Mask, values: Text) -> Text:
    """`text`, with one of `values` in each place where the mask is set."""
    if mask.all():
        return values
    return pc.replace_with_mask(whole(text), pa.array(mask), whole(values)) if mask.any() else text


def patched(text: Text, mask: Mask, change: Callable[[Text], Text]) -> Text:
    return replaced(text, mask, change(kept(text, mask))) if mask.any() else text


def each_distinct(text: Text, function: Callable[[str], Any], kind: Any = None) -> Text:
    """For what no kernel does: calls a Python function once for each distinct value."""
    return on_distinct(
        text, lambda values: pa.array(map(function, values.to_pylist()), kind or pa.string(), size=len(values))
    )


def on_distinct(text: Text, work: Callable[[Text], Text]) -> Text:
    encoded = whole(text).dictionary_encode()
    return copied(work(encoded.dictionary), encoded.indices, text)


def join_runs(text: Text, starts: Index, separator: str) -> Text:
    """One value for each run of values; `starts` gives the place where each run begins."""
    offsets = pa.array(np.append(starts, len(text)), pa.int32())
    return pc.binary_join(pa.ListArray.from_arrays(offsets, whole(text)), separator)


def run_starts(ordered: Index) -> Index:
    return np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))


def blank_rows(columns: Iterable[Text], length: int) -> Mask:
    rows = np.ones(length, bool)
    for text in columns:
        if not rows.any():
            break
        rows[rows.copy()] = blank(kept(text, rows))
    return rows
