"""Column-wise building blocks: text lives in Arrow arrays, masks and row indexes in NumPy's."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.budget import current_budget, spend
from transformations.table import sparse
from transformations.table.sparse import Sparse
from transformations.table.spool import in_one_piece, offsets_of, release, spooled

Text: TypeAlias = Any  # a pyarrow Array or ChunkedArray of strings, or a Sparse
Mask: TypeAlias = NDArray[np.bool_]
Index: TypeAlias = NDArray[np.signedinteger[Any]]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MOST_THREADS = 8
USUAL_CELL_BYTES = 20
SHORT_BYTES = 32
OFFSET_BYTES = 4
SLICE_ROWS = 65_536  # small enough for the processor's cache, large enough to hide Python's overhead

_is_helper = ContextVar("is_helper", default=False)
_is_in_slice = ContextVar("is_in_slice", default=False)


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item], *, worthwhile: bool = True) -> list[Outcome]:
    listed = list(items)
    return list(ahead(work, listed, len(listed)) if worthwhile and len(listed) > 1 else map(work, listed))


def ahead(work: Callable[[Item], Outcome], items: Iterable[Item], lead: int = MOST_THREADS) -> Iterator[Outcome]:
    """Like map, with threads working up to `lead` items ahead. Arrow's kernels release the GIL.

    The pool lives for one call, so that a worker can fork safely.
    """

    def helping(item: Item) -> Outcome:
        _is_helper.set(True)
        return releasing(item)

    def releasing(item: Item) -> Outcome:
        release()
        return work(item)

    if _is_helper.get():  # every core has work already
        yield from map(releasing, items)
        return
    pool, pending = ThreadPoolExecutor(min(pa.cpu_count(), MOST_THREADS)), deque[Future[Outcome]]()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, helping, item))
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


def is_small(length: int) -> bool:
    """Whether so many values are worked on in one go. What is made of a slice always is, such as all its words."""
    return length <= SLICE_ROWS or _is_in_slice.get()


def spans(array: Text) -> list[tuple[int, int]]:
    """Where the slices of a column start and end. They follow its chunks, which spares copying those."""
    if is_small(len(array)):
        return [(0, len(array))]
    cuts, end = [0], 0
    for chunk in chunks(array):
        end += len(chunk)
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


def where(test: Callable[..., Any], *arrays: Text) -> Mask:
    """The rows that pass an Arrow test."""
    if sparse.are_sparse(arrays):
        return sparse.where(partial(where, test), *arrays)
    if is_small(len(arrays[0])):
        return as_mask(test(*arrays))
    return np.concatenate(slices(lambda *parts: as_mask(test(*parts)), *arrays))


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


def texts(values: Iterable[str | None]) -> Text:
    return pa.array(values, pa.string())


def repeated(value: str | None, length: int) -> Text:
    spend(len((value or "").encode()) * length)
    return filled_with(pa.scalar(value, pa.string()), length)


def filled_with(value: pa.Scalar, length: int) -> Text:
    """However long it is, it holds one slice."""
    part = pa.repeat(value, length if is_small(length) else SLICE_ROWS)
    if len(part) == length:
        return part
    return pa.chunked_array([spooled(part)] * -(-length // SLICE_ROWS)).slice(0, length)


def size_of(text: Text) -> int:
    """In bytes, without looking at the values."""
    return max(int(text.nbytes) - OFFSET_BYTES * len(text), 0)


def as_mask(flags: Any) -> Mask:
    """NumPy unpacks bits many times faster than Arrow converts them."""
    flags, masks = flags if flags.type == pa.bool_() else flags.cast(pa.bool_()), []
    for chunk in chunks(flags.fill_null(False) if flags.null_count else flags):
        bits = np.frombuffer(chunk.buffers()[1] or b"", np.uint8)[chunk.offset // 8 :]
        masks.append(np.unpackbits(bits, count=(start := chunk.offset % 8) + len(chunk), bitorder="little")[start:])
    return (masks[0] if len(masks) == 1 else np.concatenate(masks)).view(bool)


def as_index(numbers: Any) -> Index:
    return np.asarray(numbers.to_numpy(zero_copy_only=False), np.int64)


def as_text(numbers: Index) -> Text:
    return cell_by_cell(lambda part: part.cast(pa.string()), pa.array(numbers))


def filled(text: Text) -> Mask:
    if isinstance(text, Sparse):
        return sparse.where(filled, text)
    if text.type != pa.string() or text.null_count:
        return as_mask(pc.greater(pc.binary_length(text), 0))
    return np.concatenate([ends[1:] > ends[:-1] for ends in map(offsets_of, chunks(text))])


def blank(text: Text) -> Mask:
    if isinstance(text, Sparse):
        return sparse.where(blank, text)
    return ~filled(text) | where(pc.utf8_is_space, text)


def trimmed(text: Text) -> Text:
    return cell_by_cell(pc.utf8_trim_whitespace, text)


def found(text: Text, pattern: str) -> Mask:
    """For our own patterns only: RE2 reads some of Python's syntax differently."""
    return where(lambda part: pc.match_substring_regex(part, pattern), text)


