"""Keeps joined columns in step: those under one repeating element have one place for each of its repeats.

This is the whole rule. The walk in tree.py does the usual case by itself, and names the parts of a record that need it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from transformations.expressions.xml_path import Tag
from transformations.readers.xml.paths import descend
from transformations.readers.xml.stream import Element

WITHIN_A_PLACE = "; "
Prefix = tuple[Tag, ...]


@dataclass(frozen=True)
class Joined:
    tags: Prefix
    attribute: str | None
    value_of: Callable[[Element], str | None]

    def branches(self) -> Iterator[tuple[Prefix, Tag | str]]:
        """Each element on the way, and where the path goes from there. What lies above a test does not count."""
        for length in range(len(self.tags), 0, -1):
            yield self.tags[:length], self.tags[length] if length < len(self.tags) else self.attribute or ""
            if self.tags[length - 1].test:
                return


def in_step(record: Element, columns: Sequence[Joined]) -> Iterator[list[str | None]]:
    """Each column's places, with None for an empty one."""
    branches: dict[Prefix, set[Tag | str]] = defaultdict(set)
    for column in columns:
        for prefix, branch in column.branches():
            branches[prefix].add(branch)
    for column in columns:
        shared = [prefix for prefix, _ in column.branches() if len(branches[prefix]) > 1]
        # A value and its attributes, such as a unit, are one child among the others.
        is_pair = (
            len(shared) > 1 and shared[0] == column.tags and all(isinstance(b, str) for b in branches[column.tags])
        )
        places, depth = [record], 0
        for prefix in reversed(shared[is_pair:]):
            below = (place is not None and descend([place], prefix[depth:]) for place in places)
            places = [element for found in below for element in found or ([None] if depth else [])]
            depth = len(prefix)
        groups = [
            [] if place is None else [column.value_of(element) for element in descend([place], column.tags[depth:])]
            for place in places
        ]
        if not is_pair:
            groups = [[value for value in group if value is not None] for group in groups]
        yield groups[0] if len(groups) == 1 else [one_place(group) for group in groups]


def one_place(values: Sequence[str | None]) -> str | None:
    texts = [(value or "").strip() for value in values]
    if any(texts):
        return WITHIN_A_PLACE.join(texts)
    return None if all(value is None for value in values) else ""
