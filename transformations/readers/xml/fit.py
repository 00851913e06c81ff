"""Which XML formats fit a document. One pass serves them all, and ends as soon as all are decided."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from transformations.context import Context
from transformations.expressions.xml_path import XmlPath, parse_path, shown_path
from transformations.input_file import InputFile
from transformations.messages.message import Message
from transformations.options.xml_formats import XmlColumn, XmlParams, XmlSource
from transformations.readers.fit import Fit
from transformations.readers.xml.collector import Collector
from transformations.readers.xml.paths import descend, is_tag, values_of
from transformations.readers.xml.records import Records
from transformations.readers.xml.short_tags import for_document
from transformations.readers.xml.stream import Element, document_element, may_hold
from transformations.readers.xml.surroundings import Surroundings


class Search:
    """Looks for one kind of record, and for the paths by which formats know it."""

    def __init__(self, source: XmlSource, marks: Sequence[XmlColumn], surroundings: Surroundings) -> None:
        self.records = Collector(source.model_copy(update={"columns": marks, "exclude": []}), surroundings)
        self.open = {parse_path(mark.path) for mark in marks}
        self.found: set[XmlPath] = set()
        self.has_record = False

    def look_at(self, element: Element) -> None:
        if not self.records.is_record(element):
            return
        self.has_record = True
        for path in list(self.open):
            if path.leaves_record:
                values = list(self.records.surroundings.each_value(element, path))
            else:
                values = values_of(descend([element], path.tags), path.attribute)
            if values:
                self.found.add(path)
            if values or _is_in_header(path, element):
                self.open.remove(path)

    @property
    def is_done(self) -> bool:
        return self.has_record and not self.open


def _is_in_header(path: XmlPath, record: Element) -> bool:
    """What stands above the records is the same for all of them."""
    lineage = [record, *record.iterancestors()][::-1]
    return path.from_top and not all(is_tag(own, tag) for own, tag in zip(lineage, path.tags[:2], strict=False))


def _marks(source: XmlSource) -> list[XmlColumn]:
    return [column for column in source.columns if column and column.identifies]


def _leading(params: XmlParams) -> list[XmlSource]:
    return [source for n, source in enumerate(params.sources) if n == 0 or source.join is None]


def xml_fits(file: InputFile, formats: Sequence[XmlParams], context: Context) -> list[Fit]:
    if not formats:
        return []
    top = document_element(file, context.limits)
    formats = [for_document(params, top) for params in formats]
    kinds: dict[str, list[XmlSource]] = {}
    for params in formats:
        for source in params.sources:
            if _marks(source) or source in _leading(params):
                kinds.setdefault(str(source.root_paths), []).append(source)
    around = Surroundings()
    searches = {kind: Search(alike[0], [m for s in alike for m in _marks(s)], around) for kind, alike in kinds.items()}
    _search(file, list(searches.values()), around, context)
    return [_fit(params, searches, top) for params in formats]


def _search(file: InputFile, searches: list[Search], surroundings: Surroundings, context: Context) -> None:
    has = cache(lambda tag: may_hold(file, [tag or "*"]))
    top = document_element(file, context.limits)

    def is_possible(path: XmlPath) -> bool:
        elsewhere = path.from_top and path.tags and path.tags[0].name not in (None, top)
        return not elsewhere and all(has(tag.name) for tag in path.tags)

    searches = [search for search in searches if any(map(is_possible, search.records.root_paths))]
    for search in searches:
        search.open = set(filter(is_possible, search.open))
    if not searches:
        return
    tags = {tag for search in searches for tag in search.records.record_tags}
    for batch in Records(file, tags, context.limits, lambda _: context.advance(0), surroundings).until():
        for element, _ in batch:
            for search in searches:
                search.look_at(element)
            if not (searches := [search for search in searches if not search.is_done]):
                return


def _fit(params: XmlParams, searches: dict[str, Search], top: str) -> Fit:
    places = [shown_path(path) for source in _leading(params) for path in source.root_paths]
    if not any(searches[str(source.root_paths)].has_record for source in _leading(params)):
        return Fit(Message("misfit.no_record", paths=places, top=top), fits=False, names=1)
    marks = {
        shown_path(mark.path): parse_path(mark.path) in searches[str(source.root_paths)].found
        for source in params.sources
        for mark in _marks(source)
    }
    if missing := [path for path, is_found in marks.items() if not is_found]:
        reason = Message("misfit.path", path=missing[0])
        return Fit(reason, fits=False, found=1 + len(marks) - len(missing), names=1 + len(marks))
    if marks:
        return Fit(Message("fits.marked_records", paths=places, marks=list(marks)), fits=True)
    return Fit(Message("fits.records", paths=places), fits=True)
