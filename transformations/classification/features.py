"""Texts as weighted words, pairs of words and runs of 3 to 5 characters, worked out a column at a time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from transformations.table import arrays
from transformations.table.arrays import Index, Text

Matrix: TypeAlias = Any  # SciPy's compressed sparse rows
Floats: TypeAlias = NDArray[np.floating[Any]]
Hashes: TypeAlias = NDArray[np.uint64]

BITS = 22  # of a feature's number; a change of anything here needs a new `FORMAT` in examples.py
RUN_LENGTHS = (3, 4, 5)
WORD_WEIGHT, PAIR_WEIGHT = 2.0, 1.5  # a word has a dozen runs, which would otherwise outvote it
SHORT_SHARE = 0.05  # a text that is shorter than nearly all examples, such as a bare brand, says less than they do
MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Vocabulary:
    features: NDArray[np.int32]  # those that the examples have
    rarity: Floats  # of each of them, and last that of any other
    shortest: Floats  # the length that a text counts as at least

    @classmethod
    def of(cls, counts: Matrix) -> Vocabulary:
        texts_with = np.bincount(counts.indices, minlength=1 << BITS)
        features = np.flatnonzero(texts_with).astype(np.int32)
        rarity = np.log((1 + counts.shape[0]) / (1 + np.append(texts_with[features], 0))) + 1
        vocabulary = cls(features, rarity.astype(np.float32), np.zeros((), np.float32))
        lengths = _lengths(counts, counts.data * vocabulary.rarity[vocabulary._places[counts.indices]])
        return replace(vocabulary, shortest=np.asarray(np.quantile(lengths, SHORT_SHARE), np.float32))

    @cached_property
    def _places(self) -> NDArray[np.int32]:
        places = np.full(1 << BITS, len(self.features), np.int32)
        places[self.features] = np.arange(len(self.features))
        return places

    def vectors(self, counts: Matrix) -> Matrix:
        """Unknown features count towards a text's length and then go, so the stranger a text, the lower its scores."""
        places = self._places[counts.indices]
        weights = counts.data * self.rarity[places]
        is_unknown = places == len(self.features)
        weights /= np.repeat(np.maximum(_lengths(counts, weights), self.shortest), np.diff(counts.indptr))
        weights[is_unknown], places[is_unknown] = 0, 0
        vectors = sparse.csr_array((weights, places, counts.indptr.copy()), (counts.shape[0], len(self.features)))
        vectors.eliminate_zeros()
        return vectors


def _lengths(counts: Matrix, weights: Floats) -> Floats:
    squares = sparse.csr_array((weights * weights, counts.indices, counts.indptr), counts.shape).sum(axis=1)
    return np.asarray(np.sqrt(squares))


def count_features(texts: Text) -> Matrix:
    """A row for each text. A word's runs are found once, however many texts have it."""
    plain = pc.utf8_normalize(arrays.whole(texts), "NFKD")
    plain = pc.replace_substring_regex(plain, r"[\x{300}-\x{36f}]", "")
    split = pc.ascii_split_whitespace(pc.replace_substring_regex(plain, r"[^\pL\pM\pN ]+", " "))
    words = split.flatten()
    is_word = arrays.filled(words)
    rows = arrays.as_index(pc.list_parent_indices(split))[is_word]
    encoded = words.filter(is_word).dictionary_encode()
    numbers = arrays.as_index(encoded.indices)
    hashes, of_words = _word_features(encoded.dictionary.to_pylist())

    has_word = _matrix(np.ones(len(rows)), rows, numbers, (len(texts), len(hashes)))
    has_word.data[:] = 1
    follows = np.flatnonzero(rows[1:] == rows[:-1])
    pairs = _feature(hashes[numbers[follows]] * MIXER + hashes[numbers[follows + 1]])
    has_pair = _matrix(np.full(len(pairs), PAIR_WEIGHT), rows[follows], pairs, (len(texts), 1 << BITS))
    return has_word @ of_words + has_pair


def _word_features(words: list[str]) -> tuple[Hashes, Matrix]:
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    padded = f" {'  '.join(words)} " if words else ""
    letters = np.frombuffer(padded.encode("utf-32-le"), np.uint32).astype(np.uint64)
    word_of, starts = np.repeat(np.arange(len(words)), lengths), np.cumsum(lengths) - lengths
    powers = np.cumprod(np.full(lengths.max(initial=0), MIXER))
    hashes = np.add.reduceat(letters * powers[np.arange(len(letters)) - starts[word_of]], starts)
    rows, features, runs = [np.arange(len(words))], [_feature(hashes)], letters
    for length in range(2, RUN_LENGTHS[-1] + 1):
        runs = runs[:-1] * MIXER + letters[length - 1 :]
        if length in RUN_LENGTHS:
            is_within = word_of[: len(runs)] == word_of[length - 1 :]
            rows.append(word_of[: len(runs)][is_within])
            features.append(_feature(runs[is_within]))
    weights = np.ones(sum(map(len, rows)))
    weights[: len(words)] = WORD_WEIGHT
    return hashes, _matrix(weights, np.concatenate(rows), np.concatenate(features), (len(words), 1 << BITS))


def _feature(hashes: Hashes) -> Index:
    return ((hashes ^ (hashes >> np.uint64(29))) * MIXER >> np.uint64(64 - BITS)).astype(np.int64)


def _matrix(values: Floats, rows: Index, columns: Index, shape: tuple[int, int]) -> Matrix:
    return sparse.csr_array((values.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)
