"""Streams the record elements of an XML file, and forgets what lies behind them."""

from __future__ import annotations

import mmap
import re
from collections import deque
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeAlias

from lxml import etree

from transformations.errors import Refusal
from transformations.limits import Limits
from transformations.readers.file import InputFile

Element: TypeAlias = Any
CHUNK_BYTES = 128_000
PARSER_DEPTH = 256  # the parser's own limit, unless it is told to accept huge trees
EXACT_LINES = 65_535


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def line_of(element: Element) -> int:
    line: int = element.sourceline
    if line < EXACT_LINES:
        return line
    # Past this line the parser only knows where the nearest text ends.
    while element.text is None and len(element):
        element = element[0]
    return line - str(element.text or element.tail or "").count("\n")


def _parser(limits: Limits, tags: Collection[str] | None) -> etree.XMLPullParser:
    return etree.XMLPullParser(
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


def _fed(file: InputFile, parser: etree.XMLPullParser, limits: Limits, size: int) -> Iterator[float]:
    """Yields the share of the file that is read, and 1 only once all of it is known to be well-formed."""
    total = file.path.stat().st_size + 1
    try:
        with file.path.open("rb") as stream:
            while chunk := stream.read(size):
                parser.feed(chunk)
                yield stream.tell() / total
        parser.close()
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise _too_deep(error.lineno or 1, limits) from None
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
        raise Refusal(f"The XML is malformed at line {error.lineno}: {cause}. Ask for a corrected file.") from None
    yield 1.0


def _too_deep(line: int, limits: Limits) -> Refusal:
    return Refusal(f"At line {line} the XML is nested deeper than the limit of {limits.xml_depth} levels.")


def document_element(file: InputFile, limits: Limits) -> str:
    parser = _parser(limits, None)
    for _ in _fed(file, parser, limits, 512):
        for _, element in parser.read_events():
            return local_name(element.tag)
    raise Refusal("The XML file is empty.")


def may_hold(file: InputFile, tags: Collection[str]) -> bool:
    """False only if none of the tags can be in the file, which is far quicker to see than parsing it."""
    with file.path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return b"\0" in data[:8] or any(tag == "*" or not tag.isascii() or data.find(tag.encode()) >= 0 for tag in tags)


def stream_records(
    file: InputFile, tags: Collection[str], remember: Collection[str], limits: Limits, progress: Callable[[float], None]
) -> Iterator[list[Element]]:
    """Batches of complete elements with these tags, in document order. Earlier elements named in `remember` stay."""
    parser = _parser(limits, {*tags, document_element(file, limits)})
    too_deep = etree.XPath("/*" * (limits.xml_depth + 1)) if limits.xml_depth != PARSER_DEPTH else None
    waiting: deque[Element] = deque()
    holders: set[str] = set()  # tags that enclose records
    root = None
    for done in _fed(file, parser, limits, CHUNK_BYTES):
        waiting.extend(element for _, element in parser.read_events())
        if root is None and waiting:
            root = waiting[0] if {"*", local_name(waiting[0].tag)} & set(tags) else waiting.popleft()
        if root is None:
            continue
        if too_deep is not None and (deep := too_deep(root)):
            raise _too_deep(line_of(deep[0]), limits)
        unfinished = set() if done == 1 else set(_last_branch(root))
        batch = []
        while waiting and waiting[0] not in unfinished:
            batch.append(waiting.popleft())
        if batch:
            holders.update(ancestor.tag for ancestor in batch[-1].iterancestors())
            yield batch
        _forget(root, waiting[0] if waiting else None, remember, holders, tags)
        progress(done)


def _last_branch(element: Element) -> Iterator[Element]:
    while element is not None:
        yield element
        element = next(reversed(element), None)


def _forget(
    root: Element, next_record: Element, remember: Collection[str], holders: set[str], tags: Collection[str]
) -> None:
    def needed(element: Element) -> bool:
        name = local_name(element.tag)
        return (name in remember or "*" in remember) and element.tag not in holders and name not in tags

    for element in _last_branch(root):
        if element is next_record or (element is not root and needed(element)):
            return
        if not remember:
            del element[:-1]
            continue
        for child in element[:-1]:
            if not needed(child):
                element.remove(child)
