"""How many articles have all the attributes that their category requires, and which are missing most."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.assortment import Assortment
from transformations.catalogue.version import read_incomplete
from transformations.names import fold
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.supplied import is_among, key_text
from transformations.values.tree import CategoryTree


@dataclass
class Completeness:
    articles: int = 0
    incomplete: int = 0
    rejected: int = 0  # of the incomplete ones
    missing: Counter[str] = field(default_factory=Counter)  # articles, by attribute

    @classmethod
    def sum(cls, parts: Iterable[Completeness]) -> Completeness:
        total = cls()
        for part in parts:
            total.articles += part.articles
            total.incomplete += part.incomplete
            total.rejected += part.rejected
            if part.missing:
                total.missing.update(part.missing)
        return total

    @property
    def percent(self) -> float:
        """Rounded down, so that 100 means all."""
        return 1000 * (self.articles - self.incomplete) // self.articles / 10 if self.articles else 0

    @property
    def missing_most(self) -> list[tuple[str, int]]:
        return sorted(self.missing.items(), key=lambda pair: (-pair[1], pair[0]))[:10]


@lru_cache(maxsize=400)
def by_category(assortment: Assortment, key: tuple[str, ...], name: str, tree: CategoryTree) -> dict[str, Completeness]:
    """An article that was rejected for a missing attribute counts once, even if an earlier form of it is live."""
    found: dict[str, Completeness] = defaultdict(Completeness)
    rejected = read_incomplete(assortment.open).to_arrow()
    names = [each for each in pc.unique(rejected["field"]).to_pylist() if fold(each) == fold(name)]
    rejected = rejected.filter(pc.is_in(rejected["field"], arrays.texts(names)))
    for row in rejected.group_by("category").aggregate([("key", "count_distinct")]).to_pylist():
        found[row["category"]] = Completeness(*[row["key_count_distinct"]] * 3)
    for row in rejected.group_by(["category", "attribute"]).aggregate([("key", "count_distinct")]).to_pylist():
        found[row["category"]].missing[row["attribute"]] = row["key_count_distinct"]
    if assortment.records:
        _add_live(found, assortment, key, name, tree, rejected["key"])
    return dict(found)


def _add_live(
    found: dict[str, Completeness],
    assortment: Assortment,
    key: tuple[str, ...],
    name: str,
    tree: CategoryTree,
    counted: Text,
) -> None:
    with assortment.stored() as stored:
        encoded = arrays.whole(stored.only([name]).columns[name].text).dictionary_encode()
        codes, index = encoded.dictionary.to_pylist(), arrays.as_index(encoded.indices)
        counts = ~is_among(key_text(stored.only(key), key), counted) if len(counted) else np.ones(len(index), bool)
        needing = defaultdict(list)
        for position, code in enumerate(codes):
            for attribute in tree.required.get(code, ()):
                needing[stored.find(attribute) or attribute].append(position)
        incomplete = np.zeros(len(index), bool)
        for attribute, positions in needing.items():
            needs = np.zeros(len(codes), bool)
            needs[positions] = True
            lacks = counts & needs[index] & arrays.blank(stored.only([attribute]).columns[attribute].text)
            incomplete |= lacks
            for code, count in _tally(codes, index, lacks):
                found[code].missing[attribute] += count
    for code, count in _tally(codes, index, counts):
        found[code].articles += count
    for code, count in _tally(codes, index, incomplete):
        found[code].incomplete += count


def _tally(codes: list[str], index: Index, rows: Mask) -> Iterator[tuple[str, int]]:
    counts = np.bincount(index[rows])
    return ((codes[position], int(counts[position])) for position in np.flatnonzero(counts))
