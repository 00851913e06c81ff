"""Collects one source's values from its records, in a single walk through each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from transformations import arrays
from transformations.arrays import Index, Text
from transformations.errors import Refusal
from transformations.expressions.xml_path import Tag, XmlPath, parse_path
from transformations.options.formats import XmlColumn, XmlSource
from transformations.readers.xml_paths import attribute_of, descend, ends_at, outside_values, passes, text_of, values_of
from transformations.readers.xml_stream import Element, line_of, local_name

MOST_ROWS_OF_A_RECORD = 1_000_000
Leaf = tuple[str, ...]  # the tags from the record to a value that only the wildcard takes


class Found:
    """Values, each with the number of its record. They move into Arrow in batches, to keep memory small."""

    def __init__(self) -> None:
        self.records: list[int] = []
        self.values: list[str | None] = []
        self.batches: list[tuple[Index, Text]] = []

    def add(self, record: int, value: str) -> None:
        self.records.append(record)
        self.values.append(value)

    def flush(self) -> int:
        count = len(self.records)
        if count:
            self.batches.append(
                (np.array(self.records, np.int64), arrays.trimmed(arrays.texts(self.values).fill_null("")))
            )
            self.records.clear()
            self.values.clear()
        return count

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

    def take(self, element: Element, record: int) -> None:
        names = values_of(descend([element], self.name_from.tags), self.name_from.attribute)
        for value in values_of(descend([element], self.value_from.tags), self.value_from.attribute) or [""]:
            self.names.add(record, names[0] if names else "")
            self.values.add(record, value)


class Node:
    """A step in the tree of all the source's paths."""

    def __init__(self, tag: Tag) -> None:
        self.tag = tag
        self.children: dict[Tag, Node] = {}
        self.text: Found | None = None
        self.attributes: dict[str, Found] = {}
        self.pivots: list[Pivot] = []
        self.routes: dict[str, Found | list[Node]] = {}  # by qualified tag; a bare Found is the common short cut

    def at(self, tags: Sequence[Tag]) -> Node:
        node = self
        for tag in tags:
            node = node.children.setdefault(tag, Node(tag))
        return node

    def found(self, attribute: str | None) -> Found:
        if attribute is not None:
            return self.attributes.setdefault(attribute, Found())
        self.text = self.text or Found()
        return self.text

    def matching(self, tag: str) -> list[Node]:
        return [node for node in self.children.values() if node.tag.name in (None, local_name(tag))]

    def route(self, tag: str) -> Found | list[Node]:
        nodes = self.matching(tag)
        only = nodes[0] if len(nodes) == 1 else None
        plain = only and not (only.children or only.attributes or only.pivots or only.tag.test)
        self.routes[tag] = only.text if only and only.text and plain else nodes
        return self.routes[tag]

    def visit(self, element: Element, record: int) -> None:
        if self.text:
            self.text.add(record, text_of(element))
        for name, found in self.attributes.items():
            if (value := attribute_of(element, name)) is not None:
                found.add(record, value)
        for pivot in self.pivots:
            pivot.take(element, record)
        if not self.children:
            return
        routes = self.routes
        for child in element:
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
                    if passes(child, node.tag):
                        node.visit(child, record)


class Rest:
    """The leaves and attributes that no listed or excluded path takes."""

    def __init__(self, leaves: dict[Leaf, Found], path: Leaf = ()) -> None:
        self.leaves, self.path = leaves, path
        self.children: dict[str, Rest] = {}

    def visit(self, element: Element, record: int, listed: list[Node], excluded: list[Node]) -> None:
        if any(node.text for node in excluded) or any(node.pivots for node in listed):
            return
        for key, value in element.items():
            name = local_name(key)
            if not any(name in node.attributes for node in (*listed, *excluded)):
                self._add((*self.path, f"@{name}"), record, value)
        if any(node.text for node in listed):
            return
        if not len(element) or (element.text and not element.text.isspace()):
            if self.path or element.text:
                self._add(self.path or (local_name(element.tag),), record, text_of(element))
            if self.path:
                return
        for child in element:
            tag = child.tag
            if tag not in self.children:
                self.children[tag] = Rest(self.leaves, (*self.path, local_name(tag)))
            self.children[tag].visit(
                child, record, listed and _below(listed, child), excluded and _below(excluded, child)
            )

    def _add(self, leaf: Leaf, record: int, value: str) -> None:
        if leaf not in self.leaves:
            self.leaves[leaf] = Found()
        self.leaves[leaf].add(record, value)


