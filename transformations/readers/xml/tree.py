"""A source's paths as one tree, so that a single walk through a record finds all their values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from transformations.budget import spend
from transformations.expressions.xml_path import Tag, XmlPath
from transformations.readers.xml.paths import attribute_of, finder, passes, text_of
from transformations.readers.xml.stream import Element, local_name
from transformations.table import arrays
from transformations.table.arrays import Index, Text


class Found:
    """Values, each with the number of its record. They move into Arrow in batches, to keep memory small."""

    def __init__(self) -> None:
        self.records: list[int] = []
        self.values: list[str | None] = []
        self.batches: list[tuple[Index, Text]] = []
        self.gaps = 0  # the values that only hold a place

    def add(self, record: int, value: str) -> None:
        self.records.append(record)
        self.values.append(value)

    def add_gap(self, record: int) -> None:
        self.add(record, "")
        self.gaps += 1

    def is_empty(self) -> bool:
        return len(self.records) + sum(len(records) for records, _ in self.batches) == self.gaps

    def flush(self) -> None:
        if self.records:
            self.batches.append(
                (
                    np.fromiter(self.records, np.int64, len(self.records)),
                    arrays.trimmed(arrays.texts(self.values).fill_null("")),
                )
            )
            self.records.clear()
            self.values.clear()

    def result(self) -> tuple[Index, Text]:
        self.flush()
        numbers = np.concatenate([np.empty(0, np.int64), *(records for records, _ in self.batches)])
        return numbers, arrays.concat([values for _, values in self.batches])


@dataclass
class Pivot:
    name_from: XmlPath
    value_from: XmlPath
    names: Found = field(default_factory=Found)
    values: Found = field(default_factory=Found)
    count: int = 0
    repeats: dict[int, int] = field(default_factory=dict)  # by position: how often its element had that value before

    def __post_init__(self) -> None:
        self.find_names, self.find_values = finder(self.name_from), finder(self.value_from)

    def take(self, element: Element, record: int, neighbours: list[Pivot]) -> None:
        names = self.find_names(element)
        if not names:
            # Pivots may look for one value's name in different places. It is nameless if all fail, and only once.
            alike = [pivot for pivot in neighbours if pivot.value_from == self.value_from]
            if alike[0] is not self or any(pivot.find_names(element) for pivot in alike[1:]):
                return
        values = self.find_values(element) or [""]
        if len(values) > 1:
            seen = Counter[str]()
            for position, value in enumerate(map(str.strip, values), self.count):
                if seen[value]:
                    self.repeats[position] = seen[value]
                seen[value] += 1
            spend(len(names[0]) * len(values) if names else 0)
        self.count += len(values)
        for value in values:
            self.names.add(record, names[0] if names else "")
            self.values.add(record, value)


class PathNode:
    """A step in the tree of all the source's paths."""

    def __init__(self, tag: Tag) -> None:
        self.tag = tag
        self.children: dict[Tag, PathNode] = {}
        self.text: Found | None = None
        self.attributes: dict[str, Found] = {}
        self.pivots: list[Pivot] = []
        self.routes: dict[str, Found | list[PathNode]] = {}  # by qualified tag; a bare Found is the common short cut
        self.in_step: list[Found] = []
        self.last_record = -1

    def at(self, tags: Sequence[Tag]) -> PathNode:
        node = self
        for tag in tags:
            node = node.children.setdefault(tag, PathNode(tag))
        return node

    def found(self, attribute: str | None) -> Found:
        if attribute is not None:
            return self.attributes.setdefault(attribute, Found())
        self.text = self.text or Found()
        return self.text

    def matching(self, tag: str) -> list[PathNode]:
        return [node for node in self.children.values() if node.tag.name in (None, local_name(tag))]

    def route(self, tag: str) -> Found | list[PathNode]:
        nodes = self.matching(tag)
        only = nodes[0] if len(nodes) == 1 else None
        plain = only and not (only.children or only.attributes or only.pivots or only.tag.test)
        self.routes[tag] = only.text if only and only.text and plain else nodes
        return self.routes[tag]

    def keep_in_step(self, joined: Collection[Found]) -> None:
        """Where an element repeats, the joined columns under it keep a place for each repeat that lacks them."""
        below = (child.text for child in self.children.values() if child.tag.test is None)
        own = [found for found in (self.text, *self.attributes.values(), *below) if found and found in joined]
        self.in_step = own if len(own) > 1 else []
        for child in self.children.values():
            child.keep_in_step(joined)

    def visit(self, element: Element, record: int) -> None:
        if record != self.last_record or not self.in_step:
            self.last_record = record
            self._take(element, record)
            return
        for found in self.in_step:
            if not found.records or found.records[-1] != record:
                found.add_gap(record)
        sizes = [len(found.records) for found in self.in_step]
        self._take(element, record)
        for found, size in zip(self.in_step, sizes, strict=True):
            if len(found.records) == size:
                found.add_gap(record)

    def _take(self, element: Element, record: int) -> None:
        if self.text:
            self.text.add(record, text_of(element))
        for name, found in self.attributes.items():
            if (value := attribute_of(element, name)) is not None:
                found.add(record, value)
        for pivot in self.pivots:
            pivot.take(element, record, self.pivots)
        if not self.children:
            return
        routes = self.routes
        for child in element[:]:
            try:
                route = routes[child.tag]
            except KeyError:
                route = self.route(child.tag)
            # This loop runs for every element of a catalogue, so the common case is spelt out.
            if isinstance(route, Found):
                route.records.append(record)
                route.values.append(text_of(child) if len(child) else child.text)
            else:
                for node in route:
                    if node.tag.test is None or passes(child, node.tag):
                        node.visit(child, record)
