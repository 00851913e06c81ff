"""Streams the record elements of an XML file, and forgets what lies behind them."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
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
from transformations.readers.xml.surroundings import Surroundings

Record: TypeAlias = tuple[Element, int]  # with the line on which it starts


class Records:
    def __init__(
        self,
        file: InputFile,
        tags: set[str],
        limits: Limits,
        progress: Callable[[float], None],
        surroundings: Surroundings | None = None,
    ) -> None:
        """`tags` are the records' local names; * is any."""
        self.tags, self.limits, self.progress = tags, limits, progress
        self.surroundings = surroundings or Surroundings()
        self.feed = Feed(file, new_parser(limits, {*tags, document_element(file, limits)}), limits, stream.CHUNK_BYTES)
        self.lines = self.feed.lines = Lines()
        self.too_deep = etree.XPath("/*" * (limits.xml_depth + 1)) if limits.xml_depth != PARSER_DEPTH else None
        self.waiting: deque[Record] = deque()  # those that have started
        self.root: Element = None

    def until(self, end: int | None = None) -> Iterator[list[Record]]:
        """Batches of complete record elements, in document order. The caller may stop after any, and go on later."""
        waiting = self.waiting
        for done in self.feed.until(end):
            started = [element for _, element in self.feed.parser.read_events()]
            waiting.extend(zip(started, self.lines.of(started), strict=True))
            if self.root is None and waiting:
                self.root = waiting[0][0]
                _refuse_records_in_entities(self.root, self.tags)
                if not {"*", local_name(self.root.tag)} & self.tags:
                    waiting.popleft()
            if self.root is None:
                continue
            if self.too_deep is not None and (deep := self.too_deep(self.root)):
                raise too_deep(line_of(deep[0]), self.limits)
            self.progress(done)
            unfinished = set() if done == 1 else set(last_branch(self.root))
            if any(self.surroundings.is_undecided(element, self.tags) for element in unfinished):
                continue
            batch = []
            while waiting and waiting[0][0] not in unfinished:
                batch.append(waiting.popleft())
            if batch:
                yield batch
            self.surroundings.mind_later_children(unfinished)
            self.surroundings.forget(takewhile(lambda e: not waiting or e is not waiting[0][0], last_branch(self.root)))


def _refuse_records_in_entities(root: Element, tags: Collection[str]) -> None:
    """The parser reports an entity's elements once, however often the entity is used, so rows would be lost."""
    declarations = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        used = re.findall(r"<(?:[\w.-]+:)?([\w.-]+)", entity.content or "")
        if any(tag in tags or "*" in tags for tag in used):
            raise Refusal(Message("xml_records_in_entity", name=entity.name))
