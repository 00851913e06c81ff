"""The null column of an XML source: whatever else a record holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain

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


class Branch:
    """The elements that have the same names on their way from the record."""

    def __init__(self, leaves: Leaves, uneven: set[str | None], path: Leaf = ()) -> None:
        self.leaves, self.uneven, self.path = leaves, uneven, path
        self.children: dict[str, Branch] = {}
        self.last_record = -1
        self.has_parts = False

    def child(self, name: str) -> Branch:
        return self.children.setdefault(name, Branch(self.leaves, self.uneven, (*self.path, name)))


class Rest:
    """The leaves and attributes that no listed or excluded path takes, where those paths reach a branch."""

    def __init__(self, branch: Branch, listed: list[PathNode], excluded: list[PathNode]) -> None:
        self.branch, self.listed, self.excluded = branch, listed, excluded
        self.is_listed, self.is_excluded = (any(node.text for node in nodes) for nodes in (listed, excluded))
        self.taken = {name for node in (*listed, *excluded) for name in node.attributes}
        self.routes: dict[str, Rest] = {}  # by qualified tag, where that alone decides
        self.tested: dict[tuple[str | PathNode, ...], Rest] = {}

    def visit(self, element: Element, record: int) -> None:
        if self.is_excluded:
            return
        branch, attributes, size = self.branch, element.items(), len(element)
        if attributes or size:
            branch.has_parts = True
        if record == branch.last_record and branch.has_parts:
            branch.uneven.add(branch.path[0])
        branch.last_record = record
        for key, value in attributes:
            if (name := local_name(key)) not in self.taken:
                branch.leaves.add((*branch.path, f"@{name}"), element, record, value)
        if self.is_listed:
            return
        children = element[:] if size else ()
        if branch.path and (not size or _has_own_text(element, children)):
            branch.leaves.add(branch.path, element, record, text_of(element))
            return
        if not branch.path and _has_own_text(element, children):
            branch.leaves.add((local_name(element.tag),), None, record, text_of(element))
        routes = self.routes
        for child in children:
            (routes.get(child.tag) or self._route(child)).visit(child, record)

    def _route(self, child: Element) -> Rest:
        tag = child.tag
        named = [[below for node in nodes for below in node.matching(tag)] for nodes in (self.listed, self.excluded)]
        listed, excluded = ([node for node in nodes if passes(child, node.tag)] for nodes in named)
        if (key := (tag, *listed, *excluded)) not in self.tested:
            self.tested[key] = Rest(self.branch.child(local_name(tag)), listed, excluded)
            tests = (test for node in chain(*named) for test in node.tag.tests)
            if all(test.kind == "namespace" for test in tests):
                self.routes[tag] = self.tested[key]
        return self.tested[key]


def _has_own_text(element: Element, children: Sequence[Element]) -> bool:
    """As in <Text><b>New</b> and improved</Text>, which is one value."""
    return bool("".join([element.text or "", *[child.tail or "" for child in children]]).strip())
