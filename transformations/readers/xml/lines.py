"""The line on which an XML element starts. The parser notes where its start tag ends, and only up to line 65,535."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

EXACT_LINES = 65_535
NOT_MARKUP = re.compile(rb"<!(?:--.*?-->|\[CDATA\[.*?]]>)", re.DOTALL)


class Lines:
    """Follows the chunks that the parser is fed, and finds the start tags in them."""

    def __init__(self) -> None:
        self.chunk, self.first_line = b"", 1

    def move_to(self, chunk: bytes) -> None:
        self.first_line += self.chunk.count(b"\n")
        self.chunk = chunk

    def of(self, elements: Sequence[Any]) -> list[int]:
        """`elements` are all those with their names that start in the present chunk."""
        if not elements:
            return []
        names = set(map(written_name, {(element.prefix, element.tag): element for element in elements}.values()))
        start_tag = re.compile(rb"<(?:%b)[\s/>]" % "|".join(sorted(map(re.escape, names))).encode())
        lines = self._starts(start_tag, self.chunk)
        if len(lines) > len(elements):
            lines = self._starts(start_tag, NOT_MARKUP.sub(lambda text: b"\n" * text[0].count(b"\n"), self.chunk))
        # The bytes cannot be searched in UTF-16, for one.
        return lines if len(lines) == len(elements) else list(map(line_of, elements))

    def _starts(self, start_tag: re.Pattern[bytes], text: bytes) -> list[int]:
        lines, line, position = [], self.first_line, 0
        for found in start_tag.finditer(text):
            line, position = line + text.count(b"\n", position, found.start()), found.start()
            lines.append(line)
        return lines


def written_name(element: Any) -> str:
    return f"{element.prefix}:" * bool(element.prefix) + str(element.tag.rpartition("}")[2])


def line_of(element: Any) -> int:
    """The parser's own estimate."""
    line: int = element.sourceline
    if line < EXACT_LINES:
        return line
    # Past this line the parser only knows where the nearest text ends.
    while element.text is None and len(element):
        element = element[0]
    return line - str(element.text or element.tail or "").count("\n")
