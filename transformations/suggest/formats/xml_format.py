"""Turns the choices about an XML file into the options of an input format, and proposes those that are open."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import distinct
from transformations.suggest.formats.choices import XmlChoice
from transformations.suggest.formats.words import (
    FEATURE,
    KIND,
    NAME,
    OPTIONAL,
    SENDER,
    SENDER_NAME,
    VALUE,
    ends_in,
    key_rank,
    mentions,
)
from transformations.suggest.formats.xml_tree import Node, propose_record, same_kind

IDENTIFYING_ELEMENTS = 3
Json = dict[str, Any]


@dataclass(frozen=True)
class NamedValues:
    """Elements that each carry a name and a value, such as <param name="Colour">red</param>."""

    name: Node
    value: Node
    is_likely: bool


def named_values(node: Node) -> NamedValues | None:
    leaves = [child for child in node.branches if child.is_value]
    is_feature = ends_in(FEATURE, node.tag)
    values = [node] if node.value else [leaf for leaf in leaves if ends_in(VALUE, leaf.tag)]
    # A value without its name would have no column to go to.
    always = [leaf for leaf in leaves if leaf not in values and leaf.value and leaf.count == node.count]
    names = [leaf for kind in (NAME, KIND) for leaf in always if ends_in(kind, leaf.tag)]
    if not (values and names and (node.repeats or is_feature)):
        return None
    return NamedValues(names[0], values[0], is_feature or ends_in(NAME, names[0].tag))


class Record:
    """The element that makes a row, and the values that can become its columns."""

    def __init__(self, root: Node, choice: XmlChoice) -> None:
        chosen = (node for node in root.walk() if "/".join(node.path) == choice.record and not node.is_attribute)
        self.root, self.node = root, next(chosen, None) or propose_record(root)
        self.inner = {self._path(node): node for node in self.node.walk()}
        self.pairs = {
            path: found for path, node in self.inner.items() if node is not self.node and (found := named_values(node))
        }
        self.outer = self._outer()
        pairs = [path for path, found in self.pairs.items() if found.is_likely]
        # What every record shares, such as the sender's address, is offered but not taken.
        shared = [path for path, node in self.outer.items() if node.count == 1 or not path.startswith("..")]
        self.choice = choice.but(
            record="/".join(self.node.path),
            pairs=pairs if choice.pairs is None else [path for path in choice.pairs if path in self.pairs],
            left_out=shared if choice.left_out is None else choice.left_out,
        )

    def _path(self, node: Node) -> str:
        return "/".join(node.path[len(self.node.path) :]) or "."

    def _outer(self) -> dict[str, Node]:
        """The values before the record, which is as far as the reader looks."""
        found, own = {}, self.node
        for climbs, ancestor in enumerate(self.node.ancestors(), 1):
            earlier = ancestor.branches[: ancestor.branches.index(own)]
            # The way up is the same for records at any depth, and the way down is the same for the header.
            start = [".."] * climbs if ancestor.count > 1 else ["", *ancestor.path]
            for branch in earlier:
                for node in () if branch.count > ancestor.count else branch.walk():
                    if node.is_value and node.count <= ancestor.count:
                        found["/".join([*start, *node.path[len(ancestor.path) :]])] = node
            own = ancestor
        return found

    @cached_property
    def sender(self) -> Node | None:
        """The header's element that names who sent the file."""
        once = [node for path, node in self.outer.items() if path.startswith("/") and node.count == 1 and node.value]
        named = [node for node in once if mentions(SENDER, " ".join(node.path[-2:])) and ends_in(SENDER_NAME, node.tag)]
        # A test in a path cannot hold both kinds of quote.
        return next((node for node in named if not {"'", '"'} <= set(node.value) and len(node.value) < 200), None)

    def for_this_sender(self, params: Json) -> Json:
        """All suppliers who follow a standard use the same tags, so only the header tells their files apart."""
        if self.sender is None or not self.choice.only_this_sender:
            return params
        *above, holder, tag = self.sender.path
        mark = '"' if "'" in self.sender.value else "'"
        first, *others = params["sources"]
        columns = first.get("columns", [None])
        name = distinct("sender", {column.get("name") for column in columns if column})
        path = ["/", *above, f"{holder}[{tag}={mark}{self.sender.value}{mark}]", tag]
        columns = [*columns, {"path": path, "name": name, "identifies": True}]
        return params | {"sources": [first | {"columns": columns}, *others]}

    @property
    def values(self) -> dict[str, Node]:
        """All that can be ticked, which the two halves of a pair cannot."""
        halves = {node for path in self.choice.pairs or () for node in (self.pairs[path].name, self.pairs[path].value)}
        inner = {path: node for path, node in self.inner.items() if node.is_value and node not in halves}
        return inner | self.outer

    def default_name(self, path: str) -> str:
        return "/".join(self.outer[path].path[-2:]) if path in self.outer else self.node.tag if path == "." else path

    def params(self) -> Json:
        left_out, renamed = set(self.choice.left_out or ()), self.choice.renamed
        kept = [path for path in self.values if path not in left_out]
        if not kept and not self.choice.pairs:
            raise Refusal(Message("tick_a_column.in_xml"))
        identifying, taken = self._identifying(kept), set[str]()
        columns: list[Json | None] = []
        # Every known value is listed, so that a delivery without it still has its column.
        for path in kept:
            new = renamed.get(path, "").strip()
            if new in taken:
                raise Refusal(Message("column_named_twice", name=new))
            taken.add(name := new or distinct(self.default_name(path), taken))
            mark = {"identifies": True} if path in identifying else {"required": False}
            columns.append({"path": _tags(path), "name": name, **mark})
        for path in self.choice.pairs or ():
            found, depth = self.pairs[path], len(self.inner[path].path)
            name_from, value_from = (list(node.path[depth:]) or ["."] for node in (found.name, found.value))
            columns.append({"path": _tags(path), "name_from": name_from, "value_from": value_from, "required": False})
        excluded = [_tags(path) for path in self.values if path in left_out and path in self.inner]
        source = {"root_paths": self._root_paths(), "columns": [*columns, None]}
        return {"sources": [source | ({"exclude": excluded} if excluded else {})]}

    def _root_paths(self) -> list[list[str]]:
        paths = [node.path for node in same_kind(self.node, self.root)]
        nests = any(len(set(path)) < len(path) for path in paths)
        return [list(path) for path in dict.fromkeys(path[-2:] if nests else ("/", *path) for path in paths)]

    def _identifying(self, kept: list[str]) -> list[str]:
        """Values that every record has. Suppliers share tags like products/product, but seldom these too."""
        always = [
            path
            for path in kept
            if path in self.inner
            and self.inner[path].count >= self.node.count
            and self.inner[path].value
            and not OPTIONAL.search(path)
        ]
        always.sort(key=lambda path: (key_rank(path) < 3, path.count("/")))
        # A sample does not show which of its values are optional, so the later half is never counted on.
        return always[: min(IDENTIFYING_ELEMENTS, (len(always) + 1) // 2)]


def _tags(path: str) -> list[str]:
    return [tag or "/" for tag in path.split("/")]


def describe_recognition(params: Json) -> list[Message]:
    source = params["sources"][0]
    paths = ["/".join(path).lstrip("/") for path in source["root_paths"]]
    marks = ["/".join(column["path"]) for column in source["columns"] if column and column.get("identifies")]
    return [Message("known_by.marked_records" if marks else "known_by.records", paths=paths, marks=marks)]
