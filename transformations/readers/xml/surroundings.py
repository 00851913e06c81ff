"""What paths and tests see around a record.

The parser's tree holds only about a chunk of the file. Before an element leaves it, its parent notes what the paths
take from it, so that a record sees the same as if the whole file were there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from transformations.expressions.xml_path import Tag, Test, XmlPath
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.xml.lines import line_of
from transformations.readers.xml.paths import has_tested_text, holds, is_tag, pattern_of, values_of
from transformations.readers.xml.stream import Element, local_name

MOST_ELEMENTS = 10_000  # that a path may take for one record, which bounds the notes
TOO_LARGE = "\0"  # in place of an element's text; XML has no such character


class Earlier:
    """The values that a path takes from an element's forgotten children."""

    def __init__(self) -> None:
        self.runs: list[tuple[str, list[str]]] = []  # each from children of one tag
        self.counts = Counter[str]()

    def add(self, tag: str, values: Iterable[str]) -> None:
        if kept := list(islice(values, MOST_ELEMENTS + 1 - self.counts[tag])):
            if not self.runs or self.runs[-1][0] != tag:
                self.runs.append((tag, []))
            self.runs[-1][1].extend(kept)
            self.counts[tag] += len(kept)


@dataclass
class Notes:
    values: dict[tuple[XmlPath, int], Earlier] = field(default_factory=dict)  # by the children's place in the path
    verdicts: dict[Test, bool] = field(default_factory=dict)  # of the tests whose child has come


