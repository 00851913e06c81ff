"""Follows XML paths through parsed elements."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from transformations.expressions.xml_path import Tag, Test, XmlPath
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.xml.lines import line_of
from transformations.readers.xml.stream import Element, local_name

Picks = dict[int, Callable[[Element], list[str]]]  # for columns whose value is more than an element's own
MOST_ROWS_OF_A_RECORD = 1_000_000
# Markup that may stand inside a word. Any other element, also one that strikes text out, is a word of its own.
INLINE = re.compile("a|abbr|b|big|bold|em|font|i|italic|mark|nobr|small|span|strong|sub|sup|tt|u|wbr")


def text_of(element: Element) -> str:
    text: str = element.text or ""
    for child in element if len(element) else ():
        name, inner, tail = local_name(str(child.tag)).lower(), text_of(child), child.tail or ""
        if name == "sup" and text[-1:].isdigit() and inner.lstrip("-−")[:1].isdigit():
            inner = f"^{inner}"  # 10<sup>2</sup> is not 102
        text = text + inner + tail if INLINE.fullmatch(name) else _apart(_apart(text, inner), tail)
    return text


def _apart(before: str, after: str) -> str:
    touch = before[-1:].strip() and after[:1].strip()
    return f"{before} {after}" if touch else before + after


def attribute_of(element: Element, name: str) -> str | None:
    value: str | None = element.get(name)
    if value is None:
        for key, given in element.items():
            if local_name(key) == name:
                return str(given)
    return value


def passes(element: Element, tag: Tag) -> bool:
    """The tag's tests alone, for an element that is known to have its name."""
    test = tag.test
    while test and holds(element, test):
        test = test.also
    return test is None


def holds(element: Element, test: Test) -> bool:
    if test.kind == "namespace":
        return bool(element.tag.rpartition("}")[0][1:] == test.value)
    if test.kind == "child":
        # The child that decides usually comes first, so lxml's own search would take longer.
        for child in element[:]:  # noqa: SIM110  a generator takes twice as long
            if local_name(child.tag) == test.name and has_tested_text(child, test):
                return True
        return False
    value = attribute_of(element, test.name)
    return value is None if test.kind == "no attribute" else value is not None and value.strip() == test.value


def has_tested_text(child: Element, test: Test) -> bool:
    return text_of(child).strip() == test.value


def pattern_of(tag: Tag) -> str:
    """For lxml's searches: the tag's name in any namespace."""
    return f"{{*}}{tag.name or '*'}"


def is_tag(element: Element, tag: Tag) -> bool:
    return tag.name in (None, local_name(element.tag)) and passes(element, tag)


def values_of(elements: Iterable[Element], attribute: str | None) -> list[str]:
    if attribute is None:
        return [text_of(element) for element in elements]
    return [value for element in elements if (value := attribute_of(element, attribute)) is not None]


def descend(elements: list[Element], tags: Sequence[Tag]) -> list[Element]:
    for tag in tags:
        name = pattern_of(tag)
        elements = [child for element in elements for child in element.iterchildren(name) if passes(child, tag)]
    return elements


def finder(path: XmlPath) -> Callable[[Element], list[str]]:
    """Gives the values at a path below an element."""
    if len(path.tags) != 1 or path.tags[0].test or path.tags[0].name is None or path.attribute:
        return lambda element: values_of(descend([element], path.tags), path.attribute)
    # The usual path is one plain tag, and a loop over a few children beats setting up lxml's own search.
    name, qualified = path.tags[0].name, f"}}{path.tags[0].name}"
    return lambda element: [
        text_of(child) for child in element[:] if child.tag == name or child.tag.endswith(qualified)
    ]


@lru_cache(256)
def _branches(tags: tuple[Tag, ...]) -> list[list[Tag]]:
    """Tags that can mean the same element, such as P and P[@type='net'], repeat together."""
    branches: list[list[Tag]] = []
    for tag in tags:
        met = [n for n, branch in enumerate(branches) if any(map(tag.overlaps, branch))]
        merged = [*(other for n in met for other in branches[n]), tag]
        branches = [branch for n, branch in enumerate(branches) if n not in met]
        branches.insert(met[0] if met else len(branches), merged)
    return branches


def aligned_rows(element: Element, paths: dict[int, XmlPath], picks: Picks, depth: int) -> list[dict[int, str]]:
    """One row for each repeat. Columns under the same element stay together; a single value joins every row."""
    here = {
        n: found[0]
        for n, path in paths.items()
        if len(path.tags) == depth
        and (found := picks[n](element) if n in picks else values_of([element], path.attribute))
    }
    deeper = {position: path for position, path in paths.items() if len(path.tags) > depth}
    groups = []
    for branch in _branches(tuple(dict.fromkeys(path.tags[depth] for path in deeper.values()))):
        group = []
        for child in element.iterchildren(*map(pattern_of, branch)):
            passed = [tag for tag in branch if is_tag(child, tag)]
            if below := {position: path for position, path in deeper.items() if path.tags[depth] in passed}:
                group += aligned_rows(child, below, picks, depth + 1)
        groups.append(group)
    rows = [here]
    for group in filter(None, groups):
        if len(rows) * len(group) > MOST_ROWS_OF_A_RECORD:
            raise Refusal(Message("xml_too_many_rows", line=line_of(element)))
        rows = [row | more for row in rows for more in group]
    return rows
