"""The best categories for some texts, and the examples that are nearest to them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from transformations.classification.features import Floats, Matrix
from transformations.table.arrays import Index

BEST = 3
SCORES_AT_ONCE = 4_000_000
EXAMPLES_PER_FEATURE = 8  # a common word says little about which example is nearest, and would cost the most


def highest(scores: Matrix, count: int) -> tuple[Index, Floats]:
    """Each row's best columns and their scores. Only a score above 0 counts: the rest is -1, with a score of 0."""
    columns, best = np.full((scores.shape[0], count), -1), np.zeros((scores.shape[0], count), np.float32)
    lengths = np.diff(scores.indptr)
    rows, values = np.flatnonzero(lengths), scores.data.copy()
    for rank in range(count if len(rows) else 0):
        tops = np.maximum.reduceat(values, scores.indptr[rows])
        hits = np.flatnonzero(values == np.repeat(tops, lengths[rows]))
        firsts = hits[np.searchsorted(hits, scores.indptr[rows])]
        columns[rows, rank], best[rows, rank] = np.where(tops > 0, scores.indices[firsts], -1), np.maximum(tops, 0)
        values[firsts] = 0
    return columns, best


def best_categories(vectors: Matrix, weights: Matrix) -> tuple[Index, Floats]:
    parts = [highest(vectors[rows] @ weights, BEST) for rows in _pieces(np.arange(vectors.shape[0]), weights.shape[1])]
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _pieces(rows: Index, width: int) -> Iterator[Index]:
    size = max(SCORES_AT_ONCE // max(width, 1), 1)
    return (rows[start : start + size] for start in range(0, max(len(rows), 1), size))


@dataclass(frozen=True)
class Neighbours:
    """Finds examples within one category. Each category has features of its own, so all are searched at once."""

    keys: Index  # category and feature, in order
    examples: Matrix  # for each key, the examples in which it weighs most
    width: int

    @classmethod
    def among(cls, vectors: Matrix, labels: Index) -> Neighbours:
        cells = vectors.tocoo()
        keys = labels[cells.row] * vectors.shape[1] + cells.col
        order = np.argsort(keys * 256 + ((1 - cells.data) * 255).astype(np.int64), kind="stable")
        keys, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        kept = order[np.arange(len(order)) - np.repeat(starts, counts) < EXAMPLES_PER_FEATURE]
        ends = np.append(0, np.cumsum(np.minimum(counts, EXAMPLES_PER_FEATURE))).astype(np.int32)
        examples = sparse.csr_array((cells.data[kept], cells.row[kept], ends), (len(keys), vectors.shape[0]))
        return cls(keys, examples, vectors.shape[1])

    def nearest(self, vectors: Matrix, categories: Index, count: int) -> Index:
        """For each text, examples of its category, or -1."""
        found, places = np.full((len(categories), count), -1), np.full(self.width, -1, np.int32)
        order = np.argsort(categories, kind="stable")
        for rows in _pieces(order, 1000):
            own, listed = vectors[rows], categories[rows]
            distinct, starts = np.unique(listed, return_index=True)
            for category, start, end in zip(
                distinct, own.indptr[starts], own.indptr[[*starts[1:], len(rows)]], strict=False
            ):
                first, last = np.searchsorted(self.keys, [category * self.width, (category + 1) * self.width])
                features = self.keys[first:last] - category * self.width
                places[features] = np.arange(first, last)
                own.indices[start:end] = places[own.indices[start:end]]
                places[features] = -1
            own.data[own.indices < 0] = 0
            own.eliminate_zeros()
            keyed = sparse.csr_array((own.data, own.indices, own.indptr), (len(rows), len(self.keys)))
            found[rows] = highest(keyed @ self.examples, count)[0]
        return found
