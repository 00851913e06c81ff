"""The texts that are classified, and the examples that a classifier learns from."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text

FORMAT = 2  # of stored classifiers. Raise it with any change to the features or the training.
LONGEST_TEXT = 300  # characters; what an article is stands at the start of its description
FEWEST_EXAMPLES = 5
MOST_EXAMPLES, MOST_BYTES = 50_000, 5_000_000


def text_of(columns: Sequence[Text]) -> Text:
    parts = [pc.utf8_slice_codeunits(arrays.trimmed(column), 0, LONGEST_TEXT) for column in columns]
    joined = pc.binary_join(pc.utf8_split_whitespace(pc.binary_join_element_wise(*parts, " ")), " ")
    return arrays.whole(pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(joined, 0, LONGEST_TEXT)))


def folded(texts: Text) -> Text:
    return arrays.whole(pc.utf8_lower(texts))


@dataclass(frozen=True)
class Examples:
    texts: Text
    categories: Text

    @classmethod
    def none(cls) -> Examples:
        return cls(arrays.texts([]), arrays.texts([]))

    @classmethod
    def gathered(cls, parts: Sequence[Examples], confirmed: Examples) -> Examples:
        """Each example once and in one order, wherever it came from. What people confirmed overrules the others."""
        others = cls(arrays.concat([part.texts for part in parts]), arrays.concat([part.categories for part in parts]))
        others = others.keep(~arrays.as_mask(pc.is_in(folded(others.texts), folded(confirmed.texts))))
        texts = arrays.concat([confirmed.texts, others.texts])
        categories = arrays.trimmed(arrays.concat([confirmed.categories, others.categories]))
        is_other = np.arange(len(texts)) >= len(confirmed)
        table = pa.table({"key": folded(texts), "category": categories, "text": texts, "is_other": is_other})
        table = table.filter(pa.array(arrays.filled(texts) & arrays.filled(categories)))
        table = table.group_by(["category", "key"]).aggregate([("text", "min"), ("is_other", "all")])
        table = table.sort_by([("category", "ascending"), ("key", "ascending")])
        found = cls(arrays.whole(table["text_min"]), arrays.whole(table["category"]))
        return found._thinned(arrays.as_mask(table["is_other_all"]))

    def __len__(self) -> int:
        return len(self.texts)

    def keep(self, mask: Mask) -> Examples:
        return Examples(self.texts.filter(mask), self.categories.filter(mask))

    @property
    def category_names(self) -> list[str]:
        return list(self.categories.unique().to_pylist())

    @property
    def are_enough(self) -> bool:
        return len(self) >= FEWEST_EXAMPLES and len(self.category_names) > 1

    @cached_property
    def digest(self) -> str:
        """Names this version of the examples. A delivery that changes only prices leaves it as it is."""
        lines = pc.binary_join_element_wise(self.categories, self.texts, "", "\x1f")
        return hashlib.sha256(bytes([FORMAT]) + arrays.raw_bytes(lines)).hexdigest()

    def _thinned(self, is_other: Mask) -> Examples:
        """Of too many examples, the categories take turns to keep one, and confirmed ones go first."""
        lengths = arrays.as_index(pc.binary_length(self.texts))
        if len(self) <= MOST_EXAMPLES and lengths.sum() <= MOST_BYTES:
            return self
        labels = arrays.as_index(self.categories.dictionary_encode().indices)
        order = np.lexsort((np.random.default_rng(0).random(len(self)), is_other, labels))
        turns = np.arange(len(self)) - np.searchsorted(labels, labels)
        order = order[np.argsort(turns, kind="stable")][:MOST_EXAMPLES]
        is_kept = np.zeros(len(self), bool)
        is_kept[order[np.cumsum(lengths[order]) <= MOST_BYTES]] = True
        return self.keep(is_kept)
