"""How many of a catalogue's articles each category has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import pyarrow.compute as pc

from transformations.catalogue.assortment import Assortment
from transformations.table import threads
from transformations.values.tree import CategoryTree


def articles_by_category(assortments: Sequence[Assortment], field: str) -> Counter[str]:
    total: Counter[str] = Counter()
    for counts in threads.in_threads(lambda each: _counted(each, field), assortments):
        total.update(counts)
    return total


def with_descendants(own: Counter[str], tree: CategoryTree) -> Counter[str]:
    total: Counter[str] = Counter()
    for code in own.keys() & tree.parents:
        for each in tree.path(code):
            total[each] += own[code]
    return total


@lru_cache(maxsize=1000)
def _counted(assortment: Assortment, field: str) -> dict[str, int]:
    with assortment.stored() as stored:
        found = pc.value_counts(stored.only([field]).columns[field].text)
    return dict(zip(found.field("values").to_pylist(), found.field("counts").to_pylist(), strict=True))