def joined(*parts: Text | str, separator: str = "") -> Text:
    def join(*own: Text) -> Text:
        given = iter(own)
        return pc.binary_join_element_wise(*(p if isinstance(p, str) else next(given) for p in parts), separator)

    columns = [part for part in parts if not isinstance(part, str)]
    if current_budget() and (sizes := [size_of(column) for column in columns]):
        fixed = "".join(part for part in parts if isinstance(part, str)) + separator * (len(parts) - 1)
        spend(sum(sizes) - max(sizes) + len(fixed.encode()) * len(columns[0]))
    return cell_by_cell(join, *columns) if columns else join()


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


def holding(text: Text, places: Index) -> Mask:
    """The rows that have these places of `raw_view`."""
    offsets = offsets_of(whole(text))
    return np.bincount(np.searchsorted(offsets - offsets[0], places, "right") - 1, minlength=len(offsets))[:-1] > 0


def as_one_value(buffer: pa.Buffer) -> pa.Array:
    """Lets a kernel search raw bytes without copying them."""
    return pa.Array.from_buffers(pa.binary(), 1, [None, pa.py_buffer(np.array([0, buffer.size], np.int32)), buffer])


def kept(text: Text, mask: Mask) -> Text:
    if mask.all():
        return text
    if isinstance(text, Sparse):
        return text.kept(mask).suited()
    if is_small(len(text)):
        return text.filter(pa.array(mask))
    if np.count_nonzero(mask) <= SLICE_ROWS // 64:
        return _gathered(text, np.flatnonzero(mask))
    return in_slices(kept, text, mask)


def taken(text: Text, index: Index) -> Text:
    """The values at `index`; -1 gives an empty cell."""
    if isinstance(text, Sparse):
        return text.taken(index, copied).suited()
    missing = index < 0
    if not missing.any():
        if not is_small(len(index)) and ascends(index):  # which needs no copy of the whole column
            wanted = np.zeros(len(text), bool)
            wanted[index] = True
            return kept(text, wanted)
        return copied(text, pa.array(index))
    if missing.all() and text.type == pa.string():
        return repeated("", len(index))
    return copied(text, pa.array(index, mask=missing), missing="")


