"""Tests the method on examples that it was not trained on, as far from the others as a new supplier's would be."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from transformations.classification.features import Floats, Matrix, Vocabulary
from transformations.classification.ranking import Neighbours, best_categories
from transformations.classification.weights import train_weights
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text

FOLDS = 4
ENOUGH_TESTED = 3000
ALIKE = 0.7  # from this cosine on, two examples are variants of one article


@dataclass(frozen=True)
class HeldOut:
    scores: Floats  # of the best categories
    proposed: Index  # the best, or -1
    labels: Index
    weights: Floats  # the variants of an article count as one

    @property
    def is_right(self) -> Mask:
        return np.asarray(self.proposed == self.labels)


def hold_out(texts: Text, counts: Matrix, vectors: Matrix, labels: Index, tick: Callable[[], None]) -> HeldOut:
    families, categories = _families(texts, vectors, labels), int(labels.max()) + 1
    sizes = np.bincount(families)[families]
    # A family that is most of its category cannot be held out as a whole: nothing would be left to learn from.
    is_split = sizes > np.bincount(labels)[labels] / 2
    units = np.where(is_split, len(labels) + np.arange(len(labels)), families)
    order = np.lexsort((np.random.default_rng(0).permutation(2 * len(labels))[units], labels))
    folds = np.empty(len(labels), np.int64)
    folds[order] = np.cumsum(np.diff(units[order], prepend=-1) != 0) % FOLDS
    parts = []
    for fold in range(FOLDS):
        known, tested = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        vocabulary = Vocabulary.of(counts[known])
        weights = train_weights(vocabulary.vectors(counts[known]), labels[known], categories, tick)
        best, scores = best_categories(vocabulary.vectors(counts[tested]), weights)
        parts.append((scores, best[:, 0], labels[tested], np.where(is_split, 1, 1 / sizes)[tested]))
        if (folds <= fold).sum() >= ENOUGH_TESTED:
            break
    return HeldOut(*map(np.concatenate, zip(*parts, strict=True)))


def _families(texts: Text, vectors: Matrix, labels: Index) -> Index:
    """Numbers the examples so that those of a category share a number if they are nearly alike, or but for figures."""
    rows = np.arange(len(labels))
    words = arrays.whole(pc.replace_substring_regex(texts, r"\S*\pN\S* ?", "")).dictionary_encode()
    keys = arrays.as_index(words.indices) * (labels.max() + 1) + labels
    _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    links = [(rows, firsts[same])]
    for near in Neighbours.among(vectors, labels).nearest(vectors, labels, 4).T:
        is_alike = (near >= 0) & (vectors.multiply(vectors[near]).sum(axis=1) >= ALIKE)
        links.append((rows[is_alike], near[is_alike]))
    ends = np.concatenate(links, axis=1)
    graph = sparse.coo_array((np.ones(ends.shape[1]), (ends[0], ends[1])), (len(rows), len(rows)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)
