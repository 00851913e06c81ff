"""Streams the record elements of an XML file, and forgets what lies behind them."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from lxml import etree

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.xml.attributes import AttributeLimit
from transformations.readers.xml.entities import HtmlEntities
from transformations.readers.xml.lines import Lines, line_of

Element: TypeAlias = Any
Record: TypeAlias = tuple[Element, int]  # with the line on which it starts
CHUNK_BYTES = 128_000
PARSER_DEPTH = 256  # the parser's own limit, unless it is told to accept huge trees
LONGEST_TAG = 10_000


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


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


class NothingOutside(etree.Resolver):
    """A parser that collects no ids loads the file that a DOCTYPE names, whatever `load_dtd` says."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string("", context)


def new_parser(limits: Limits, tags: Collection[str] | None) -> etree.XMLPullParser:
    parser = etree.XMLPullParser(
        events=("start",),
        tag=None if tags is None else [f"{{*}}{tag}" for tag in tags],
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=limits.xml_depth > PARSER_DEPTH,
    )
    parser.resolvers.add(NothingOutside())
    return parser


def fed(
    file: InputFile, parser: etree.XMLPullParser, limits: Limits, size: int, lines: Lines | None = None
) -> Iterator[float]:
    """Yields the share of the file that is read, and 1 only once all of it is known to be well-formed."""
    total, rest, attributes = file.path.stat().st_size + 1, b"", AttributeLimit(limits.xml_attributes)
    entities = HtmlEntities()
    try:
        with file.path.open("rb") as stream:
            while chunk := rest + (more := stream.read(size)):
                # A chunk ends before a tag, so that each start tag lies whole in one of them.
                end = chunk.rfind(b"<", -LONGEST_TAG) if more else -1
                chunk, rest = (chunk[:end], chunk[end:]) if end >= 0 else (chunk, b"")
                chunk = entities.numbered(chunk, is_last=not rest and not stream.peek(1))
                attributes.check(chunk)
                parser.feed(chunk)
                if lines:
                    lines.move_to(chunk)
                yield stream.tell() / total
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _unreadable(error, limits) from None
    yield 1.0


def _unreadable(error: etree.XMLSyntaxError, limits: Limits) -> Refusal:
    line = error.lineno or 1
    if "Excessive depth" in error.msg:
        return _too_deep(line, limits)
    if "XML_PARSE_HUGE" in error.msg:
        return Refusal(Message("xml_value_too_long", line=line))
    if "amplification" in error.msg:
        return Refusal(Message("xml_entities_too_large", line=line))
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
    return Refusal(Message("xml_malformed", line=line, cause=cause))


def _too_deep(line: int, limits: Limits) -> Refusal:
    return Refusal(Message("xml_too_deep", line=line, limit=limits.xml_depth))


def document_element(file: InputFile, limits: Limits) -> str:
    return local_name(first_element(file, limits).tag)


def first_element(file: InputFile, limits: Limits) -> Element:
    parser = new_parser(limits, None)
    for _ in fed(file, parser, limits, 512):
        for _, element in parser.read_events():
            return element
    raise Refusal(Message("xml_is_empty"))


def may_hold(file: InputFile, tags: Collection[str]) -> bool:
    """False only if none of the tags can be in the file, which is far quicker to see than parsing it."""
    if any(tag == "*" or not tag.isascii() for tag in tags):
        return True
    overlap, window = max(map(len, tags)), b""
    with file.path.open("rb") as stream:
        while more := stream.read(CHUNK_BYTES):
            window = window[-overlap:] + more
            if b"\0" in window[:8] or any(tag.encode() in window for tag in tags):
                return True
    return False


def stream_records(
    file: InputFile, needs: WantedElements, limits: Limits, progress: Callable[[float], None]
) -> Iterator[list[Record]]:
    """Batches of complete record elements, in document order."""
    parser, lines = new_parser(limits, {*needs.records, document_element(file, limits)}), Lines()
    too_deep = etree.XPath("/*" * (limits.xml_depth + 1)) if limits.xml_depth != PARSER_DEPTH else None
    waiting: deque[Record] = deque()
    holders: set[str] = set()  # tags that enclose records
    root = None
    for done in fed(file, parser, limits, CHUNK_BYTES, lines):
        started = [element for _, element in parser.read_events()]
        waiting.extend(zip(started, lines.of(started), strict=True))
        if root is None and waiting:
            root = waiting[0][0]
            _refuse_records_in_entities(root, needs.records)
            if not {"*", local_name(root.tag)} & needs.records:
                waiting.popleft()
        if root is None:
            continue
        if too_deep is not None and (deep := too_deep(root)):
            raise _too_deep(line_of(deep[0]), limits)
        progress(done)
        unfinished = set() if done == 1 else set(last_branch(root))
        if _undecided(unfinished, needs):
            continue
        batch = []
        while waiting and waiting[0][0] not in unfinished:
            batch.append(waiting.popleft())
        if batch:
            holders.update(ancestor.tag for ancestor in batch[-1][0].iterancestors())
            yield batch
        _forget(root, waiting[0][0] if waiting else None, needs.earlier, holders)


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


def last_branch(element: Element) -> Iterator[Element]:
    while element is not None:
        yield element
        element = next(reversed(element), None)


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
