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


def best_categories(vectors: Matrix, weights: Matrix) -> tuple[Index, Floats]:
    """Each text's best three, or -1, and their scores from 0 up. A text that no category claims at all has none."""
    # The few features that most categories weigh are most of the work, and dense rows are several times quicker.
    is_common = np.diff(weights.indptr) > max(weights.shape[1] // 10, 1)
    common, rare = weights[is_common].toarray(), weights[~is_common]
    best, scores = np.full((vectors.shape[0], BEST), -1), np.full((vectors.shape[0], BEST), -np.inf)
    for rows in _pieces(np.arange(vectors.shape[0]), weights.shape[1]):
        own, places = vectors[rows], np.arange(len(rows))
        found = own[:, is_common] @ common + (own[:, ~is_common] @ rare).toarray()
        found[found == 0] = -np.inf  # a rival that was trained against the text is nearer than an unrelated category
        for rank in range(min(BEST, weights.shape[1])):
            best[rows, rank] = tops = found.argmax(axis=1)
            scores[rows, rank], found[places, tops] = found[places, tops], -np.inf
    best[np.isinf(scores) | (scores[:, :1] <= 0)] = -1
    return best, np.maximum(scores, 0)


def _highest(scores: Matrix, count: int) -> Index:
    """The columns of each row's highest values, or -1."""
    columns, lengths = np.full((scores.shape[0], count), -1), np.diff(scores.indptr)
    rows, values = np.flatnonzero(lengths), scores.data
    for rank in range(count if len(rows) else 0):
        tops = np.maximum.reduceat(values, scores.indptr[rows])
        hits = np.flatnonzero(values == np.repeat(tops, lengths[rows]))
        firsts = hits[np.searchsorted(hits, scores.indptr[rows])]
        columns[rows, rank], values[firsts] = np.where(tops > 0, scores.indices[firsts], -1), 0
    return columns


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
            found[rows] = _highest(keyed @ self.examples, count)
        return found
