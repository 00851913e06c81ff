"""Cuts a large file down to a small one of the same kind, so that every preview is quick."""

from __future__ import annotations

import shutil
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from transformations.context import Progress
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.file_types import FILE_TYPES, WORKBOOK
from transformations.readers.archives.contents import contents_of
from transformations.readers.csv.first_lines import write_first_lines
from transformations.readers.encoding import LENIENT, decode
from transformations.readers.file import ARCHIVE, detect_type, starts_with
from transformations.readers.json_feed.decoding import Feed
from transformations.readers.xml.stream import CHUNK_BYTES, Element, document_element, fed, last_branch, new_parser
from transformations.suggest.formats.workbook_sample import cut_workbook
from transformations.table.spool import file_bytes

TEXT_BYTES = 2_000_000
ELEMENT_BYTES = 1_000_000  # of the XML elements at any one path
XML_BYTES = 8_000_000
XML_SEARCHED_BYTES = 200_000_000


def write_sample(
    file: InputFile, target: Path, limits: Limits, progress: Progress, searched_bytes: int = XML_SEARCHED_BYTES
) -> bool:
    """Whether the sample is less than the whole file. `searched_bytes` is how far other XML elements are sought."""
    file_type, is_cut = detect_type(file, limits), False
    if file_type == ARCHIVE:
        return _sample_each(file, target, limits, progress)
    if file_type == "excel":
        is_cut = starts_with(file, WORKBOOK) and cut_workbook(file, target, limits)
    elif file.path.stat().st_size > TEXT_BYTES:
        if file_type == "csv":
            is_cut = write_first_lines(file, target, TEXT_BYTES)
        elif file_type == "json":
            is_cut = _cut_json(file, target)
        elif file_type in ("xml", *FILE_TYPES["xml"].also_reads):
            is_cut = _thin_xml(file, target, limits, progress, searched_bytes)
    if not is_cut:
        shutil.copyfile(file.path, target)
    return is_cut


def _sample_each(archive: InputFile, target: Path, limits: Limits, progress: Progress) -> bool:
    is_cut, part = False, target.with_suffix(".part")
    with contents_of(archive, limits) as contents, ZipFile(target, "w") as samples:
        for table in contents.tables:
            try:
                is_cut |= write_sample(table, part, limits, progress)
                samples.write(part, table.label)
            except Refusal:  # which shows if this one is chosen
                samples.write(table.path, table.label)
    return is_cut


def _cut_json(file: InputFile, target: Path) -> bool:
    text = decode(file_bytes(file.path), None)
    if (sample := Feed(text.view).sample()) is not None:
        target.write_bytes(sample.encode(text.encoding, LENIENT))
    return sample is not None


def _thin_xml(file: InputFile, target: Path, limits: Limits, progress: Progress, searched_bytes: int) -> bool:
    """Keeps the first elements at each path, since the products often come after a long list of categories."""
    parser = new_parser(limits, [document_element(file, limits)])
    kept = Counter[tuple[str, ...]]()  # bytes, by path
    judged: dict[Element, Element] = {}  # each parent's last child that was kept
    root, is_cut, size = None, False, file.path.stat().st_size
    for done in fed(file, parser, limits, CHUNK_BYTES):
        for _, element in parser.read_events():
            root = element if root is None else root
        if root is None:
            continue
        progress(Message("looking_through_file"), done)
        branch = list(last_branch(root))
        for depth, parent in enumerate(branch):
            waiting = list(judged[parent].itersiblings() if parent in judged else parent)
            path = tuple(element.tag for element in branch[: depth + 1])
            for child in waiting if done == 1 else waiting[:-1]:  # the last may not be complete yet
                if kept[(*path, child.tag)] > ELEMENT_BYTES:
                    parent.remove(child)
                    is_cut = True
                else:
                    kept[(*path, child.tag)] += len(etree.tostring(child))
                    judged[parent] = child
        if done < 1 and (kept.total() > XML_BYTES or done * size > searched_bytes):
            _drop_unfinished(branch)
            is_cut = True
            break
    if is_cut:
        target.write_bytes(etree.tostring(root, encoding="utf-8", xml_declaration=True))
    return is_cut


def _drop_unfinished(branch: list[Element]) -> None:
    for element in branch[1:]:
        if element.getprevious() is not None and element.getprevious().tag == element.tag:
            element.getparent().remove(element)
            return
