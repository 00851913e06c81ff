"""Takes, copies and replaces the values of some rows."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.budget import current_budget, spend
from transformations.table.arrays.making import as_index, as_mask, repeated
from transformations.table.arrays.slicing import (
    SLICE_ROWS,
    Index,
    Mask,
    Text,
    cell_by_cell,
    chunk_starts,
    concat,
    in_slices,
    is_small,
    size_of,
    spans,
    whole,
)
from transformations.table.sparse import Sparse
from transformations.table.spool import in_one_piece, spooled
from transformations.table.threads import in_threads

SHORT_BYTES = 32


def kept(text: Text, mask: Mask) -> Text:
    if (count := np.count_nonzero(mask)) == len(mask):
        return text
    if isinstance(text, Sparse):
        return text.kept(mask).suited()
    if is_small(len(text)):
        return text.filter(pa.array(mask))
    if count <= SLICE_ROWS // 64:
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
    if not isinstance(text, pa.ChunkedArray):
        return text.take(rows)
    starts = chunk_starts(text)
    bounds = enumerate(pairwise(np.searchsorted(rows, starts).tolist()))
    parts = [text.chunk(n).take(rows[first:end] - starts[n]) for n, (first, end) in bounds if first < end]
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


def ascends(index: Index) -> bool:
    return bool((index[1:] > index[:-1]).all())


def counts_up(index: Index) -> bool:
    """Whether it is 0, 1, 2…"""
    return not len(index) or bool(index[0] == 0 and index[-1] == len(index) - 1 and ascends(index))


def run_starts(ordered: NDArray[np.integer[Any]]) -> Index:
    return np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))
