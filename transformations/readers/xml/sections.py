"""Reads the records of a large XML file on several cores, with the result that one would give.

Once the first records are read, the process forks. Each copy has the parser's state and the header, and skips to a
later start tag. Its work counts only if the section before it ends at that very tag, with the same elements open and
the same values noted. Otherwise, and for any fault, the first process reads on alone.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Generic, Protocol, TypeVar

from transformations.readers.forked import Forked, spare_cores
from transformations.readers.xml.lines import written_name
from transformations.readers.xml.records import Record, Records
from transformations.readers.xml.stream import Element

SECTION_BYTES = 2_000_000  # a smaller one is not worth a process
PIECE_BYTES = 6_000_000  # of the file, after which its values move into Arrow
SEARCHED_BYTES = 1_000_000
Piece = TypeVar("Piece", covariant=True)


class Gatherer(Protocol[Piece]):
    def take(self, records: list[Record]) -> None: ...

    def stands_alone(self, record: Element) -> bool:
        """For a record that was taken: whether later ones are read the same without it."""

    def hand_over(self) -> Piece:
        """What was gathered since the last call, as plain data."""


@dataclass(frozen=True)
class StartTag:
    start: int
    end: int


class NoBoundary(Exception):
    """A section does not end where the next one was taken to start."""


class Sections(Generic[Piece]):
    def __init__(self, records: Records, gatherer: Gatherer[Piece]) -> None:
        self.records, self.feed, self.gatherer = records, records.feed, gatherer
        self.handed_at, self.all_stand_alone = 0, True

    def pieces(self) -> Iterator[Piece]:
        count = min(spare_cores() + 1, self.feed.length // SECTION_BYTES)
        if count < 2 or not (yield from self._in_sections(count)):
            yield from self._read_until(None)
        yield self.gatherer.hand_over()

    def _in_sections(self, count: int) -> Generator[Piece, None, bool]:
        """Whether the file is read to its end."""
        for batch in self.records.until(self.feed.length // 2):
            self.gatherer.take(batch)
            if self.gatherer.stands_alone(batch[0][0]):
                name = written_name(batch[0][0]).encode()
                break
        else:
            return False
        here, rest = self.feed.position, self.feed.length - self.feed.position
        found = (self._start_tag(name, here + rest * n // count) for n in range(count))
        tags = list(dict.fromkeys(tag for tag in found if tag))
        if not (later := tags[1:]) or not (state := (yield from self._state_after(tags[0]))):
            return False
        yield self.gatherer.hand_over()
        self.all_stand_alone, progress = True, self.records.progress
        with ExitStack() as stack:
            sections = (partial(self._section, name, state, *ends) for ends in zip_longest(later, later[1:]))
            others = [stack.enter_context(Forked(section)) for section in sections]
            self.records.progress = lambda done: progress(min(done * count, 1))
            is_boundary = (yield from self._state_after(later[0])) == state and self.all_stand_alone
            self.records.progress = lambda _: progress(1)
            if not is_boundary or not all(other.succeeds(lambda: progress(1)) for other in others):
                return False
            yield self.gatherer.hand_over()
            for other in others:
                yield from other.results()
        return True

    def _section(
        self, name: bytes, state: list[object], own: StartTag, following: StartTag | None, check: Callable[[], None]
    ) -> Iterator[Piece]:
        self.records.progress = lambda _: check()
        self.feed.parser.feed(b"</%b>" % name)  # the record that has just started is the first section's
        self.records.waiting.clear()
        self.feed.skip_to(own.start)
        self.handed_at = own.start
        if following is None:
            yield from self._read_until(None)
        elif (yield from self._state_after(following)) != state or not self.all_stand_alone:
            raise NoBoundary
        yield self.gatherer.hand_over()

    def _start_tag(self, name: bytes, position: int) -> StartTag | None:
        """What looks like the next one. It may yet lie in a comment, or deep inside a record."""
        with self.feed.path.open("rb") as stream:
            stream.seek(position)
            pattern = rb"""<%b(?:\s+[^\s=<>]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*>""" % re.escape(name)
            found = re.search(pattern, stream.read(SEARCHED_BYTES))
        return StartTag(position + found.start(), position + found.end()) if found else None

    def _state_after(self, tag: StartTag) -> Generator[Piece, None, list[object]]:
        """If the tag starts a record and all before it are taken: what the parser still has and knows around it."""
        yield from self._read_until(tag.start)
        before = [element for element, _ in self.records.waiting]
        yield from self._read_until(tag.end)
        started = [element for element, _ in self.records.waiting]
        if len(started) != 1 or started[0] in before or self.feed.position != tag.end:
            return []
        lineage = list(started[0].iterancestors())
        return [(holder, holder[:-1], self.records.surroundings.state_of(holder)) for holder in lineage]

    def _read_until(self, end: int | None) -> Iterator[Piece]:
        for batch in self.records.until(end):
            self.gatherer.take(batch)
            self.all_stand_alone &= all(self.gatherer.stands_alone(element) for element, _ in batch)
            if self.feed.position >= self.handed_at + PIECE_BYTES:
                self.handed_at = self.feed.position
                yield self.gatherer.hand_over()
