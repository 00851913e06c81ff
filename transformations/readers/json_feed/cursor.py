"""Steps through JSON text without parsing all of it at once. The library parses every value."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from transformations.limits import in_bytes
from transformations.messages.errors import Invalid, Refusal
from transformations.messages.message import Message
from transformations.options.parsing import without_repeats
from transformations.readers.json_feed.window import Window

BATCH_CHARACTERS = 50_000
LARGEST_VALUE = 30_000_000  # parsed, it may take twenty times as much
LONGEST_TOKEN = 16  # so near to the end of a window, a number, a word or an escape may be cut
NO_END = sys.maxsize
SPACE = re.compile(r"[ \t\r\n]*")
FIRST_KEY = re.compile(r'\{\s*"[^"\\]*"')


# A number's own digits. As a float, 1.10 would lose its zero. A subclass of str would be several times slower to make.
Number = bytes


def _not_a_number(word: str) -> None:
    raise Invalid(Message("json_rows.constant", word=word))


AS_WRITTEN: dict[str, Any] = {"parse_int": str.encode, "parse_float": str.encode, "parse_constant": _not_a_number}
# Feeds that are put together by hand have plain line breaks and tabs in their texts.
DECODER = json.JSONDecoder(object_pairs_hook=without_repeats, strict=False, **AS_WRITTEN)
SKIMMER = json.JSONDecoder(strict=False, parse_int=len, parse_float=len)  # where only the shape matters


class Cursor(Window):
    has_more = False  # of the list that is being read
    number = 1  # of its next item, or of that item's line

    def enter(self) -> None:
        """Steps into the array or object that starts here."""
        end = "}" if self.next_mark() == "{" else "]"
        self.at += 1
        self.has_more, self.number = self.next_mark() != end, 1
        self.at += not self.has_more

    def batches(self, decoder: json.JSONDecoder, until: int = NO_END) -> Iterator[list[Any]]:
        """An array's items that start before `until`. Where a guessed stretch does not parse, they come one by one."""
        doubted = 0
        while self.has_more and self.position < until:
            items = None
            self.look_ahead(2 * BATCH_CHARACTERS)
            if doubted <= self.position <= until - 2 * BATCH_CHARACTERS and (
                opening := FIRST_KEY.match(self.text, self.at)
            ):
                doubted = self.position + BATCH_CHARACTERS
                following = self.text.find(opening[0], self.at + BATCH_CHARACTERS, self.at + 2 * BATCH_CHARACTERS)
                stretch = self.text[self.at : max(following, 0)].rstrip()
                if stretch.endswith(","):
                    with suppress(ValueError, RecursionError):
                        found, end = decoder.raw_decode(f"[{stretch[:-1]}]")
                        items, self.at = found, self.at + end - 2
            yield items or [self.value(decoder)]
            self.has_more = self._expect(",]") == ","

    def members(self) -> Iterator[str]:
        """Stops before each value of the array or object that starts here, which the caller reads. Gives its key."""
        end = "}" if self.next_mark() == "{" else "]"
        self.enter()
        has_more = self.has_more
        while has_more:
            key = ""
            if end == "}":
                if self.next_mark() != '"':
                    raise self.fault("Expecting a name in double quotes")
                key = self.value()
                self._expect(":")
            yield key
            has_more = self._expect("," + end) == ","

    def _expect(self, marks: str) -> str:
        if not (mark := self.next_mark()) or mark not in marks:
            raise self.fault(f"Expecting '{marks[0]}' delimiter")
        self.at += 1
        self.next_mark()
        return mark

    def value(self, decoder: json.JSONDecoder = DECODER) -> Any:
        while True:
            try:
                value, end = decoder.raw_decode(self.text, self.at)
                if end + LONGEST_TOKEN < len(self.text) or self.holds_the_end:
                    self.at = end
                    return value
            except json.JSONDecodeError as error:
                is_cut = error.pos + LONGEST_TOKEN >= len(self.text) or error.msg.startswith("Unterminated")
                if self.holds_the_end or not is_cut:
                    raise
            if (tried := len(self.text) - self.at) > LARGEST_VALUE:
                raise Invalid(Message("json_rows.too_large", limit=in_bytes(LARGEST_VALUE)))
            self.look_ahead(min(4 * tried, LARGEST_VALUE) + 1)

    def next_mark(self) -> str:
        """Goes to the next character that is no space. At the end it is empty."""
        while True:
            self.at = SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.text) or self.holds_the_end:
                return self.text[self.at : self.at + 1]
            self.look_ahead(1)

    def fault(self, reason: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(reason, self.text, self.at)

    @contextmanager
    def refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            line, column = self.line_and_column(self.start + error.pos)
            raise Refusal(Message("invalid_json", reason=error.msg, line=line, column=column)) from None
        except (Invalid, RecursionError) as error:
            problem = error.message if isinstance(error, Invalid) else Message("json_rows.nested")
            line, _ = self.line_and_column(self.position)
            raise Refusal(Message("json_rows.on_line", line=line, problem=problem)) from None
