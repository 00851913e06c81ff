"""Reads a long list of JSON records on several cores, with the result that one would give.

Each copy of the process starts where a record is guessed to start. Its work counts only if the section before it ends
at that very place. Otherwise, and for any fault, the first process reads on alone.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from typing import TypeVar

from transformations.readers.forked import Forked, spare_cores
from transformations.readers.json_feed.cursor import FIRST_KEY, NO_END, SKIMMER, Cursor
from transformations.readers.json_feed.window import Mark

SECTION_CHARACTERS = 2_000_000  # a smaller one is not worth a process
COMPARED = 100  # places that may start a record
Result = TypeVar("Result")


@dataclass(frozen=True)
class Ending:
    """Where a copy's cursor stopped."""

    marks: list[Mark]
    position: int
    has_more: bool
    number: int


def in_sections(cursor: Cursor, read: Callable[[int], Iterator[Result]]) -> Generator[tuple[int, Result], None, None]:
    """`read` goes on through the list, up to a position. Each result comes with what its numbers are too low by."""

    def own(until: int) -> Iterator[tuple[int, Result]]:
        return ((0, result) for result in (read(until) if cursor.has_more else ()))

    def section(start: int, until: int, check: Callable[[], None]) -> Iterator[Result | Ending]:
        cursor.go_to(start)
        cursor.number = 0
        for result in read(until):
            check()
            yield result
        yield Ending(cursor.marks, cursor.position, cursor.has_more, cursor.number)

    yield from own(cursor.position + SECTION_CHARACTERS)
    starts = _likely_starts(cursor) if cursor.has_more else []
    with ExitStack() as stack:
        copies = [stack.enter_context(Forked(partial(section, *ends))) for ends in pairwise([*starts, NO_END])]
        for start, copy in zip(starts, copies, strict=True):
            yield from own(start)
            if not (cursor.has_more and cursor.position == start and copy.succeeds(lambda: None)):
                continue
            for result in copy.results():
                if isinstance(result, Ending):
                    cursor.marks = max(cursor.marks, result.marks, key=len)
                    cursor.go_to(result.position)
                    cursor.has_more, cursor.number = result.has_more, cursor.number + result.number
                else:
                    yield cursor.number, result
    yield from own(NO_END)


def _likely_starts(cursor: Cursor) -> list[int]:
    """A nested object may open as a record does, so the one is taken whose keys are most like the next record's."""
    done = cursor.marks[cursor.following].byte
    rest = len(cursor.data) - done
    count = min(spare_cores() + 1, rest // SECTION_CHARACTERS)
    if not (opening := FIRST_KEY.match(cursor.text, cursor.at)):
        return []
    keys, starts = _keys(cursor.text, cursor.at), set()
    for nth in range(1, count):
        position, text = cursor.piece_at(done + rest * nth // count)
        places = [found.start() for found in islice(re.finditer(re.escape(opening[0]), text), COMPARED)]
        if shared := [len(keys & _keys(text, place)) for place in places]:
            starts.add(position + places[shared.index(max(shared))])
    return sorted(starts)


def _keys(text: str, place: int) -> set[str]:
    try:
        return set(SKIMMER.raw_decode(text, place)[0])
    except (ValueError, RecursionError):
        return set()
