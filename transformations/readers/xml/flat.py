"""Takes the children of flat records a batch at a time, and leaves it to Arrow to sort them into columns.

It finds what the walks of tree.py and wildcard.py would, and declines any batch that needs more of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from lxml import etree

from transformations.readers.xml.paths import text_of
from transformations.readers.xml.stream import Element, local_name
from transformations.readers.xml.tree import Found, PathNode
from transformations.readers.xml.wildcard import Leaves
from transformations.table import arrays
from transformations.table.arrays import Index, Text

UNWANTED = -1
MOST_DECLINED = 3  # batches in a row, after which the file is taken not to be flat
# What the wildcard would make more columns of, asked of the element that holds the records.
HAS_MORE = etree.XPath("boolean(*/@*) or boolean(*/*/@*) or boolean(*/text()[normalize-space()])")


class Flat:
    def __init__(self, tree: PathNode, leaves: Leaves | None) -> None:
        """`leaves` are the wildcard's, if there is one."""
        self.tree, self.leaves, self.declined = tree, leaves, 0
        self.numbers: dict[str, int] = {}  # of each qualified tag's column
        self.columns: dict[Found, int] = {}
        self.batches: list[tuple[Index, Index, Text]] = []  # each value's column and record

    def take(self, elements: Sequence[Element], first_record: int) -> bool:
        is_taken = self.declined < MOST_DECLINED and self._take(elements, first_record)
        self.declined = 0 if is_taken else self.declined + 1
        return is_taken

    def _take(self, elements: Sequence[Element], first_record: int) -> bool:
        children = [child for element in elements for child in element[:]]
        has_markup = any(map(len, children))
        if self.leaves is not None:
            holders = {element.getparent() for element in elements}
            if has_markup or len(holders) > 1 or None in holders or HAS_MORE(*holders):
                return False
        tags = [child.tag for child in children]
        if (numbers := self._numbered(tags)) is None:
            return False
        records = np.repeat(np.arange(len(elements)) + first_record, list(map(len, elements)))
        if not (wanted := numbers != UNWANTED).all():
            children = [children[place] for place in np.flatnonzero(wanted).tolist()]
            numbers, records = numbers[wanted], records[wanted]
        texts = list(map(text_of, children)) if has_markup else [child.text for child in children]
        self.batches.append((numbers, records, arrays.texts(texts)))
        return True

    def _numbered(self, tags: list[str]) -> Index | None:
        try:
            return np.fromiter(map(self.numbers.__getitem__, tags), np.int64, len(tags))
        except KeyError:
            return self._numbered(tags) if self._learn(tags) else None

    def _learn(self, tags: list[str]) -> bool:
        """False if a path goes on below one of them, or tests it."""
        routes = {tag: self.tree.route(tag) for tag in dict.fromkeys(tags) if tag not in self.numbers}
        if any(route and not isinstance(route, Found) for route in routes.values()):
            return False
        for tag, route in routes.items():
            found = route if isinstance(route, Found) else None
            if found is None and self.leaves is not None:
                found = self.leaves.setdefault((local_name(tag),), Found())
            self.numbers[tag] = UNWANTED if found is None else self.columns.setdefault(found, len(self.columns))
        return True

    def sorted_out(self) -> Iterator[tuple[Found, Index, Text]]:
        """What was taken since the last call, column by column."""
        if not self.batches:
            return
        (numbers, records, texts), self.batches = zip(*self.batches, strict=True), []
        columns = np.concatenate(numbers).astype(np.min_scalar_type(len(self.columns)))  # small ones sort faster
        order = np.argsort(columns, kind="stable")
        owners, text = np.concatenate(records)[order], arrays.concat(texts).take(order)
        bounds = np.searchsorted(columns[order], np.arange(len(self.columns) + 1)).tolist()
        for found, start, end in zip(self.columns, bounds, bounds[1:], strict=False):
            if end > start:
                yield found, owners[start:end], text[start:end]
