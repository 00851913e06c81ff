"""Refuses an element with too many attributes before it is parsed, since reading them takes quadratic time."""

from __future__ import annotations

import re

from transformations.messages.errors import Refusal
from transformations.messages.message import Message

NAME = re.compile(rb"<([^\s<>!?/]+)")
ATTRIBUTE = re.compile(rb"""\s+[^\s=<>]+\s*=\s*(?:"[^"<]*"|'[^'<]*')""")
SHORTEST_ATTRIBUTE = len(' a=""')


class AttributeLimit:
    """No "<" can stand inside a tag, so only the long stretches without one are looked at."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.tag = bytearray()  # from the last "<" on
        self.looked_at = 0

    def check(self, chunk: bytes) -> None:
        if b"\0" in chunk:  # UTF-16
            chunk = chunk.replace(b"\0", b"")
        first, last = chunk.find(b"<"), chunk.rfind(b"<")
        self.tag += chunk if first < 0 else chunk[:first]
        if first >= 0 or len(self.tag) > 2 * self.looked_at:
            self._count(self.tag, 0)
            self.looked_at = len(self.tag)
        if first < 0:
            return
        while first < last:
            following = chunk.rfind(b"<", first + 1, first + self.limit * SHORTEST_ATTRIBUTE)
            if following < 0:
                self._count(chunk, first)
                following = chunk.find(b"<", first + 1)
            first = following
        self.tag, self.looked_at = bytearray(chunk[last:]), 0
        self._count(chunk, last)

    def _count(self, data: bytes | bytearray, start: int) -> None:
        if not (name := NAME.match(data, start)):
            return
        end = name.end()
        for _ in range(self.limit + 1):
            if not (attribute := ATTRIBUTE.match(data, end)):
                return
            end = attribute.end()
        raise Refusal(Message("xml_too_many_attributes", name=name[1].decode(errors="replace"), limit=self.limit))
