"""Finds the lists of records in JSON text, and gives their records one at a time. The library parses every value."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from transformations.messages.errors import Invalid, Refusal
from transformations.messages.message import Message
from transformations.options.parsing import without_repeats

TOP, KEY = ".", "key"
DEEPEST_LIST = 6
SAMPLE_CHARACTERS = 1_000_000
SPACE = re.compile(r"[ \t\r\n]*")
Record = tuple[int, Any]  # with its number


class Number(str):
    """A JSON number's own digits. As a float, 1.10 would lose its zero and a long id its last digits."""

    __slots__ = ()


def _not_a_number(word: str) -> None:
    raise Invalid(Message("json_rows.constant", word=word))


AS_WRITTEN: dict[str, Any] = {"parse_int": Number, "parse_float": Number, "parse_constant": _not_a_number}
# Feeds that are put together by hand have plain line breaks and tabs in their texts.
DECODER = json.JSONDecoder(object_pairs_hook=without_repeats, strict=False, **AS_WRITTEN)


@dataclass(frozen=True)
class RecordList:
    records: Callable[[], Iterator[Record]]
    is_empty: bool = False


class Document:
    """Never holds more than one parsed record, as parsed JSON takes ten times the memory of its text."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.lists: dict[str, RecordList] = {}  # by their paths
        self.is_one_object = False
        self.tails: list[tuple[int, int]] = []  # of long arrays
        with self._refusing_damage():
            self._skip_space()
            is_object = text.startswith("{", self.at)
            if is_object:
                self._outline([])
            else:
                self._note_array(TOP)
            if self._skip_space() < len(text):
                if not is_object:
                    raise json.JSONDecodeError("Extra data", text, self.at)
                self.lists = {TOP: RecordList(self.lines)}
            else:
                self.is_one_object = is_object

    def lines(self) -> Iterator[Record]:
        self.at, line, counted = 0, 1, 0
        with self._refusing_damage():
            while (start := self._skip_space()) < len(self.text):
                line, counted = line + self.text.count("\n", counted, start), start
                yield line, self._value()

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
        for key in self._members():
            if key in keys:
                raise Invalid(Message("listed_twice.key", key=key))
            keys.add(key)
            mark, inner = self.text[self.at : self.at + 1], set()
            if mark == "[":
                self._note_array("/".join([*path, key]))
            elif mark == "{" and len(path) < DEEPEST_LIST and not (is_keyed and len(keys) > 5):
                inner = self._outline([*path, key])
            elif isinstance(value := self._value(), dict):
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
        kinds, enough, end = set(), start, start
        for _ in self._members():
            kinds.add(type(self._value()))
            enough, end = self.at if enough - start < SAMPLE_CHARACTERS else enough, self.at
        if end - start > 2 * SAMPLE_CHARACTERS:
            self.tails.append((enough, end))
        if dict in kinds or not kinds:
            self.lists[path] = RecordList(partial(self._records, start), is_empty=not kinds)

    def _records(self, start: int) -> Iterator[Record]:
        self.at = start
        is_keyed = self.text[start] == "{"
        for number, key in enumerate(self._members(), 1):
            value = self._value()
            yield number, {KEY if KEY not in value else f"({KEY})": key, **value} if is_keyed else value

    def _members(self) -> Iterator[str]:
        """Stops before each value of the array or object that starts here, which the caller reads. Gives its key."""
        text, end = self.text, "}" if self.text[self.at] == "{" else "]"
        self.at += 1
        if text.startswith(end, self._skip_space()):
            self.at += 1
            return
        while True:
            key = ""
            if end == "}":
                if not text.startswith('"', self.at):
                    raise json.JSONDecodeError("Expecting a name in double quotes", text, self.at)
                key = self._value()
                self._expect(":")
            yield key
            if self._expect("," + end) == end:
                return

    def _expect(self, marks: str) -> str:
        mark = self.text[self._skip_space() : self.at + 1]
        if not mark or mark not in marks:
            raise json.JSONDecodeError(f"Expecting '{marks[0]}' delimiter", self.text, self.at)
        self.at += 1
        self._skip_space()
        return mark

    def _value(self) -> Any:
        value, self.at = DECODER.raw_decode(self.text, self.at)
        return value

    def _skip_space(self) -> int:
        self.at = SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.at

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            raise Refusal(Message("invalid_json", reason=error.msg, line=error.lineno, column=error.colno)) from None
        except (Invalid, RecursionError) as error:
            problem = error.message if isinstance(error, Invalid) else Message("json_rows.nested")
            line = self.text.count("\n", 0, self.at) + 1
            raise Refusal(Message("json_rows.on_line", line=line, problem=problem)) from None
