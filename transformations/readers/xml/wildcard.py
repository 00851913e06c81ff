"""The null column of an XML source: whatever else a record holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from transformations.expressions.xml_path import Tag
from transformations.readers.xml.gathered import Leaf
from transformations.readers.xml.paths import passes, text_of
from transformations.readers.xml.places import Joined
from transformations.readers.xml.stream import Element, local_name
from transformations.readers.xml.tree import Found, PathNode


class Leaves(dict[Leaf, Found]):
    def __init__(self) -> None:
        super().__init__()
        self.of_record: list[tuple[Leaf, Element, str]] = []

    def add(self, leaf: Leaf, element: Element, record: int, value: str) -> None:
        found = self.get(leaf) or self.setdefault(leaf, Found())
        found.records.append(record)
        found.values.append(value)
        self.of_record.append((leaf, element, value))

    def joined(self, under: Collection[str | None]) -> list[tuple[Joined, Found]]:
        """The latest record's columns under these of its children."""
        values: dict[Leaf, dict[Element, str]] = defaultdict(dict)
        for leaf, element, value in self.of_record:
            if leaf[0] in under:
                earlier = values[leaf].get(element)  # an attribute's name may come in several namespaces
                values[leaf][element] = value if earlier is None else f"{earlier} {value}"
        columns = []
        for leaf, by_element in values.items():
            tags, attribute = (leaf[:-1], leaf[-1][1:]) if leaf[-1].startswith("@") else (leaf, None)
            if None not in by_element:  # which stands for the record's own text
                columns.append((Joined(tuple(map(Tag, tags)), attribute, by_element.get), self[leaf]))
        return columns


class Rest:
    """The leaves and attributes that no listed or excluded path takes."""

    def __init__(self, leaves: Leaves, uneven: set[str | None], path: Leaf = ()) -> None:
        self.leaves, self.uneven, self.path = leaves, uneven, path
        self.children: dict[str, Rest] = {}
        self.last_record = -1
        self.has_parts = False

    def visit(self, element: Element, record: int, listed: list[PathNode], excluded: list[PathNode]) -> None:
        if excluded and any(node.text for node in excluded):
            return
        attributes, size = element.items(), len(element)
        if attributes or size:
            self.has_parts = True
        if record == self.last_record and self.has_parts:
            self.uneven.add(self.path[0])
        self.last_record = record
        for key, value in attributes:
            name = local_name(key)
            if not any(name in node.attributes for node in (*listed, *excluded)):
                self.leaves.add((*self.path, f"@{name}"), element, record, value)
        if listed and any(node.text for node in listed):
            return
        if self.path and (not size or _has_own_text(element)):
            self.leaves.add(self.path, element, record, text_of(element))
            return
        if not self.path and _has_own_text(element):
            self.leaves.add((local_name(element.tag),), None, record, text_of(element))
        listed = [node for node in listed if node.children]
        for child in element:
            tag = child.tag
            if tag not in self.children:
                name = local_name(tag)
                self.children[tag] = self.children.get(name) or Rest(self.leaves, self.uneven, (*self.path, name))
                self.children[name] = self.children[tag]
            self.children[tag].visit(
                child, record, listed and _below(listed, child), excluded and _below(excluded, child)
            )


def _below(nodes: list[PathNode], child: Element) -> list[PathNode]:
    return [below for node in nodes for below in node.matching(child.tag) if passes(child, below.tag)]


def _has_own_text(element: Element) -> bool:
    """As in <Text><b>New</b> and improved</Text>, which is one value."""
    return bool("".join([element.text or "", *[child.tail or "" for child in element]]).strip())
