"""Hands an XML file to the parser chunk by chunk, within the limits."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import IO, Any, TypeAlias

from lxml import etree

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.xml.attributes import AttributeLimit
from transformations.readers.xml.entities import HtmlEntities
from transformations.readers.xml.lines import Lines

Element: TypeAlias = Any
CHUNK_BYTES = 128_000
PARSER_DEPTH = 256  # the parser's own limit, unless it is told to accept huge trees
LONGEST_TAG = 10_000


@lru_cache(4096)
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


class Feed:
    def __init__(self, file: InputFile, parser: etree.XMLPullParser, limits: Limits, size: int) -> None:
        self.path, self.parser, self.limits, self.size = file.path, parser, limits, size
        self.attributes, self.entities = AttributeLimit(limits.xml_attributes), HtmlEntities()
        self.lines: Lines | None = None
        self.position, self.length = 0, file.path.stat().st_size

    def until(self, end: int | None = None) -> Iterator[float]:
        """Yields the share of the file that is read, and 1 only once all of it is known to be well-formed."""
        stop = self.length if end is None else end
        try:
            with self.path.open("rb") as stream:
                while self.position < stop and (chunk := self._next_chunk(stream, stop)):
                    self.position += len(chunk)
                    chunk = self.entities.numbered(chunk, is_last=self.position == self.length)
                    self.attributes.check(chunk)
                    self.parser.feed(chunk)
                    if self.lines:
                        self.lines.move_to(chunk)
                    yield self.position / (self.length + 1)
            if end is not None:
                return
            self.parser.close()
        except etree.XMLSyntaxError as error:
            raise _unreadable(error, self.limits) from None
        yield 1.0

    def _next_chunk(self, stream: IO[bytes], stop: int) -> bytes:
        """It ends before a tag, so that each start tag lies whole in one chunk."""
        stream.seek(self.position)
        chunk = stream.read(min(self.size, stop - self.position))
        while self.position + len(chunk) < stop and (cut := chunk.rfind(b"<", -LONGEST_TAG)) >= 0:
            if cut:
                return chunk[:cut]
            if not (more := stream.read(min(self.size, stop - self.position - len(chunk)))):
                break
            chunk += more
        return chunk

    def skip_to(self, position: int) -> None:
        """From between two elements to another such place. The lines in between still count."""
        with self.path.open("rb") as stream:
            stream.seek(self.position)
            while chunk := stream.read(min(self.size, position - stream.tell())):
                self.parser.feed(blank := b"<!--%b-->" % (b"\n" * chunk.count(b"\n")))
                if self.lines:
                    self.lines.move_to(blank)
        self.position = position


def fed(file: InputFile, parser: etree.XMLPullParser, limits: Limits, size: int) -> Iterator[float]:
    return Feed(file, parser, limits, size).until()


def _unreadable(error: etree.XMLSyntaxError, limits: Limits) -> Refusal:
    line = error.lineno or 1
    if "Excessive depth" in error.msg:
        return too_deep(line, limits)
    if "XML_PARSE_HUGE" in error.msg:
        return Refusal(Message("xml_value_too_long", line=line))
    if "amplification" in error.msg:
        return Refusal(Message("xml_entities_too_large", line=line))
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
    return Refusal(Message("xml_malformed", line=line, cause=cause))


def too_deep(line: int, limits: Limits) -> Refusal:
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


def last_branch(element: Element) -> Iterator[Element]:
    while element is not None:
        yield element
        element = next(reversed(element), None)
