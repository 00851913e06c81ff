"""A trained classifier, its proposals, and its file of plain arrays."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from transformations.classification.confidence import Calibration, confidence
from transformations.classification.examples import Examples, folded
from transformations.classification.features import Floats, Matrix, Vocabulary, count_features
from transformations.classification.held_out import hold_out
from transformations.classification.ranking import Neighbours, best_categories
from transformations.classification.weights import train_weights
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Text

NEAREST = 2
BYTES_AT_ONCE = 400_000
BATCHES_AT_ONCE = 3


@dataclass(frozen=True)
class Proposals:
    categories: Index  # the best three of each text, or -1
    confidences: Floats  # of the best
    nearest: Index  # examples of the best category, or -1

    @property
    def percents(self) -> Index:
        return np.minimum(self.confidences * 100, 99).astype(np.int64)

    def take(self, rows: Index) -> Proposals:
        return Proposals(self.categories[rows], self.confidences[rows], self.nearest[rows])


@dataclass(frozen=True)
class Classifier:
    categories: Text
    texts: Text  # of the examples
    labels: Index  # their categories
    vocabulary: Vocabulary
    weights: Matrix
    calibration: Calibration

    @classmethod
    def trained(cls, examples: Examples, tick: Callable[[], None] = lambda: None) -> Classifier:
        """`tick` is called often, and may raise to stop the training."""
        encoded, texts = examples.categories.dictionary_encode(), folded(examples.texts)
        labels, counts = arrays.as_index(encoded.indices), count_features(texts)
        vocabulary = Vocabulary.of(counts)
        vectors = vocabulary.vectors(counts)
        calibration = Calibration.of(hold_out(texts, counts, vectors, labels, tick), len(encoded.dictionary))
        weights = train_weights(vectors, labels, len(encoded.dictionary), tick)
        return cls(encoded.dictionary, examples.texts, labels, vocabulary, weights, calibration)

    def propose(self, texts: Text, explained_below: float, tick: Callable[[], None] = lambda: None) -> Proposals:
        """Each text's answer depends on nothing but itself. Only those below that confidence get their nearest."""
        encoded = folded(texts).dictionary_encode()
        distinct, parts = encoded.dictionary, []
        size = max(BYTES_AT_ONCE * len(distinct) // max(arrays.size_of(distinct), 1), 1)
        batches = (distinct.slice(start, size) for start in range(0, max(len(distinct), 1), size))
        for part in threads.ahead(partial(self._propose, explained_below), batches, BATCHES_AT_ONCE):
            tick()
            parts.append(part)
        own = arrays.as_index(encoded.indices)
        return Proposals(*(np.concatenate(part)[own] for part in zip(*parts, strict=True)))

    def _propose(self, explained_below: float, texts: Text) -> tuple[Index, Floats, Index]:
        vectors = self.vocabulary.vectors(count_features(texts))
        best, scores = best_categories(vectors, self.weights)
        sure = confidence(self.calibration.curve, self.calibration.doubts, best[:, 0], scores)
        nearest = np.full((len(best), NEAREST), -1)
        if len(rows := np.flatnonzero((sure < explained_below) & (best[:, 0] >= 0))):
            nearest[rows] = self._neighbours.nearest(vectors[rows], best[rows, 0], NEAREST)
        return best, sure, nearest

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours.among(self.vocabulary.vectors(count_features(folded(self.texts))), self.labels)

    def save(self, file: IO[bytes]) -> None:
        stored: dict[str, Any] = {name: getattr(self.weights, name) for name in ("data", "indices", "indptr")}
        for part in (self.vocabulary, self.calibration):
            stored |= {field.name: getattr(part, field.name) for field in fields(part)}
        for name in ("categories", "texts"):
            text = getattr(self, name)
            stored[name] = np.frombuffer(arrays.raw_view(text), np.uint8)
            stored[f"{name}_ends"] = np.cumsum([0, *arrays.as_index(pc.binary_length(text))], dtype=np.int32)
        np.savez(file, labels=self.labels, **stored)

    @classmethod
    def load(cls, file: IO[bytes]) -> Classifier:
        with np.load(file, allow_pickle=False) as archive:
            stored = dict(archive)
        # A job that waits may still use a classifier of the first format.
        stored = {"shortest": np.float32(0), "doubts": np.zeros((len(stored["categories_ends"]), 2))} | stored

        def text(name: str) -> Text:
            ends = stored[f"{name}_ends"]
            return pa.StringArray.from_buffers(len(ends) - 1, pa.py_buffer(ends), pa.py_buffer(stored[name]))

        def part(kind: Any) -> Any:
            return kind(*(stored[field.name] for field in fields(kind)))

        shape = len(stored["features"]), len(categories := text("categories"))
        weights = sparse.csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)
        return cls(categories, text("texts"), stored["labels"], part(Vocabulary), weights, part(Calibration))
