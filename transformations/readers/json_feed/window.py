"""A stretch of a large text, which moves along as the text is read."""

from __future__ import annotations

from bisect import bisect
from codecs import utf_8_decode
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from transformations.table.spool import release

PIECE_BYTES = 1_000_000


class Mark(NamedTuple):
    """Where a piece starts."""

    position: int  # in characters
    byte: int


class Window:
    def __init__(self, data: memoryview) -> None:
        self.data, self.marks = data, [Mark(0, 0)]
        self.text, self.at = "", 0
        self.start = 0  # the position of `text` in the whole
        self.following = 0  # the number of the piece after `text`

    @property
    def position(self) -> int:
        return self.start + self.at

    @property
    def holds_the_end(self) -> bool:
        return self.marks[self.following].byte == len(self.data)

    def look_ahead(self, characters: int) -> None:
        """Afterwards `text` has so many from `at` on, or all that are left."""
        if (missing := self.at + characters - len(self.text)) <= 0 or self.holds_the_end:
            return
        parts = [self.text[self.at :]]
        while missing > 0 and not self.holds_the_end:
            parts.append(self._piece(self.following))
            self.following, missing = self.following + 1, missing - len(parts[-1])
        self.text, self.start, self.at = "".join(parts), self.position, 0

    def go_to(self, position: int) -> None:
        """One that has been passed before."""
        self.following = bisect(self.marks, (position, len(self.data))) - 1
        self.text, self.start, self.at = "", self.marks[self.following].position, 0
        self.look_ahead(position - self.start)
        self.at = position - self.start

    def between(self, start: int, end: int) -> Iterator[str]:
        """Text that has been passed before."""
        for number in range(bisect(self.marks, (start, len(self.data))) - 1, len(self.marks) - 1):
            if (first := self.marks[number].position) >= end:
                return
            yield self._piece(number)[max(start - first, 0) : end - first]

    def line_ends_since(self, position: int) -> int:
        if position >= self.start:
            return self.text.count("\n", position - self.start, self.at)
        return sum(text.count("\n") for text in self.between(position, self.position))

    def piece_at(self, byte: int) -> tuple[int, str]:
        """The position and the text of the piece that holds this byte."""
        while self.marks[-1].byte <= byte:
            self._piece(len(self.marks) - 1)
        number = bisect(self.marks, byte, key=attrgetter("byte")) - 1
        return self.marks[number].position, self._piece(number)

    def line_and_column(self, position: int) -> tuple[int, int]:
        line = column = 1
        for text in self.between(0, position):
            line += text.count("\n")
            column = len(text) - text.rfind("\n") if "\n" in text else column + len(text)
        return line, column

    def _piece(self, number: int) -> str:
        release()
        position, byte = self.marks[number]
        text, used = utf_8_decode(self.data[byte : byte + PIECE_BYTES])  # which leaves a cut character to the next
        if number + 1 == len(self.marks):
            self.marks.append(Mark(position + len(text), byte + used))
        return text
