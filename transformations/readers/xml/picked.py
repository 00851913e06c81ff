"""Columns that pick their values: from one of several paths, for each repeat of an element, or by a table of codes."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from transformations.expressions.xml_path import Tag, XmlPath, parse_path
from transformations.options.xml_formats import XmlColumn
from transformations.readers.xml.paths import descend, finder, outside_values
from transformations.readers.xml.places import one_place
from transformations.readers.xml.stream import Element


class Place:
    """The elements that stand at one path in a record. Neighbouring columns mostly ask for the same ones."""

    def __init__(self, tags: tuple[Tag, ...]) -> None:
        self.tags = tags
        self.record: Element = None
        self.elements: list[Element] = []

    def in_record(self, record: Element) -> list[Element]:
        if record is not self.record:
            self.record, self.elements = record, descend([record], self.tags)
        return self.elements


class Picked:
    def __init__(self, column: XmlColumn, places: dict[tuple[Tag, ...], Place]) -> None:
        path, self.column = parse_path(column.path), column
        above = path.tags[: path.depth_of(column.per)] if column.per else ()
        self.place = places.setdefault(above, Place(above))
        self.paths = [path.below(len(above)), *map(parse_path, column.otherwise)]
        self.finders = [(each.from_top, [_finder(part) for part in each.parts()]) for each in self.paths]

    def values(self, record: Element) -> list[str | None]:
        """None is an empty place."""
        from_top: dict[int, list[str]] = {}
        groups = [self._at(element, from_top) for element in self.place.in_record(record)]
        if self.column.per:
            return [group[0] if len(group) == 1 else one_place(group) for group in groups]
        return list(groups[0])

    def in_a_row(self, element: Element) -> list[str]:
        """For a column that makes a row for each of its elements."""
        value = one_place(self._at(element, {}))
        return [] if value is None else [value]

    def _at(self, element: Element, from_top: dict[int, list[str]]) -> list[str]:
        for number, (is_from_top, parts) in enumerate(self.finders):
            if (found := from_top.get(number)) is None:
                found = [text for find in parts for value in find(element) if (text := value.strip())]
                found = ["".join(_spaced(found))] if found and len(parts) > 1 else found
                if is_from_top:
                    from_top[number] = found
            if found:
                return [self.column.values.get(code, "") for code in found] if self.column.values else found
        return []


def _finder(path: XmlPath) -> Callable[[Element], list[str]]:
    return (lambda element: outside_values(element, path)) if path.leaves_record else finder(path)


def _spaced(parts: list[str]) -> Iterator[str]:
    """An elided article, as in L'amour, takes no space."""
    for part in parts[:-1]:
        yield part if part.endswith(("'", "’")) else f"{part} "
    yield parts[-1]
