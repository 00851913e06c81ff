"""Columns that pick their values: from one of several paths, for each repeat of an element, or by a table of codes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from transformations.expressions.xml_path import Tag, XmlPath, parse_path
from transformations.options.xml_formats import XmlColumn
from transformations.readers.xml.paths import outside_values, passes, values_of
from transformations.readers.xml.places import one_place
from transformations.readers.xml.stream import Element, local_name

Tags = tuple[Tag, ...]


class Children:
    """The children of a record's elements, by name. Many columns pass the same elements, so each is sorted once."""

    def __init__(self) -> None:
        self.sorted: dict[Element, dict[str | None, list[Element]]] = {}
        self.ways: dict[Tags, Tags] = {}
        self.reached: dict[tuple[Element, int], list[Element]] = {}

    def forget(self) -> None:
        self.sorted, self.reached = {}, {}

    def way(self, tags: Tags) -> Tags:
        """Equal ways are one object, by which `at_end_of` knows them."""
        return self.ways.setdefault(tags, tags)

    def at_end_of(self, element: Element, way: Tags) -> list[Element]:
        if (found := self.reached.get(key := (element, id(way)))) is None:
            found = [element]
            for tag in way:
                found = self.named(found, tag)
            self.reached[key] = found
        return found

    def named(self, parents: list[Element], tag: Tag) -> list[Element]:
        below: list[Element] = []
        for parent in parents:
            below += (self.sorted.get(parent) or self._sort(parent)).get(tag.name, ())
        return [child for child in below if passes(child, tag)] if below and tag.test else below

    def _sort(self, parent: Element) -> dict[str | None, list[Element]]:
        by_name = self.sorted[parent] = {None: parent[:]}
        for child in by_name[None]:
            by_name.setdefault(local_name(child.tag), []).append(child)
        return by_name


class Choice:
    """One of the paths that a column may take its value from."""

    def __init__(self, path: XmlPath, depth: int, children: Children) -> None:
        """`depth` is how far below its record the path starts."""
        self.path, self.parts, self.children = path, path.parts(), children
        self.is_outside = path.from_top or path.climbs > depth
        self.way, self.lasts = children.way(path.tags[:-1]), [tag for part in self.parts for tag in part.tags[-1:]]

    def values(self, element: Element) -> list[str]:
        path, children, found = self.path, self.children, []
        if self.is_outside:
            found = [value for part in self.parts for value in outside_values(element, part)]
        else:
            for _ in range(path.climbs):
                element = element.getparent()
            parents = children.at_end_of(element, self.way) if self.way else [element]
            elements = [] if self.lasts else parents
            for tag in self.lasts if parents else ():
                elements += children.named(parents, tag)
            if not elements:
                return found
            found = values_of(elements, path.attribute)
        found = list(filter(None, map(str.strip, found)))
        return ["".join(_spaced(found))] if found and path.further else found


class Picked:
    def __init__(self, column: XmlColumn, children: Children) -> None:
        path, self.codes, self.children = parse_path(column.path), column.values, children
        self.place = children.way(path.tags[: path.depth_of(column.per)] if column.per else ())
        self.paths = [path.below(len(self.place)), *map(parse_path, column.otherwise)]
        self.choices = [Choice(each, len(self.place), children) for each in self.paths]

    def values(self, record: Element) -> Sequence[str | None]:
        """None is an empty place."""
        from_top: dict[Choice, list[str]] = {}
        if not self.place:
            return self._at(record, from_top)
        places = []
        for element in self.children.at_end_of(record, self.place):
            group = self._at(element, from_top)
            places.append(one_place(group) if len(group) > 1 else group[0] if group else None)
        return places

    def in_a_row(self, element: Element) -> list[str]:
        """For a column that makes a row for each of its elements."""
        value = one_place(self._at(element, {}))
        return [] if value is None else [value]

    def _at(self, element: Element, from_top: dict[Choice, list[str]]) -> list[str]:
        for choice in self.choices:
            found = from_top[choice] if choice in from_top else choice.values(element)
            if choice.path.from_top:
                from_top[choice] = found
            if found:
                return [self.codes.get(code, "") for code in found] if self.codes else found
        return []


def _spaced(parts: list[str]) -> Iterator[str]:
    """An elided article, as in L'amour, takes no space."""
    for part in parts[:-1]:
        yield part if part.endswith(("'", "’")) else f"{part} "
    yield parts[-1]
