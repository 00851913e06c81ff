"""Collects one source's values from its records."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import chain

import numpy as np

from transformations.budget import spend
from transformations.expressions.xml_path import Tag, XmlPath, parse_path
from transformations.options.xml_formats import XmlColumn, XmlSource
from transformations.readers.xml.flat import Flat
from transformations.readers.xml.gathered import Gathered
from transformations.readers.xml.levels import Level
from transformations.readers.xml.paths import Picks, aligned_rows, attribute_of, text_of
from transformations.readers.xml.picked import Picked
from transformations.readers.xml.places import Joined, in_step
from transformations.readers.xml.records import Record
from transformations.readers.xml.stream import Element
from transformations.readers.xml.surroundings import Surroundings
from transformations.readers.xml.tree import Found, PathNode, Pivot
from transformations.readers.xml.wildcard import Branch, Leaves, Rest

BYTES_PER_VALUE = 32  # beside its text
ROUND_SUM = 1_000_000


class Collector:
    def __init__(self, source: XmlSource, surroundings: Surroundings) -> None:
        self.source, self.surroundings = source, surroundings
        self.root_paths = [parse_path(path) for path in source.root_paths]
        for path in self.root_paths:
            surroundings.will_test(path.tags[:-1])
        self.paths = {n: parse_path(column.path) for n, column in enumerate(source.columns) if column}
        self.lines: list[int] = []
        self.handed_over = 0  # the records before those
        self.tree, self.excluded = PathNode(Tag(None)), PathNode(Tag(None))
        self.found: dict[int, Found] = {}  # by position in the source's columns
        self.pivots: dict[int, Pivot] = {}
        self.repeating: dict[int, XmlPath] = {}
        self.row_records: list[int] = []  # with repeating columns, each row's record
        self.picked: dict[int, Picked] = {}
        self.row_picks: Picks = {}
        self.picked_paths = PathNode(Tag(None))
        self.joined: list[tuple[Joined, Found | None]] = []
        self.uneven: set[str | None] = set()  # the children of this record under which the walk lost step
        self.leaves = Leaves()
        self.has_wildcard = None in source.columns
        self.outside: dict[int, list[str]] = {}
        self.only_first = {n for n, column in enumerate(source.columns) if column and column.repeat == "first"}
        self.previous: Element = None
        self.owed = 0
        self.qualified_tags = [f"{{*}}{tag}" for tag in self.record_tags]
        self.is_tested = any(tag.test for path in self.root_paths for tag in path.tags)
        self.last_place: tuple[str, Element] | None = None
        self.last_was_record = self.last_was_nested = False
        for position, column in enumerate(source.columns):
            if column:
                self._plan(position, column, self.paths[position])
        for path in map(parse_path, source.exclude):
            self.excluded.at(path.tags).found(path.attribute)
        self.leading_back = {n for n in self.outside if any(self._may_be_record(tag) for tag in self.paths[n].tags)}
        joined = {found for _, found in self.joined if found}
        for tag, child in self.tree.children.items():
            child.keep_in_step(joined, partial(self.uneven.add, tag.name))
        top = Branch(self.leaves, self.uneven)
        self.rest = Rest(top, [self.tree, self.picked_paths], [self.excluded]) if self.has_wildcard else None
        is_plain = not (self.picked or self.repeating or self.pivots or source.exclude or self.tree.text)
        self.flat = Flat(self.tree, self.leaves if self.rest else None) if is_plain else None

    def _plan(self, position: int, column: XmlColumn, path: XmlPath) -> None:
        if column.name_from and column.value_from:
            pivot = self.pivots[position] = Pivot(
                parse_path(column.name_from), parse_path(column.value_from), column.name_prefix
            )
            self.tree.at(path.tags).pivots.append(pivot)
            for inner in (pivot.name_from, pivot.value_from):
                self.excluded.at(path.tags + inner.tags).found(inner.attribute)
                if self.has_wildcard and path.tags:  # what the wildcard takes beside them has a place for each pair
                    self.joined.append((Joined(path.tags + inner.tags, inner.attribute, lambda _: None), None))
        elif column.picks:
            self.found[position] = Found()
            self.picked[position] = Picked(column, self.surroundings, self._may_be_record, self._pay)
            if column.repeat == "rows":
                self.repeating[position] = XmlPath(self.picked[position].place)
                self.row_picks[position] = self.picked[position].in_a_row
            for part in () if path.leaves_record else path.parts():
                self.picked_paths.at(part.tags).found(part.attribute)
        elif path.leaves_record:
            self.found[position], self.outside[position] = Found(), []
            self.surroundings.will_follow(path)
        elif column.repeat == "rows":
            self.found[position], self.repeating[position] = Found(), path
            self.excluded.at(path.tags).found(path.attribute)
        else:
            self.found[position] = self.tree.at(path.tags).found(path.attribute)
            if column.repeat == "join" and path.tags:
                value_of = partial(attribute_of, name=path.attribute) if path.attribute else text_of
                self.joined.append((Joined(path.tags, path.attribute, value_of), self.found[position]))

    def _may_be_record(self, tag: Tag) -> bool:
        """Or be tested by one."""
        return tag.name is None or bool({tag.name, "*", *(test.name for test in tag.tests)} & self.record_tags)

    @property
    def record_tags(self) -> set[str]:
        return {path.tags[-1].name or "*" for path in self.root_paths}

    def take(self, records: list[Record]) -> None:
        own = [(element, line, self.last_was_nested) for element, line in records if self.is_record(element)]
        if not own:
            return
        (elements, lines, nested), first = zip(*own, strict=True), self.handed_over + len(self.lines)
        self.lines += lines
        if self.flat and not any(nested) and self.flat.take(elements, first):
            for record, element in enumerate(elements if self.outside or self.tree.attributes else (), first):
                self.tree.take_attributes(element, record)
                self._take_outside(element, record)
            return
        level = Level(elements)
        for position, picked in self.picked.items():
            picked.take(level, first, self.found[position])
        for record, (element, _, is_nested) in enumerate(own, first):
            self.tree.visit(element, record)
            if self.rest:
                self.leaves.of_record.clear()
                self.rest.visit(element, record)
            if self.uneven:
                self._put_in_step(element, record)
            if is_nested:
                self._pay_for_copy(record)
            if self.outside:
                self._take_outside(element, record)
            if self.repeating:
                rows = aligned_rows(element, self.repeating, self.row_picks, 0)
                self._pay(chain.from_iterable(map(dict.values, rows)), len(rows) * len(self.repeating))
                for row in rows:
                    for position, value in row.items():
                        self.found[position].add(len(self.row_records), value)
                    self.row_records.append(record)

    def is_record(self, element: Element) -> bool:
        place = (element.tag, element.getparent())
        if place != self.last_place or self.is_tested:
            ends_at = self.surroundings.ends_at
            self.last_place, self.last_was_record = place, any(ends_at(element, path) for path in self.root_paths)
            above = element.iterancestors(*self.qualified_tags) if self.last_was_record else ()
            self.last_was_nested = any(ends_at(holder, path) for holder in above for path in self.root_paths)
        return self.last_was_record

    def _put_in_step(self, element: Element, record: int) -> None:
        names = self.uneven | {None}
        columns = [pair for pair in self.joined if pair[0].tags[0].name in names] + self.leaves.joined(names)
        for (_, found), places in zip(columns, in_step(element, [column for column, _ in columns]), strict=True):
            self._pay((), places.count(None))
            if found:
                found.rewrite(record, places)
        self.uneven.clear()

    def _pay_for_copy(self, record: int) -> None:
        """What a record inside another holds is also in the values of the outer one."""
        for found in self._walked():
            values = found.values[found.start_of(record) :]
            self._pay(filter(None, values), len(values))

    def _take_outside(self, element: Element, record: int) -> None:
        follows = self.previous is not None and element.getprevious() is self.previous
        for position, values in self.outside.items():
            # Between neighbouring records nothing new has come, unless the path leads back into the record.
            if not follows or position in self.leading_back:
                values[:] = self.surroundings.values(element, self.paths[position], first=position in self.only_first)
            self._pay(values, len(values))
            for value in values:
                self.found[position].add(record, value)
        self.previous = element

    def _pay(self, copies: Iterable[str], count: int) -> None:
        """In round sums, since this happens for every record."""
        self.owed += sum(map(len, copies)) + count * BYTES_PER_VALUE
        if self.owed > ROUND_SUM:
            spend(self.owed)
            self.owed = 0

    def _walked(self) -> Iterable[Found]:
        listed = (found for position, found in self.found.items() if position not in self.picked)
        pairs = (found for pivot in self.pivots.values() for found in (pivot.names, pivot.values))
        return chain(listed, self.leaves.values(), pairs)

    def hand_over(self) -> Gathered:
        first, lines = self.handed_over, np.array(self.lines, np.int64)
        row_records = np.array(self.row_records, np.int64) - first if self.repeating else np.arange(len(lines))
        self.handed_over, self.lines, self.row_records = first + len(lines), [], []
        for found, records, text in self.flat.sorted_out() if self.flat else ():
            found.of_flat = records, text
        listed = {n: found for n, found in self.found.items() if n not in self.repeating}
        # Columns of one path share their values, which can be handed over only once.
        values = {found: found.hand_over(first) for found in dict.fromkeys(listed.values())}
        return Gathered(
            lines,
            row_records,
            {n: values[found] for n, found in listed.items()},
            {n: self.found[n].hand_over(0) for n in self.repeating},
            {leaf: found.hand_over(first) for leaf, found in self.leaves.items() if found.records or found.of_flat},
            {n: pivot.hand_over(first) for n, pivot in self.pivots.items()},
        )
