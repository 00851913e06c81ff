"""The null column of an XML source: whatever else a record holds."""

from __future__ import annotations

from transformations.readers.xml.paths import passes, text_of
from transformations.readers.xml.stream import Element, local_name
from transformations.readers.xml.tree import Found, PathNode

Leaf = tuple[str, ...]  # the tags from the record to a value


class Rest:
    """The leaves and attributes that no listed or excluded path takes."""

    def __init__(self, leaves: dict[Leaf, Found], path: Leaf = ()) -> None:
        self.leaves, self.path = leaves, path
        self.children: dict[str, Rest] = {}

    def visit(self, element: Element, record: int, listed: list[PathNode], excluded: list[PathNode]) -> None:
        if excluded and any(node.text for node in excluded):
            return
        for key, value in element.items():
            name = local_name(key)
            if not any(name in node.attributes for node in (*listed, *excluded)):
                self._add((*self.path, f"@{name}"), record, value)
        if listed and any(node.text for node in listed):
            return
        if self.path and (not len(element) or _has_own_text(element)):
            self._add(self.path, record, text_of(element))
            return
        if not self.path and _has_own_text(element):
            self._add((local_name(element.tag),), record, text_of(element))
        listed = [node for node in listed if node.children]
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


def _below(nodes: list[PathNode], child: Element) -> list[PathNode]:
    return [below for node in nodes for below in node.matching(child.tag) if passes(child, below.tag)]


def _has_own_text(element: Element) -> bool:
    """As in <Text><b>New</b> and improved</Text>, which is one value."""
    return bool("".join([element.text or "", *[child.tail or "" for child in element]]).strip())
