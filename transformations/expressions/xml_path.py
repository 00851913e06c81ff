"""XML paths: lists of tags, each with at most one test."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from transformations.messages.errors import Invalid
from transformations.messages.message import Message

# A namespace prefix is accepted and ignored, since tags match in any namespace.
NAME = r"(?:[^\W\d][\w.-]*:)?([^\W\d][\w.-]*)"
TAG = re.compile(rf"(?:\*|{NAME})(?:\[(.*)\])?", re.DOTALL)
ATTRIBUTE = re.compile(f"@{NAME}")
LACKS = re.compile(rf"\s*not\(\s*@{NAME}\s*\)\s*")
EQUALS = re.compile(rf"""\s*(@?){NAME}\s*=\s*(?:'([^']*)'|"([^"]*)")\s*""")


@dataclass(frozen=True)
class Test:
    kind: Literal["attribute", "no attribute", "child"]
    name: str
    value: str = ""


@dataclass(frozen=True)
class Tag:
    name: str | None  # None is any tag
    test: Test | None = None

    def overlaps(self, other: Tag) -> bool:
        """Whether one element can be both."""
        if self.name != other.name and None not in (self.name, other.name):
            return False
        ours, theirs = self.test, other.test
        if ours is None or theirs is None or ours == theirs:
            return True
        return ours.name != theirs.name or (ours.kind == "child") != (theirs.kind == "child")


@dataclass(frozen=True)
class XmlPath:
    tags: tuple[Tag, ...]
    attribute: str | None = None
    climbs: int = 0
    from_top: bool = False

    @property
    def leaves_record(self) -> bool:
        return self.from_top or self.climbs > 0


def parse_path(parts: Sequence[str | None]) -> XmlPath:
    tags: list[Tag] = []
    attribute, climbs, from_top = None, 0, False
    for index, given in enumerate(parts):
        part = "*" if given is None else given.strip()
        if part == "/" and index == 0 and len(parts) > 1:
            from_top = True
        elif part == ".." and index == climbs and index < len(parts) - 1:
            climbs += 1
        elif part == "." and len(parts) == 1:
            pass
        elif (found := ATTRIBUTE.fullmatch(part)) and index == len(parts) - 1:
            attribute = found[1]
        elif found := TAG.fullmatch(part):
            tags.append(Tag(found[1], None if found[2] is None else _test(found[2], index)))
        else:
            raise Invalid(Message("xml_option.tag", text=part), index)
    return XmlPath(tuple(tags), attribute, climbs, from_top)


def _test(text: str, index: int) -> Test:
    if found := LACKS.fullmatch(text):
        return Test("no attribute", found[1])
    if found := EQUALS.fullmatch(text):
        return Test("attribute" if found[1] else "child", found[2], found[3] or found[4] or "")
    raise Invalid(Message("xml_option.test", text=text), index)


def shown_path(path: Sequence[str | None]) -> str:
    return "/".join("" if tag == "/" else tag or "*" for tag in path)
