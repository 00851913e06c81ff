"""Columns that pick their values: from one of several paths, for each repeat of an element, or by a table of codes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from transformations.expressions.xml_path import Tag, XmlPath, parse_path
from transformations.options.xml_formats import XmlColumn
from transformations.readers.xml.levels import Level
from transformations.readers.xml.paths import attribute_of, text_of
from transformations.readers.xml.places import one_place
from transformations.readers.xml.stream import Element
from transformations.readers.xml.surroundings import Surroundings
from transformations.readers.xml.tree import Found

Groups = dict[int, list[str]]  # the filled values of each place that has some
Pay = Callable[[Iterable[str], int], None]


class Choice:
    """One of the paths that a column may take its value from."""

    def __init__(self, path: XmlPath, depth: int, codes: dict[str, str] | None) -> None:
        """`depth` is how far below its record the path starts."""
        self.path, self.parts, self.codes = path, path.parts(), codes
        self.is_outside = path.from_top or path.climbs > depth

    def outside(self, surroundings: Surroundings, record: Element, start: Element) -> list[str]:
        values = (value.strip() for part in self.parts for value in surroundings.values(record, part, start))
        return self._finished(list(filter(None, values)))

    def inside(self, start: Level, climbs: int) -> Groups:
        if climbs:
            parents, places = start.above
            groups = self.inside(parents, climbs - 1)
            return {place: groups[parent] for place, parent in enumerate(places) if parent in groups} if groups else {}
        groups, attribute = {}, self.path.attribute
        for part in self.parts:
            level = start.below(part.tags)
            if attribute is None:
                texts = [text_of(element) if len(element) else element.text for element in level.elements]
            else:
                texts = [attribute_of(element, attribute) for element in level.elements]
            for owner, text in zip(level.owners, texts, strict=True):
                if text and (text := text.strip()):
                    groups.setdefault(owner, []).append(text)
        if self.codes or self.path.further:
            return {place: self._finished(values) for place, values in groups.items()}
        return groups

    def _finished(self, values: list[str]) -> list[str]:
        values = ["".join(_spaced(values))] if values and self.path.further else values
        return [self.codes.get(code, "") for code in values] if self.codes else values


class Picked:
    def __init__(
        self, column: XmlColumn, surroundings: Surroundings, may_be_record: Callable[[Tag], bool], pay: Pay
    ) -> None:
        path, self.pay, self.makes_rows = parse_path(column.path), pay, column.repeat == "rows"
        self.place = path.tags[: path.depth_of(column.per)] if column.per else ()
        self.paths = [path.below(len(self.place)), *map(parse_path, column.otherwise)]
        self.choices = [Choice(each, len(self.place), column.values) for each in self.paths]
        self.surroundings = surroundings
        for part in (part for choice in self.choices if choice.is_outside for part in choice.parts):
            surroundings.will_follow(part)
        self.leading_back = {
            choice for choice in self.choices if any(may_be_record(tag) for p in choice.parts for tag in p.tags)
        }
        self.of_rows: dict[Element, list[str]] = {}

    def take(self, records: Level, first_record: int, found: Found) -> None:
        places = records.below(self.place)
        groups = self._groups(records, places) if places.elements else {}
        if self.makes_rows:
            self.of_rows = {places.elements[place]: group for place, group in groups.items()}
        elif self.place:
            values: list[str | None] = [None] * len(places.elements)
            for place, group in groups.items():
                values[place] = one_place(group) if len(group) > 1 else group[0]
            self.pay((), len(values) - len(groups))
            found.records += [first_record + owner for owner in places.owners]
            found.values += values
            found.gaps += len(values) - len(groups)
        else:
            order = sorted(groups)
            found.records += [first_record + place for place in order for _ in groups[place]]
            found.values += chain.from_iterable(map(groups.__getitem__, order))

    def in_a_row(self, element: Element) -> list[str]:
        """For a column that makes a row for each of its elements."""
        value = one_place(self.of_rows.get(element, ()))
        return [] if value is None else [value]

    def _groups(self, records: Level, places: Level) -> Groups:
        groups: Groups = {}
        for choice in self.choices:
            if len(groups) == len(places.elements):
                break
            if choice.is_outside:
                self._fill_from_outside(groups, choice, records, places)
            elif found := choice.inside(places.as_start if self.place else records, choice.path.climbs):
                new = {place: group for place, group in found.items() if place not in groups} if groups else found
                self.pay(chain.from_iterable(new.values()), sum(map(len, new.values())))
                groups |= new
        return groups

    def _fill_from_outside(self, groups: Groups, choice: Choice, records: Level, places: Level) -> None:
        values, previous, leads_back = list[str](), None, choice in self.leading_back
        for place, (element, owner) in enumerate(zip(places.elements, places.owners, strict=True)):
            if place in groups:
                continue
            record = records.elements[owner]
            # Between neighbouring records nothing new has come, unless the path leads back into the record.
            if record is previous:
                is_same = not (leads_back and self.makes_rows)
            else:
                is_same = not leads_back and previous is not None and record.getprevious() is previous
            if not (is_same and choice.path.from_top):
                values = choice.outside(self.surroundings, record, element)
            previous = record
            if values:
                self.pay(values, len(values))
                groups[place] = values


def _spaced(parts: list[str]) -> Iterator[str]:
    """An elided article, as in L'amour, takes no space."""
    for part in parts[:-1]:
        yield part if part.endswith(("'", "’")) else f"{part} "
    yield parts[-1]
