"""Streams the record elements of an XML file, and forgets what lies behind them."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.xml import stream
from transformations.readers.xml.lines import Lines, line_of
from transformations.readers.xml.stream import (
    PARSER_DEPTH,
    Element,
    Feed,
    document_element,
    last_branch,
    local_name,
    new_parser,
    too_deep,
)

Record: TypeAlias = tuple[Element, int]  # with the line on which it starts


@dataclass(frozen=True)
class WantedElements:
    """What is read from a document, by local names; * is any."""

    records: set[str]
    earlier: set[str]  # the elements before a record that are still needed when it comes
    tests: set[tuple[str | None, str]]  # elements above a record that are tested, each with the child that decides

    @classmethod
    def of_all(cls, parts: Sequence[WantedElements]) -> WantedElements:
        return cls(
            {tag for part in parts for tag in part.records},
            {tag for part in parts for tag in part.earlier},
            {test for part in parts for test in part.tests},
        )


class Records:
    def __init__(
        self, file: InputFile, needs: WantedElements, limits: Limits, progress: Callable[[float], None]
    ) -> None:
        self.needs, self.limits, self.progress = needs, limits, progress
        self.feed = Feed(
            file, new_parser(limits, {*needs.records, document_element(file, limits)}), limits, stream.CHUNK_BYTES
        )
        self.lines = self.feed.lines = Lines()
        self.too_deep = etree.XPath("/*" * (limits.xml_depth + 1)) if limits.xml_depth != PARSER_DEPTH else None
        self.waiting: deque[Record] = deque()  # those that have started
        self.holders: set[str] = set()  # tags that enclose records
        self.root: Element = None

    def until(self, end: int | None = None) -> Iterator[list[Record]]:
        """Batches of complete record elements, in document order. The caller may stop after any, and go on later."""
        needs, waiting = self.needs, self.waiting
        for done in self.feed.until(end):
            started = [element for _, element in self.feed.parser.read_events()]
            waiting.extend(zip(started, self.lines.of(started), strict=True))
            if self.root is None and waiting:
                self.root = waiting[0][0]
                _refuse_records_in_entities(self.root, needs.records)
                if not {"*", local_name(self.root.tag)} & needs.records:
                    waiting.popleft()
            if self.root is None:
                continue
            if self.too_deep is not None and (deep := self.too_deep(self.root)):
                raise too_deep(line_of(deep[0]), self.limits)
            self.progress(done)
            unfinished = set() if done == 1 else set(last_branch(self.root))
            if _undecided(unfinished, needs):
                continue
            batch = []
            while waiting and waiting[0][0] not in unfinished:
                batch.append(waiting.popleft())
            if batch:
                self.holders.update(ancestor.tag for ancestor in batch[-1][0].iterancestors())
                yield batch
            _forget(self.root, waiting[0][0] if waiting else None, needs.earlier, self.holders)


def _refuse_records_in_entities(root: Element, tags: Collection[str]) -> None:
    """The parser reports an entity's elements once, however often the entity is used, so rows would be lost."""
    declarations = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        used = re.findall(r"<(?:[\w.-]+:)?([\w.-]+)", entity.content or "")
        if any(tag in tags or "*" in tags for tag in used):
            raise Refusal(Message("xml_records_in_entity", name=entity.name))


def _undecided(unfinished: set[Element], needs: WantedElements) -> bool:
    """Whether a child that decides a test may still come after the records that depend on it."""
    return any(
        all(child in unfinished for child in element.iterchildren(f"{{*}}{name}"))
        for tag, name in needs.tests
        for element in unfinished
        if tag in (None, local_name(element.tag))
    )


def _forget(root: Element, next_record: Element, remember: Collection[str], holders: set[str]) -> None:
    def needed(element: Element) -> bool:
        return (local_name(element.tag) in remember or "*" in remember) and element.tag not in holders

    for element in last_branch(root):
        if element is next_record or (element is not root and needed(element)):
            return
        if not remember:
            del element[:-1]
            continue
        for child in element[:-1]:
            if not needed(child):
                element.remove(child)
