"""Steps through JSON text without parsing all of it at once. The library parses every value."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from transformations.messages.errors import Invalid, Refusal
from transformations.messages.message import Message
from transformations.options.parsing import without_repeats

BATCH_CHARACTERS = 50_000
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


class Cursor:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def batches(self, decoder: json.JSONDecoder) -> Iterator[list[Any]]:
        """The items of the array that starts here. Where a guessed stretch does not parse, they come one by one."""
        text, doubted = self.text, 0
        for _ in self.members():
            items = None
            if self.at >= doubted and (opening := FIRST_KEY.match(text, self.at)):
                doubted = self.at + BATCH_CHARACTERS
                following = text.find(opening[0], doubted, doubted + BATCH_CHARACTERS)
                stretch = text[self.at : max(following, 0)].rstrip()
                if stretch.endswith(","):
                    with suppress(ValueError, RecursionError):
                        found, end = decoder.raw_decode(f"[{stretch[:-1]}]")
                        items, self.at = found, self.at + end - 2
            yield items or [self.value(decoder)]

    def members(self) -> Iterator[str]:
        """Stops before each value of the array or object that starts here, which the caller reads. Gives its key."""
        text, end = self.text, "}" if self.text[self.at] == "{" else "]"
        self.at += 1
        if text.startswith(end, self.skip_space()):
            self.at += 1
            return
        while True:
            key = ""
            if end == "}":
                if not text.startswith('"', self.at):
                    raise json.JSONDecodeError("Expecting a name in double quotes", text, self.at)
                key = self.value()
                self._expect(":")
            yield key
            if self._expect("," + end) == end:
                return

    def _expect(self, marks: str) -> str:
        mark = self.text[self.skip_space() : self.at + 1]
        if not mark or mark not in marks:
            raise json.JSONDecodeError(f"Expecting '{marks[0]}' delimiter", self.text, self.at)
        self.at += 1
        self.skip_space()
        return mark

    def value(self, decoder: json.JSONDecoder = DECODER) -> Any:
        value, self.at = decoder.raw_decode(self.text, self.at)
        return value

    def skip_space(self) -> int:
        self.at = SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.at

    @contextmanager
    def refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            raise Refusal(Message("invalid_json", reason=error.msg, line=error.lineno, column=error.colno)) from None
        except (Invalid, RecursionError) as error:
            problem = error.message if isinstance(error, Invalid) else Message("json_rows.nested")
            line = self.text.count("\n", 0, self.at) + 1
            raise Refusal(Message("json_rows.on_line", line=line, problem=problem)) from None
