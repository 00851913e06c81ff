"""Makes columns, masks and indexes of values, and of each other."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import current_budget, spend
from transformations.table.arrays.slicing import (
    SLICE_ROWS,
    Index,
    Mask,
    Text,
    cell_by_cell,
    chunks,
    is_small,
    size_of,
    whole,
)
from transformations.table.spool import spooled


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


def trimmed(text: Text) -> Text:
    return cell_by_cell(pc.utf8_trim_whitespace, text)


def joined(*parts: Text | str, separator: str = "") -> Text:
    def join(*own: Text) -> Text:
        given = iter(own)
        return pc.binary_join_element_wise(*(p if isinstance(p, str) else next(given) for p in parts), separator)

    columns = [part for part in parts if not isinstance(part, str)]
    if current_budget() and (sizes := [size_of(column) for column in columns]):
        fixed = "".join(part for part in parts if isinstance(part, str)) + separator * (len(parts) - 1)
        spend(sum(sizes) - max(sizes) + len(fixed.encode()) * len(columns[0]))
    return cell_by_cell(join, *columns) if columns else join()


def join_runs(text: Text, starts: Index, separator: str) -> Text:
    """One value for each run of values; `starts` gives the place where each run begins."""
    offsets = pa.array(np.append(starts, len(text)), pa.int32())
    return pc.binary_join(pa.ListArray.from_arrays(offsets, whole(text)), separator)