class Surroundings:
    def __init__(self) -> None:
        self.paths: set[XmlPath] = set()
        self.tests: set[tuple[str | None, Test]] = set()  # by a child, each with the name of the tested element
        self.notes: dict[Element, Notes] = {}
        # For one batch, so that a group is not searched again for each of its records.
        self.searched: dict[tuple[Element, Test], tuple[Element, bool | None]] = {}
        self.held: dict[tuple[Element, Test], bool] = {}
        self.failed: set[tuple[Element, Test]] = set()  # by the children before a record
        self.contradicted: set[tuple[int, str]] = set()  # by a later child: its line and its name

    def will_follow(self, path: XmlPath) -> None:
        self.will_test(path.tags)
        # Any other path never leaves the record's ancestors.
        if any(tag != Tag(None) for tag in path.tags[path.from_top :]):
            self.paths.add(path)

    def will_test(self, tags: Sequence[Tag]) -> None:
        self.tests |= {(tag.name, test) for tag in tags for test in tag.tests if test.kind == "child"}

    def ends_at(self, record: Element, path: XmlPath) -> bool:
        if not is_tag(record, path.tags[-1]):
            return False
        below = record
        for tag in path.tags[-2::-1]:
            if (element := below.getparent()) is None or not self._is_tag(element, tag, below):
                return False
            below = element
        return not path.from_top or below.getparent() is None

    def values(self, record: Element, path: XmlPath, start: Element = None, *, first: bool = False) -> list[str]:
        """Follows a path that climbs out of the record, from the record itself or from an element in it."""
        values = list(islice(self.each_value(record, path, start), 1 if first else MOST_ELEMENTS + 1))
        if len(values) > MOST_ELEMENTS or TOO_LARGE in values:
            shown = "/".join(tag.name or "*" for tag in path.tags)
            raise Refusal(Message("xml_path_takes_too_much", path=shown, line=line_of(record), limit=MOST_ELEMENTS))
        return values

    def each_value(self, record: Element, path: XmlPath, start: Element = None) -> Iterable[str]:
        """The path stays with the record's ancestors while it can, and then takes what came before."""
        start = record if start is None else start
        lineage = [start, *start.iterancestors()]
        level = len(lineage) if path.from_top else path.climbs
        if level >= len(lineage) + path.from_top:
            return ()
        for position, tag in enumerate(path.tags):
            if level == 0:
                return self._from(start, path, position)
            level -= 1
            own, below = lineage[level], lineage[level - 1] if level > lineage.index(record) else None
            if not self._is_tag(own, tag, below):
                earlier = [e for e in own.itersiblings(pattern_of(tag), preceding=True) if e.tag != own.tag]
                return self._among(own.getparent(), earlier[::-1], path, position, own.tag)
        # An ancestor's own text would be the whole catalogue's.
        return values_of(lineage[level : level + 1], path.attribute) if path.attribute else ()

    def _from(self, element: Element, path: XmlPath, position: int) -> Iterable[str]:
        """The element has matched the tags before that position."""
        if position < len(path.tags):
            return self._among(element, element.iterchildren(pattern_of(path.tags[position])), path, position)
        if path.attribute is None and (element in self.notes or _is_too_large(element)):
            return [TOO_LARGE]  # so that a record which takes it is refused
        return values_of([element], path.attribute)

    def _among(
        self, parent: Element, children: Iterable[Element], path: XmlPath, position: int, but: str | None = None
    ) -> Iterator[str]:
        if (notes := self.notes.get(parent)) and (earlier := notes.values.get((path, position))):
            for tag, values in earlier.runs:
                yield from values if tag != but else ()
        for child in children:
            if self._is_tag(child, path.tags[position]):
                yield from self._from(child, path, position + 1)

    def _is_tag(self, element: Element, tag: Tag, below: Element = None) -> bool:
        """`below` is the element's child that is or holds the record."""
        if tag.name not in (None, local_name(element.tag)):
            return False
        return tag.test is None or all(self._holds(element, test, below) for test in tag.tests)

    def _holds(self, element: Element, test: Test, below: Element) -> bool:
        if test.kind != "child":
            return holds(element, test)
        if below is None:
            return self._noted(element, test) or holds(element, test)
        if (verdict := self._verdict(element, test, below)) is None:
            if (element, test) not in self.held:
                self.held[element, test] = holds(element, test)
            return self.held[element, test]
        if not verdict:
            self.failed.add((element, test))
        return verdict

    def _verdict(self, element: Element, test: Test, below: Element) -> bool | None:
        """By the children before that one, since to wait for later ones would hold the whole group in memory."""
        last, verdict = self.searched.get((element, test), (None, None))
        if below is last:
            return verdict
        since = []
        for child in below.itersiblings(preceding=True):
            since.append(child)
            if child is last:
                break
        else:
            verdict = self._noted(element, test)
        for child in since:
            if local_name(child.tag) == test.name:
                verdict = verdict or has_tested_text(child, test)
        self.searched[element, test] = below, verdict
        return verdict

    def mind_later_children(self, unfinished: Collection[Element]) -> None:
        """A group that passes its test only after some of its records would lose those."""
        for element, test in self.failed:
            for child in element.iterchildren(f"{{*}}{test.name}"):
                if child not in unfinished and has_tested_text(child, test):
                    self.contradicted.add((line_of(child), test.name))
                    break
        self.failed = {(element, test) for element, test in self.failed if element in unfinished}
        if self.contradicted and not unfinished:  # at the end, so that the fault which is named never depends on a cut
            line, name = min(self.contradicted)
            raise Refusal(Message("xml_test_passed_late", name=name, line=line))

    def _noted(self, element: Element, test: Test) -> bool | None:
        return self.notes[element].verdicts.get(test) if element in self.notes else None

    def _tests_of(self, element: Element) -> list[Test]:
        return [test for name, test in self.tests if name in (None, local_name(element.tag))]

    def is_undecided(self, element: Element, record_tags: Collection[str]) -> bool:
        """Whether a record in this unfinished element has to wait for the children that decide a test."""
        if not (tests := self._tests_of(element)):
            return False
        if (first := next(element.iterdescendants(*(f"{{*}}{tag}" for tag in record_tags)), None)) is None:
            return False
        while first.getparent() is not element:
            first = first.getparent()
        return any(self._verdict(element, test, first) is None for test in tests)

    def forget(self, branch: Iterable[Element]) -> None:
        """Removes all but the last child of each element. The branch leads from the top to the parser's place."""
        kept = {}
        for element in branch:
            if element not in self.notes and self._is_needed_whole(element):
                break
            kept[element] = self.notes.get(element) or Notes()
            if len(element) > 1:
                self._note(element, kept[element])
                del element[:-1]
        self.notes, self.searched, self.held = kept, {}, {}

    def _note(self, element: Element, notes: Notes) -> None:
        last = element[-1]
        notes.verdicts |= {t: v for t in self._tests_of(element) if (v := self._verdict(element, t, last)) is not None}
        for path in self.paths:
            for position, tag in enumerate(path.tags):
                for child in element.iterchildren(pattern_of(tag)) if _may_reach(path, position, element) else ():
                    if child is not last and self._is_tag(child, tag):
                        earlier = notes.values.setdefault((path, position), Earlier())
                        earlier.add(child.tag, self._from(child, path, position + 1))

    def _is_needed_whole(self, element: Element) -> bool:
        """Whether its text may be a value, or decide a test."""
        if (parent := element.getparent()) is None:
            return False
        if any(test.name == local_name(element.tag) for test in self._tests_of(parent)):
            return True
        is_value = any(not path.attribute and _may_reach(path, len(path.tags), element) for path in self.paths)
        return is_value and not _is_too_large(element)

    def state_of(self, element: Element) -> object:
        """Notes only grow, so these are equal only if nothing was added."""
        notes = self.notes.get(element) or Notes()
        count = sum(earlier.counts.total() for earlier in notes.values.values())
        return dict(notes.verdicts), count, len(self.contradicted)


def _is_too_large(element: Element) -> bool:
    return len(element) > 0 and next(islice(element.iter(), MOST_ELEMENTS, None), None) is not None


def _may_reach(path: XmlPath, count: int, element: Element) -> bool:
    """Whether that many tags of the path may lead to the element, whatever children are yet to come."""
    for tag in reversed(path.tags[:count]):
        if element is None or tag.name not in (None, local_name(element.tag)):
            return False
        if not all(test.kind == "child" or holds(element, test) for test in tag.tests):
            return False
        element = element.getparent()
    return (element is None) == path.from_top
