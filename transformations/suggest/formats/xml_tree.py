"""An XML document's outline: each path once, with its count and a first value. Proposes the record element."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.xml.paths import text_of
from transformations.readers.xml.stream import CHUNK_BYTES, Element, document_element, fed, local_name, new_parser
from transformations.suggest.formats.words import RECORD, ends_in

MOST_PATHS = 20_000


@dataclass(eq=False)
class Node:
    """All the elements, or all the attributes, at one path."""

    path: tuple[str, ...]
    parent: Node | None = field(default=None, repr=False)
    children: dict[str, Node] = field(default_factory=dict, repr=False)  # attributes too, as @name
    count: int = 0
    repeats: bool = False  # within one parent
    value: str = ""
    fields: int = 0  # the distinct values at and below it

    @property
    def tag(self) -> str:
        return self.path[-1]

    @property
    def is_attribute(self) -> bool:
        return self.tag.startswith("@")

    @property
    def is_value(self) -> bool:
        """Text with markup in it is one value, as it is to the reader."""
        return bool(self.value) or not self.children

    @cached_property
    def branches(self) -> list[Node]:
        """Attributes come first, as they do in the document."""
        children = sorted(self.children.values(), key=lambda child: not child.is_attribute)
        return [child for child in children if child.is_attribute or not (self.value and self.parent)]

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.branches)

    def ancestors(self) -> Iterator[Node]:
        node = self
        while node.parent:
            yield (node := node.parent)


def outline(file: InputFile, limits: Limits) -> Node:
    """Holds the whole document in memory, so give it a sample."""
    parser = new_parser(limits, [document_element(file, limits)])
    document, *_ = (element for _ in fed(file, parser, limits, CHUNK_BYTES) for _, element in parser.read_events())
    root, paths = Node((local_name(document.tag),)), 0

    def child_of(node: Node, tag: str) -> Node:
        nonlocal paths
        if tag not in node.children:
            if (paths := paths + 1) > MOST_PATHS:
                raise Refusal(Message("too_many_elements", limit=MOST_PATHS))
            node.children[tag] = Node((*node.path, tag), node)
        return node.children[tag]

    waiting: list[tuple[Element, Node]] = [(document, root)]
    while waiting:
        element, node = waiting.pop()
        node.count += 1
        if not node.value and (element.text or "").strip():
            node.value = text_of(element).strip()
        for name, value in element.items():
            attribute = child_of(node, f"@{local_name(name)}")
            attribute.count, attribute.value = attribute.count + 1, attribute.value or value.strip()
        if len(element):
            below = [(child, child_of(node, local_name(child.tag))) for child in element.iterchildren("*")]
            for child, count in Counter(child for _, child in below).items():
                child.repeats |= count > 1
            waiting += reversed(below)
    for node in reversed(list(root.walk())):
        node.fields = node.is_value + sum(child.fields for child in node.branches)
    return root


def _is_named(node: Node) -> bool:
    return ends_in(RECORD, node.tag)


def propose_record(root: Node) -> Node:
    """Of the outermost elements that repeat or are called a product, the one with the most to tell."""
    likely = {node for node in root.walk() if not node.is_value and (node.repeats or _is_named(node))}
    records = {node for node in likely if not _only_wraps(node, likely)}
    outermost = [node for node in root.walk() if node in records and records.isdisjoint(node.ancestors())]
    if outermost:
        return max(outermost, key=_weight)
    node = root
    while inner := [n for n in node.branches if (n.repeats or not n.is_value) and n.fields >= 0.6 * node.fields]:
        node = inner[0]
    return node


def _weight(node: Node) -> float:
    """Both counts are capped, since a catalogue may list far more categories than products."""
    return min(node.fields, 40) * (1 + math.log2(min(node.count, 16))) * (6 if _is_named(node) else 1)


def _only_wraps(node: Node, likely: set[Node]) -> bool:
    """A category around its products, or an envelope around its item."""
    candidates = [inner for inner in node.walk() if inner in likely and inner.tag != node.tag]
    fields = Counter[str]()
    for inner in candidates:
        fields[inner.tag] += inner.fields
    for inner in candidates:
        if _is_named(node) and node.repeats and inner.count <= node.count:
            continue  # a line and its one item: the line has the price too
        share = fields[inner.tag] / node.fields
        if _is_named(inner) and share >= (0.75 if _is_named(node) else 0.5) and inner.fields > 2:
            return True
        if inner.repeats and not _is_named(node) and share >= 0.65 and inner.fields > 3:
            return True
    return False


def same_kind(record: Node, within: Node) -> list[Node]:
    """The record's element wherever else it stands, as under nested categories. Not inside another record, though."""
    found: list[Node] = []
    waiting = [within]
    while waiting:
        node = waiting.pop()
        shared = node.children.keys() & record.children.keys()
        if node is record or (node.tag == record.tag and len(shared) * 2 > len(record.children)):
            found.append(node)
            if node is record or node not in record.ancestors():
                continue
        waiting += reversed(node.branches)
    return found
