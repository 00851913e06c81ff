"""Finds the lists of records in JSON text, and gives their records one at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.readers.json_feed.cursor import DECODER, SKIMMER, Cursor

TOP, KEY = ".", "key"
DEEPEST_LIST = 6
SAMPLE_CHARACTERS = 1_000_000
Record = tuple[int, Any]  # with its number


@dataclass(frozen=True)
class RecordList:
    records: Callable[[], Iterator[Record]]
    is_empty: bool = False


class Document(Cursor):
    """Holds only a few parsed records at a time, as parsed JSON takes ten times the memory of its text."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.lists: dict[str, RecordList] = {}  # by their paths
        self.is_one_object = False
        self.tails: list[tuple[int, int]] = []  # of long arrays
        with self.refusing_damage():
            self.skip_space()
            is_object = text.startswith("{", self.at)
            if is_object:
                self._outline([])
            elif text.startswith("[", self.at):
                self._note_array(TOP)
            else:
                raise json.JSONDecodeError("Expecting { or [", text, self.at)
            if self.skip_space() < len(text):
                if not is_object:
                    raise json.JSONDecodeError("Extra data", text, self.at)
                self.lists = {TOP: RecordList(self.lines)}
            else:
                self.is_one_object = is_object

    def lines(self) -> Iterator[Record]:
        self.at, line, counted = 0, 1, 0
        with self.refusing_damage():
            while (start := self.skip_space()) < len(self.text):
                line, counted = line + self.text.count("\n", counted, start), start
                yield line, self.value()

    def sample(self) -> str:
        """The text with only the first records of each long list."""
        if self.lists.get(TOP) == RecordList(self.lines):
            return self.text[: next((self.at for _ in self.lines() if self.at > SAMPLE_CHARACTERS), None)]
        bounds = [0, *chain.from_iterable(self.tails), len(self.text)]
        return "".join(self.text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))

    def _outline(self, path: list[str]) -> set[str]:
        """Notes the lists within the object that starts here, and returns its keys."""
        start, before, keys = self.at, set(self.lists), set[str]()
        first: set[str] | None = None
        is_keyed = True  # its values are records that look alike, each under its article number
        for key in self.members():
            if key in keys:
                raise Invalid(Message("listed_twice.key", key=key))
            keys.add(key)
            mark, inner = self.text[self.at : self.at + 1], set()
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
            self.lists["/".join(path) or TOP] = RecordList(partial(self._records, start))
        return keys

    def _note_array(self, path: str) -> None:
        start = self.at
        kinds, enough, end = set[type](), start, start
        for items in self.batches(SKIMMER):
            kinds.update(map(type, items))
            enough, end = self.at if enough - start < SAMPLE_CHARACTERS else enough, self.at
        if end - start > 2 * SAMPLE_CHARACTERS:
            self.tails.append((enough, end))
        if dict in kinds or not kinds:
            self.lists[path] = RecordList(partial(self._records, start), is_empty=not kinds)

    def _records(self, start: int) -> Iterator[Record]:
        self.at = start
        with self.refusing_damage():
            if self.text[start] == "[":
                yield from enumerate(chain.from_iterable(self.batches(DECODER)), 1)
                return
            for number, key in enumerate(self.members(), 1):
                value = self.value()
                yield number, {KEY if KEY not in value else f"({KEY})": key, **value}