def _below(nodes: list[Node], child: Element) -> list[Node]:
    return [below for node in nodes for below in node.matching(child.tag) if passes(child, below.tag)]


class Collector:
    def __init__(self, source: XmlSource) -> None:
        self.source = source
        self.root_paths = [parse_path(path).tags for path in source.root_paths]
        self.paths = {n: parse_path(column.path) for n, column in enumerate(source.columns) if column}
        self.lines: list[int] = []
        self.tree, self.excluded = Node(Tag(None)), Node(Tag(None))
        self.found: dict[int, Found] = {}  # by position in the source's columns
        self.pivots: dict[int, Pivot] = {}
        self.repeating: dict[int, XmlPath] = {}
        self.row_records: list[int] = []  # with repeating columns, each row's record
        self.leaves: dict[Leaf, Found] = {}
        self.rest = Rest(self.leaves) if None in source.columns else None
        self.outside: dict[int, list[str]] = {}
        self.previous: Element = None
        for position, column in enumerate(source.columns):
            if column:
                self._plan(position, column, self.paths[position])
        for path in map(parse_path, source.exclude):
            self.excluded.at(path.tags).found(path.attribute)

    def _plan(self, position: int, column: XmlColumn, path: XmlPath) -> None:
        if column.name_from and column.value_from:
            self.pivots[position] = Pivot(parse_path(column.name_from), parse_path(column.value_from))
            self.tree.at(path.tags).pivots.append(self.pivots[position])
        elif path.leaves_record:
            self.found[position], self.outside[position] = Found(), []
        elif column.repeat == "rows":
            self.found[position], self.repeating[position] = Found(), path
            self.excluded.at(path.tags).found(path.attribute)
        else:
            self.found[position] = self.tree.at(path.tags).found(path.attribute)

    @property
    def record_tags(self) -> set[str]:
        return {tags[-1].name or "*" for tags in self.root_paths}

    @property
    def outside_tags(self) -> set[str]:
        """The elements before a record that are still needed when it comes."""
        climbing = [tag for position in self.outside for tag in self.paths[position].tags]
        tested = [
            tag.test.name
            for tags in (*self.root_paths, climbing)
            for tag in tags
            if tag.test and tag.test.kind == "child"
        ]
        return {*(tag.name or "*" for tag in climbing), *tested}

    def take(self, elements: list[Element]) -> None:
        for element in elements:
            if not any(ends_at(element, tags) for tags in self.root_paths):
                continue
            record = len(self.lines)
            self.lines.append(line_of(element))
            self.tree.visit(element, record)
            if self.rest:
                self.rest.visit(
                    element, record, [self.tree], [self.excluded] if self.source.exclude or self.repeating else []
                )
            if self.outside:
                self._take_outside(element, record)
            if self.repeating:
                for row in aligned_rows(element, self.repeating, 0):
                    for position, value in row.items():
                        self.found[position].add(len(self.row_records), value)
                    self.row_records.append(record)

    def _take_outside(self, element: Element, record: int) -> None:
        follows = self.previous is not None and element.getprevious() is self.previous
        for position, values in self.outside.items():
            path = self.paths[position]
            # Between neighbouring records nothing new has come, unless the path leads back into the record.
            if not follows or any(tag.name in (None, local_name(element.tag)) for tag in path.tags):
                values[:] = outside_values(element, path)
            for value in values:
                self.found[position].add(record, value)
        self.previous = element

    def flush(self) -> None:
        pairs = (found for pivot in self.pivots.values() for found in (pivot.names, pivot.values))
        for found in (*self.found.values(), *self.leaves.values(), *pairs):
            found.flush()


def aligned_rows(element: Element, paths: dict[int, XmlPath], depth: int) -> list[dict[int, str]]:
    """One row for each repeat. Columns under the same element stay together; a single value joins every row."""
    here = {
        n: found[0]
        for n, path in paths.items()
        if len(path.tags) == depth and (found := values_of([element], path.attribute))
    }
    branches: dict[Tag, dict[int, XmlPath]] = {}
    for position, path in paths.items():
        if len(path.tags) > depth:
            branches.setdefault(path.tags[depth], {})[position] = path
    groups = [
        [row for child in descend([element], [tag]) for row in aligned_rows(child, below, depth + 1)]
        for tag, below in branches.items()
    ]
    rows = [here]
    for group in filter(None, groups):
        if len(rows) * len(group) > MOST_ROWS_OF_A_RECORD:
            raise Refusal(
                f'The record at line {line_of(element)} would become too many rows. Use "repeat": "rows" under one element only.'
            )
        rows = [row | more for row in rows for more in group]
    return rows
