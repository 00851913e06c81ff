"""Unpacks the files of an archive that can hold a table, and names the others."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.archives.members import Member, Walk
from transformations.readers.datanorm.sets import gathered
from transformations.readers.file import check_size, detect_type, is_archive

NO_TABLE = re.compile(
    r"(?i)\.(?:pdf|docx?|pptx?|odt|rtf|md|xsd|dtd|xslt?|css|js|ini|url|lnk|log|md5|sha\d*|sig|exe|dll|bat|bin|ttf|ico"
    r"|mp4|mov|dwg|dxf|ste?p|ies|ldt)$"
    r"|(?:^|/)(?:read[ _-]?me|lies[ _-]?mich|lisez[ _-]?moi|licen[cs]e)[^/.]*(?:\.txt|\.html?)?$"
)


@dataclass
class Contents:
    tables: list[InputFile] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


@contextmanager
def contents_of(archive: InputFile, limits: Limits) -> Iterator[Contents]:
    """The tables are on disk for as long as this lasts. Raises Refusal if there is none."""
    check_size(archive, limits)
    contents, refusals = Contents(), []
    with tempfile.TemporaryDirectory(prefix="sdm-") as folder:
        for number, member in enumerate(_named_apart(Walk(limits).members(archive))):
            if member.is_picture or NO_TABLE.search(member.name):
                (contents.pictures if member.is_picture else contents.others).append(member.name)
                continue
            file = member.saved(Path(folder, str(number)))
            if is_archive(file):
                raise Refusal(Message("archive_too_deep.unnamed", name=member.name))
            try:
                # An empty file may be the very one that was meant, so it is no reason to take another.
                if file.path.stat().st_size:
                    detect_type(file, limits)
                contents.tables.append(file)
            except Refusal as refusal:
                contents.others.append(member.name)
                refusals.append(Message("in_file", file=member.name, refusal=refusal.message))
        if not contents.tables:
            names = [*contents.others, *contents.pictures]
            none = Message("archive_without_table", names=names) if names else Message("archive_without_table.empty")
            raise Refusal(refusals[0] if len(refusals) == len(names) == 1 else none)
        yield contents


@contextmanager
def only_table(archive: InputFile, limits: Limits) -> Iterator[InputFile]:
    with contents_of(archive, limits) as contents:
        if len(tables := gathered(contents.tables, limits)) > 1:
            raise Refusal(Message("several_tables", names=[file.label for file in contents.tables]))
        yield tables[0]


def pictures_in(archive: InputFile, limits: Limits) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Under harmless names."""
    members = _named_apart(member for member in Walk(limits).members(archive) if member.is_picture)
    return ((member.name, member.chunks) for member in members)


def _named_apart(members: Iterator[Member]) -> Iterator[Member]:
    """An archive may hold one name twice."""
    uses: dict[str, int] = {}
    for member in members:
        uses[member.name.casefold()] = count = uses.get(member.name.casefold(), 0) + 1
        yield member if count == 1 else Member(f"({count})/{member.name}", member.chunks)