def copied(values: Text, index: pa.Array, replacing: Text | None = None, missing: str | None = None) -> Text:
    """Arrow's `take`, after paying for what it adds. Short values cost nothing, as the limit on cells bounds them."""

    def take(part: pa.Array) -> Text:
        cells = source.take(part).cast(values.type)
        return cells if missing is None else cells.fill_null(missing)

    if values.type == pa.string() and current_budget():
        lengths = pc.binary_length(values)
        if (pc.max(lengths).as_py() or 0) > SHORT_BYTES:
            spend((pc.sum(lengths.take(index)).as_py() or 0) - size_of(values if replacing is None else replacing))
    source = values
    if not is_small(len(values)) and isinstance(values, pa.ChunkedArray):  # Arrow would join the chunks in memory
        if len(index) <= SLICE_ROWS:
            rows, places = np.unique(as_index(index.fill_null(0)), return_inverse=True)
            source, index = _gathered(values, rows), pa.array(places, mask=as_mask(index.is_null()))
        else:
            source = in_one_piece(values, large=values.nbytes >= 2**31)
    return cell_by_cell(take, index)


def _gathered(text: Text, rows: Index) -> Text:
    """A few rows, which must ascend."""
    starts = np.cumsum([0, *map(len, chunks(text))])
    bounds = pairwise(np.searchsorted(rows, starts).tolist())
    own = zip(chunks(text), starts.tolist(), bounds, strict=False)
    parts = [chunk.take(rows[first:end] - start) for chunk, start, (first, end) in own if first < end]
    return pa.concat_arrays(parts) if parts else pa.array([], text.type)


def replaced(text: Text, mask: Mask, values: Text) -> Text:
    """`text`, with one of `values` in each place where the mask is set."""
    if mask.all():
        return values
    if not mask.any():
        return text
    if is_small(len(text)):
        return pc.replace_with_mask(whole(text), pa.array(mask), whole(values))
    cuts = spans(text)
    firsts = np.cumsum([0, *(np.count_nonzero(mask[start:end]) for start, end in cuts)]).tolist()
    parts = ((text[a:b], mask[a:b], values[c:d]) for (a, b), (c, d) in zip(cuts, pairwise(firsts), strict=True))
    return concat(in_threads(lambda part: spooled(replaced(*part)), parts))


def chosen(mask: Mask, one: Text | str, other: Text | str) -> Text:
    """`one` where the mask is set, and else `other`. At least one of them is a column."""

    def choose(*own: Text) -> Text:
        given = iter(own)
        return pc.if_else(own[-1], *(side if isinstance(side, str) else next(given) for side in (one, other)))

    return cell_by_cell(choose, *(side for side in (one, other) if not isinstance(side, str)), pa.array(mask))


def patched(text: Text, mask: Mask, change: Callable[[Text], Text]) -> Text:
    return replaced(text, mask, change(kept(text, mask))) if mask.any() else text


def each_distinct(text: Text, function: Callable[[str], Any], kind: Any = None) -> Text:
    """For what no kernel does: calls a Python function once for each distinct value."""
    return on_distinct(
        text, lambda values: pa.array(map(function, values.to_pylist()), kind or pa.string(), size=len(values))
    )


def on_distinct(text: Text, work: Callable[[Text], Text]) -> Text:
    if len(text) > (most := 16 * SLICE_ROWS) and not is_small(most):  # the distinct values must fit into memory
        return concat([on_distinct(text.slice(start, most), work) for start in range(0, len(text), most)])
    encoded = whole(text).dictionary_encode()
    return copied(work(encoded.dictionary), encoded.indices, text)


def join_runs(text: Text, starts: Index, separator: str) -> Text:
    """One value for each run of values; `starts` gives the place where each run begins."""
    offsets = pa.array(np.append(starts, len(text)), pa.int32())
    return pc.binary_join(pa.ListArray.from_arrays(offsets, whole(text)), separator)


def ascends(index: Index) -> bool:
    return bool((index[1:] > index[:-1]).all())


def counts_up(index: Index) -> bool:
    """Whether it is 0, 1, 2…"""
    return not len(index) or bool(index[0] == 0 and index[-1] == len(index) - 1 and ascends(index))


def run_starts(ordered: Index) -> Index:
    return np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))


def blank_rows(columns: Iterable[Text], length: int) -> Mask:
    rows = np.ones(length, bool)
    for text in columns:
        if not rows.any():
            break
        rows[rows.copy()] = blank(kept(text, rows))
    return rows
