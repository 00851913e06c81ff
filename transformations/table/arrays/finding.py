"""Finds the rows whose values pass a test."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import sparse
from transformations.table.arrays.making import as_mask
from transformations.table.arrays.picking import kept
from transformations.table.arrays.raw import may_hold
from transformations.table.arrays.slicing import Mask, Text, chunks, each_chunk, is_small, slices, whole
from transformations.table.sparse import Sparse
from transformations.table.spool import offsets_of


def where(test: Callable[..., Any], *arrays: Text) -> Mask:
    """The rows that pass an Arrow test."""
    if sparse.are_sparse(arrays):
        return sparse.where(partial(where, test), *arrays)
    if is_small(len(arrays[0])):
        return as_mask(test(*arrays))
    return np.concatenate(slices(lambda *parts: as_mask(test(*parts)), *arrays))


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


def found(text: Text, pattern: str, needing: str = "") -> Mask:
    """For our own patterns only: RE2 reads some of Python's syntax differently. Each match has one of `needing`."""
    if isinstance(text, Sparse):
        return sparse.where(lambda values: found(values, pattern, needing), text)
    if not len(text) or (needing and not any(may_hold(chunk, needing) for chunk in each_chunk(text))):
        return np.zeros(len(text), bool)
    # Arrow compiles the pattern anew for each chunk.
    return where(lambda part: pc.match_substring_regex(whole(part), pattern), text)


def blank_rows(columns: Iterable[Text], length: int) -> Mask:
    rows = np.ones(length, bool)
    for text in columns:
        if not rows.any():
            break
        rows[rows.copy()] = blank(kept(text, rows))
    return rows
