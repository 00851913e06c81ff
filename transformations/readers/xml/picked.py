"""Columns that pick their values: from one of several paths, for each repeat of an element, or by a table of codes."""

from __future__ import annotations

from collections.abc import Iterator

from transformations.expressions.xml_path import Tag, XmlPath, parse_path
from transformations.options.xml_formats import XmlColumn
from transformations.readers.xml.paths import outside_values, passes, values_of
from transformations.readers.xml.places import one_place
from transformations.readers.xml.stream import Element, local_name


class Children:
    """The children of a record's elements, by name. Many columns pass the same elements, so each is sorted once."""

    def __init__(self) -> None:
        self.sorted: dict[Element, dict[str | None, list[Element]]] = {}

    def descend(self, element: Element, tags: tuple[Tag, ...]) -> list[Element]:
        elements = [element]
        for tag in tags:
            below: list[Element] = []
            for parent in elements:
                below += (self.sorted.get(parent) or self._sort(parent)).get(tag.name, ())
            if not below:
                return below
            elements = [child for child in below if passes(child, tag)] if tag.test else below
        return elements

    def _sort(self, parent: Element) -> dict[str | None, list[Element]]:
        by_name = self.sorted[parent] = {None: parent[:]}
        for child in by_name[None]:
            by_name.setdefault(local_name(child.tag), []).append(child)
        return by_name

    def find(self, element: Element, path: XmlPath, depth: int) -> list[str]:
        """`depth` is how far the element lies below its record."""
        if path.from_top or path.climbs > depth:
            return outside_values(element, path)
        for _ in range(path.climbs):
            element = element.getparent()
        found = self.descend(element, path.tags)
        return values_of(found, path.attribute) if found else found


class Picked:
    def __init__(self, column: XmlColumn, children: Children) -> None:
        path, self.column, self.children = parse_path(column.path), column, children
        self.place = path.tags[: path.depth_of(column.per)] if column.per else ()
        self.paths = [path.below(len(self.place)), *map(parse_path, column.otherwise)]
        self.choices = [each.parts() for each in self.paths]

    def values(self, record: Element) -> list[str | None]:
        """None is an empty place."""
        from_top: dict[int, list[str]] = {}
        groups = [self._at(element, from_top) for element in self.children.descend(record, self.place)]
        if self.place:
            return [one_place(group) if len(group) > 1 else group[0] if group else None for group in groups]
        return list(groups[0])

    def in_a_row(self, element: Element) -> list[str]:
        """For a column that makes a row for each of its elements."""
        value = one_place(self._at(element, {}))
        return [] if value is None else [value]

    def _at(self, element: Element, from_top: dict[int, list[str]]) -> list[str]:
        for number, parts in enumerate(self.choices):
            if (found := from_top.get(number)) is None:
                found = []
                for part in parts:
                    found += filter(None, map(str.strip, self.children.find(element, part, len(self.place))))
                found = ["".join(_spaced(found))] if found and len(parts) > 1 else found
                if parts[0].from_top:
                    from_top[number] = found
            if found:
                return [self.column.values.get(code, "") for code in found] if self.column.values else found
        return []


def _spaced(parts: list[str]) -> Iterator[str]:
    """An elided article, as in L'amour, takes no space."""
    for part in parts[:-1]:
        yield part if part.endswith(("'", "’")) else f"{part} "
    yield parts[-1]
