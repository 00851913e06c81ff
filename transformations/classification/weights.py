"""Trains a linear scorer for each category. A text scores about 1 where it belongs, and 0 if nothing in it is known."""

from __future__ import annotations

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse

from transformations.classification.features import Matrix
from transformations.table.arrays import Index

COST = 2.0
RIVALS_PER_EXAMPLE, FEWEST_RIVALS = 6, 100
SMALLEST_WEIGHT = 0.005
AT_ONCE = 128  # categories


def train_weights(vectors: Matrix, labels: Index, categories: int, tick: Callable[[], None]) -> Matrix:
    """A row for each feature and a column for each category.

    Each category is trained against only the examples that resemble it most, and keeps only the weights that matter.
    So time and memory follow the number of examples, and hardly that of the categories.
    """
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning

    cells = np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))
    members = sparse.csr_array(cells, (categories, len(labels)))
    by_feature, columns = vectors.T.tocsr(), []
    with config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for start in range(0, categories, AT_ONCE):
            likeness = (members[start : start + AT_ONCE] @ vectors @ by_feature).toarray()
            for category, alike in enumerate(likeness, start):
                tick()
                own = np.flatnonzero(labels == category)
                alike[own] = -1
                count = min(RIVALS_PER_EXAMPLE * len(own) + FEWEST_RIVALS, len(labels) - len(own))
                rivals = np.argpartition(-alike, count)[:count] if len(own) else own
                columns.append(_separating(vectors[np.concatenate([own, rivals])], len(own)))
    return sparse.vstack(columns, format="csr").T.tocsr()


def _separating(rows: Matrix, own: int) -> Matrix:
    """The weights that tell the first rows from the others."""
    from sklearn.svm import LinearSVC

    count, width = rows.shape
    if not rows.nnz:
        return sparse.csr_array((1, width), dtype=np.float32)
    is_used = np.zeros(width, bool)
    is_used[rows.indices] = True
    used, places = np.flatnonzero(is_used), np.empty(width, np.int32)
    places[used] = np.arange(len(used))
    # An empty text that weighs heavily against the category: a text must earn its place, even among two categories.
    ends = np.append(rows.indptr, rows.nnz).astype(np.int32)
    compact = sparse.csr_array((rows.data.astype(float), places[rows.indices], ends), (count + 1, len(used)))
    machine = LinearSVC(C=COST, dual=True, tol=0.1, max_iter=50, random_state=0)
    machine.fit(compact, np.arange(count + 1) < own, np.append(np.ones(count), 1000))
    weights = machine.coef_[0] / 2
    kept = np.flatnonzero(np.abs(weights) >= SMALLEST_WEIGHT)
    return sparse.csr_array(
        (weights[kept].astype(np.float32), used[kept].astype(np.int32), np.array([0, len(kept)], np.int32)), (1, width)
    )
