"""XML paths: lists of tags, each with its tests."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from transformations.messages.errors import Invalid
from transformations.messages.message import Message

# A namespace prefix is accepted and ignored, since tags match in any namespace.
NAME = r"(?:[^\W\d][\w.-]*:)?([^\W\d][\w.-]*)"
TAG = re.compile(rf"(?:\*|{NAME})(?:\[(.*)\])?", re.DOTALL)
ATTRIBUTE = re.compile(f"@{NAME}")
LACKS = re.compile(rf"\s*not\(\s*@{NAME}\s*\)\s*")
IN_NAMESPACE = re.compile(r"""\s*namespace-uri\(\)\s*=\s*(?:'([^']*)'|"([^"]*)")\s*""")
TWO_TESTS = re.compile(r"""((?:[^'"\]]|'[^']*'|"[^"]*")*)\]\[(.*)""", re.DOTALL)
LONGEST_TESTS = 1000
SUM = re.compile(rf"{NAME}(?:\s*\+\s*{NAME})+")
EQUALS = re.compile(rf"""\s*(@?){NAME}\s*=\s*(?:'([^']*)'|"([^"]*)")\s*""")


@dataclass(frozen=True)
class Test:
    kind: Literal["attribute", "no attribute", "child", "namespace"]
    name: str
    value: str = ""
    also: Test | None = None

    def each(self) -> list[Test]:
        return [self, *(self.also.each() if self.also else ())]

    def excludes(self, other: Test) -> bool:
        same_subject = self.name == other.name and (self.kind == "child") == (other.kind == "child")
        return same_subject and (self.kind, self.value) != (other.kind, other.value)


@dataclass(frozen=True)
class Tag:
    name: str | None  # None is any tag
    test: Test | None = None

    @property
    def tests(self) -> list[Test]:
        return self.test.each() if self.test else []

    def overlaps(self, other: Tag) -> bool:
        """Whether one element can be both."""
        if self.name != other.name and None not in (self.name, other.name):
            return False
        return not any(one.excludes(two) for one in self.tests for two in other.tests)


@dataclass(frozen=True)
class XmlPath:
    tags: tuple[Tag, ...]
    attribute: str | None = None
    climbs: int = 0
    from_top: bool = False
    further: tuple[str, ...] = ()  # siblings of the last tag, whose text follows its own

    @property
    def leaves_record(self) -> bool:
        return self.from_top or self.climbs > 0

    def parts(self) -> list[XmlPath]:
        names = [Tag(name) for name in self.further]
        return [replace(self, further=()), *(replace(self, tags=(*self.tags[:-1], tag), further=()) for tag in names)]

    def depth_of(self, name: str) -> int:
        """How many tags lead to the last one of this name; 0 if there is none."""
        return max((depth for depth, tag in enumerate(self.tags, 1) if tag.name == name), default=0)

    def below(self, depth: int) -> XmlPath:
        return replace(self, tags=self.tags[depth:])


def parse_path(parts: Sequence[str | None]) -> XmlPath:
    tags: list[Tag] = []
    further: list[str] = []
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
        elif SUM.fullmatch(part) and index == len(parts) - 1:
            first, *further = re.findall(NAME, part)
            tags.append(Tag(first))
        elif found := TAG.fullmatch(part):
            tags.append(Tag(found[1], None if found[2] is None else _test(found[2], index)))
        else:
            raise Invalid(Message("xml_option.tag", text=part), index)
    return XmlPath(tuple(tags), attribute, climbs, from_top, tuple(further))


def _test(text: str, index: int) -> Test:
    if found := TWO_TESTS.fullmatch(text):
        if len(text) > LONGEST_TESTS:
            raise Invalid(Message("xml_option.test", text=text), index)
        return replace(_test(found[1], index), also=_test(found[2], index))
    if found := IN_NAMESPACE.fullmatch(text):
        return Test("namespace", "", found[1] or found[2] or "")
    if found := LACKS.fullmatch(text):
        return Test("no attribute", found[1])
    if found := EQUALS.fullmatch(text):
        return Test("attribute" if found[1] else "child", found[2], found[3] or found[4] or "")
    raise Invalid(Message("xml_option.test", text=text), index)


def shown_path(path: Sequence[str | None]) -> str:
    return "/".join("" if tag == "/" else tag or "*" for tag in path)
