"""All the elements that a path reaches in a batch of records. A path that the file does not use costs nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from transformations.expressions.xml_path import Tag
from transformations.readers.xml.paths import passes
from transformations.readers.xml.stream import Element, local_name


class Level:
    def __init__(self, elements: Sequence[Element], owners: Sequence[int] | None = None) -> None:
        """`owners` say from which of the elements at the path's start each was reached."""
        self.elements, self.owners = elements, range(len(elements)) if owners is None else owners
        self.tested: dict[Tag, Level] = {}

    def below(self, tags: Sequence[Tag]) -> Level:
        level = self
        for tag in tags:
            if not level.elements:
                break
            level = level._child(tag)
        return level

    @cached_property
    def as_start(self) -> Level:
        return Level(self.elements)

    @cached_property
    def above(self) -> tuple[Level, list[int]]:
        """The distinct parents as a start, and each element's among them."""
        parents: dict[Element, int] = {}
        places = [parents.setdefault(element.getparent(), len(parents)) for element in self.elements]
        return Level(list(parents)), places

    def _child(self, tag: Tag) -> Level:
        children, owners = self._children
        places = range(len(children)) if tag.name is None else self._by_name.get(tag.name)
        if not places:
            return NOWHERE
        if tag not in self.tested:
            places = [place for place in places if passes(children[place], tag)] if tag.test else places
            self.tested[tag] = Level([children[place] for place in places], [owners[place] for place in places])
        return self.tested[tag]

    @cached_property
    def _children(self) -> tuple[list[Element], list[int]]:
        each = [element[:] for element in self.elements]
        owners = [owner for owner, own in zip(self.owners, each, strict=True) for _ in own]
        return [child for own in each for child in own], owners

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        by_tag, by_name = defaultdict[str, list[int]](list), dict[str, list[int]]()
        for place, child in enumerate(self._children[0]):
            by_tag[child.tag].append(place)
        for tag, places in by_tag.items():
            name = local_name(tag)
            by_name[name] = sorted(by_name[name] + places) if name in by_name else places
        return by_name


NOWHERE = Level([])
