"""A source's paths as one tree, so that a single walk through a record finds all their values."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from transformations.budget import spend
from transformations.expressions.xml_path import Tag, XmlPath
from transformations.readers.xml.gathered import Pivoted, Values
from transformations.readers.xml.paths import attribute_of, finder, passes, text_of
from transformations.readers.xml.stream import Element, local_name
from transformations.table import arrays
from transformations.table.arrays import Index, Text


class _Gap(str):
    """Reads as empty, and can be told from an element that is."""


GAP = _Gap()


class Found:
    """Values, each with the number of its record."""

    def __init__(self) -> None:
        self.records: list[int] = []
        self.values: list[str | None] = []
        self.gaps = 0  # the values that only hold a place
        self.of_flat: tuple[Index, Text] | None = None  # the values of other records, which were taken in batches

    def add(self, record: int, value: str) -> None:
        self.records.append(record)
        self.values.append(value)

    def add_gap(self, record: int) -> None:
        self.add(record, GAP)
        self.gaps += 1

    def start_of(self, record: int) -> int:
        """Where the values of the latest record begin."""
        return bisect_left(self.records, record)

    def rewrite(self, record: int, places: Sequence[str | None]) -> None:
        """Gives the latest record these values, with None for an empty place."""
        start = self.start_of(record)
        self.gaps -= sum(value is GAP for value in self.values[start:])
        del self.records[start:], self.values[start:]
        self.add_places(record, places)

    def add_places(self, record: int, places: Sequence[str | None]) -> None:
        self.records += [record] * len(places)
        if gaps := places.count(None):
            self.gaps += gaps
            places = [GAP if value is None else value for value in places]
        self.values += places

    def hand_over(self, first_record: int) -> Values:
        records, text = np.fromiter(self.records, np.int64, len(self.records)), arrays.texts(self.values)
        if self.of_flat and len(records):
            records = np.concatenate([records, self.of_flat[0]])
            order = np.argsort(records, kind="stable")
            records, text = records[order], arrays.concat([text, self.of_flat[1]]).take(order)
        elif self.of_flat:
            records, text = self.of_flat
        text = arrays.trimmed(text.fill_null("") if text.null_count else text)
        values = Values(records - first_record, text, len(records) > self.gaps)
        self.records, self.values, self.gaps, self.of_flat = [], [], 0, None
        return values


@dataclass
class Pivot:
    name_from: XmlPath
    value_from: XmlPath
    prefix: str = ""
    names: Found = field(default_factory=Found)
    values: Found = field(default_factory=Found)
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
            for position, value in enumerate(map(str.strip, values), len(self.values.records)):
                if seen[value]:
                    self.repeats[position] = seen[value]
                seen[value] += 1
            spend(len(names[0]) * len(values) if names else 0)
        name = self.prefix + names[0].strip() if names and names[0].strip() else ""
        for value in values:
            self.names.add(record, name)
            self.values.add(record, value)

    def hand_over(self, first_record: int) -> Pivoted:
        repeats = np.zeros(len(self.values.records), np.int32)
        repeats[list(self.repeats)] = list(self.repeats.values())
        self.repeats = {}
        return Pivoted(self.names.hand_over(first_record), self.values.hand_over(first_record).text, repeats)


class PathNode:
    """A step in the tree of all the source's paths."""

    def __init__(self, tag: Tag) -> None:
        self.tag = tag
        self.children: dict[Tag, PathNode] = {}
        self.text: Found | None = None
        self.attributes: dict[str, Found] = {}
        self.pivots: list[Pivot] = []
        self.matches: dict[str, list[PathNode]] = {}
        self.routes: dict[str, Found | list[PathNode]] = {}  # by qualified tag; a bare Found is the common short cut
        self.in_step: list[Found] = []
        self.last_record, self.repeats = -1, 0
        self.is_deep = False  # some of the columns that share it lie further down than its children's text
        self.note_uneven: Callable[[], None] = lambda: None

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
        if tag not in self.matches:
            self.matches[tag] = [node for node in self.children.values() if node.tag.name in (None, local_name(tag))]
        return self.matches[tag]

    def route(self, tag: str) -> Found | list[PathNode]:
        nodes = self.matching(tag)
        only = nodes[0] if len(nodes) == 1 else None
        plain = only and not (only.children or only.attributes or only.pivots or only.tag.test)
        self.routes[tag] = only.text if only and only.text and plain else nodes
        return self.routes[tag]

    def keep_in_step(self, joined: Collection[Found], note_uneven: Callable[[], None]) -> list[Found]:
        """Plans for the rule in places.py, and returns the joined columns from here down that no test sets apart."""
        own = [[found] for found in (self.text, *self.attributes.values()) if found and found in joined]
        below = {child: child.keep_in_step(joined, note_uneven) for child in self.children.values()}
        below = {child: columns for child, columns in below.items() if columns and child.tag.test is None}
        columns = [found for branch in (*own, *below.values()) for found in branch]
        self.in_step = columns if len(own) + len(below) > 1 else []
        self.is_deep = any(under != [child.text] for child, under in below.items())
        self.note_uneven = note_uneven
        return columns

    def visit(self, element: Element, record: int) -> None:
        if record != self.last_record or not self.in_step:
            self.last_record, self.repeats = record, 1
            self._take(element, record)
            return
        if self.is_deep:
            self.note_uneven()
            self._take(element, record)
            return
        if self.repeats == 1:
            for found in self.in_step:
                if not found.records or found.records[-1] != record:
                    found.add_gap(record)
                elif len(found.records) > 1 and found.records[-2] == record:
                    self.note_uneven()
        self.repeats += 1
        sizes = [len(found.records) for found in self.in_step]
        self._take(element, record)
        for found, size in zip(self.in_step, sizes, strict=True):
            if (added := len(found.records) - size) == 0:
                found.add_gap(record)
            elif added > 1:
                self.note_uneven()

    def take_attributes(self, element: Element, record: int) -> None:
        for name, found in self.attributes.items():
            if (value := attribute_of(element, name)) is not None:
                found.add(record, value)

    def _take(self, element: Element, record: int) -> None:
        if self.text:
            self.text.add(record, text_of(element))
        if self.attributes:
            self.take_attributes(element, record)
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
