"""Finds the lists of records in JSON text, and gives their records a few at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.readers.json_feed.cursor import DECODER, SKIMMER, Cursor
from transformations.readers.json_feed.sections import in_sections

TOP, KEY = ".", "key"
DEEPEST_LIST = 6
SAMPLE_CHARACTERS = 1_000_000
RECORDS_CHARACTERS = 200_000  # parsed, they still fit into the processor's cache


@dataclass(frozen=True)
class Records:
    numbers: Sequence[int]
    values: list[Any]
    characters: int


@dataclass(frozen=True)
class RecordList:
    begin: Callable[[], None]
    records: Callable[[int], Iterator[Records]]  # the next ones that start before this position
    is_empty: bool = False


class Feed(Cursor):
    """Holds only a few parsed records at a time, as parsed JSON takes ten times the memory of its text."""

    def __init__(self, data: memoryview) -> None:
        super().__init__(data)
        self.lists: dict[str, RecordList] = {}  # by their paths
        self.is_one_object = False
        self.tails: list[tuple[int, int]] = []  # of long arrays
        with self.refusing_damage():
            if is_object := self.next_mark() == "{":
                self._outline([])
            elif self.next_mark() == "[":
                self._note_array(TOP)
            else:
                raise self.fault("Expecting { or [")
            if self.next_mark():
                if not is_object:
                    raise self.fault("Extra data")
                self.lists = {TOP: self.lines}
            else:
                self.is_one_object = is_object

    @property
    def lines(self) -> RecordList:
        return RecordList(self._begin_lines, self._lines)

    def _begin_lines(self) -> None:
        self.go_to(0)
        self.has_more = bool(self.next_mark())
        self.number = 1 + self.line_ends_since(0)

    def _lines(self, until: int) -> Iterator[Records]:
        numbers, values, first = list[int](), list[Any](), self.position
        with self.refusing_damage():
            while self.has_more and (start := self.position) < until:
                if start - first > RECORDS_CHARACTERS:
                    yield Records(numbers, values, start - first)
                    numbers, values, first = [], [], start
                numbers.append(self.number)
                values.append(self.value())
                self.has_more = bool(self.next_mark())
                self.number += self.line_ends_since(start)
        yield Records(numbers, values, self.position - first)

    def sample(self) -> str | None:
        """The text with only the first records of each long list, unless that is all of it."""
        if self.lists.get(TOP) == self.lines:
            self.go_to(0)
            with self.refusing_damage():
                while self.position <= SAMPLE_CHARACTERS and self.next_mark():
                    self.value()
            bounds = [0, self.position]
            if not self.next_mark():
                return None
        elif self.tails:
            bounds = [0, *chain.from_iterable(self.tails), self.marks[-1].position]
        else:
            return None
        return "".join(chain.from_iterable(map(self.between, bounds[::2], bounds[1::2])))

    def _outline(self, path: list[str]) -> set[str]:
        """Notes the lists within the object that starts here, and returns its keys."""
        start, before, keys = self.position, set(self.lists), set[str]()
        first: set[str] | None = None
        is_keyed = True  # its values are records that look alike, each under its article number
        for key in self.members():
            if key in keys:
                raise Invalid(Message("listed_twice.key", key=key))
            keys.add(key)
            mark, inner = self.next_mark(), set()
            if mark == "[":
                self._note_array("/".join([*path, key]))
            elif mark == "{" and len(path) < DEEPEST_LIST and not (is_keyed and len(keys) > 5):
                inner = self._outline([*path, key])
            elif isinstance(value := self.value(), dict):
                inner = set(value)
            first = inner if first is None else first
            is_keyed &= bool(inner & first)
        if is_keyed and len(keys) > 1:
            if len(keys) > 5:
                self.lists = {name: found for name, found in self.lists.items() if name in before}
            self.lists["/".join(path) or TOP] = RecordList(partial(self._begin, start), partial(self._keyed, start))
        return keys

    def _note_array(self, path: str) -> None:
        def skimmed(until: int) -> Iterator[tuple[set[type], int]]:
            return ((set(map(type, items)), self.position) for items in self.batches(SKIMMER, until))

        start = self.position
        kinds, enough, end = set[type](), start, start
        self.enter()
        for _, (own_kinds, end) in in_sections(self, skimmed):
            kinds |= own_kinds
            enough = end if enough - start < SAMPLE_CHARACTERS else enough
        if end - start > 2 * SAMPLE_CHARACTERS:
            self.tails.append((enough, end))
        if dict in kinds or not kinds:
            self.lists[path] = RecordList(partial(self._begin, start), self._items, is_empty=not kinds)

    def _begin(self, start: int) -> None:
        self.go_to(start)
        self.enter()

    def _items(self, until: int) -> Iterator[Records]:
        with self.refusing_damage():
            yield from numbered(self, self.batches(DECODER, until))

    def _keyed(self, start: int, until: int) -> Iterator[Records]:
        """Always to their end."""

        def records() -> Iterator[list[Any]]:
            for key in self.members():
                value = self.value()
                yield [{KEY if KEY not in value else f"({KEY})": key, **value}]

        self.go_to(start)
        with self.refusing_damage():
            yield from numbered(self, records())
        self.has_more = False


def numbered(cursor: Cursor, batches: Iterator[list[Any]]) -> Iterator[Records]:
    """The first come at once, so that a fault further on does not spoil a look at them."""
    values, start = list[Any](), cursor.position

    def records() -> Records:
        cursor.number += len(values)
        return Records(range(cursor.number - len(values), cursor.number), values, cursor.position - start)

    for items in batches:
        values += items
        if cursor.number == 1 or cursor.position - start > RECORDS_CHARACTERS:
            yield records()
            values, start = [], cursor.position
    yield records()
