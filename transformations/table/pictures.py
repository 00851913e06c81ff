"""The pictures that a run can use, and the path that stands for one in a cell."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, NamedTuple

from transformations.messages.message import Message
from transformations.messages.report import NAMED_PICTURES, Report
from transformations.table import arrays
from transformations.table.cell_lists import distinct_values
from transformations.table.column import Column
from transformations.table.reference import Reference, References
from transformations.table.table import Table

KEPT = "\0pictures"  # its name among a run's references, which no list can have
DIGEST_LENGTH = 20
# The content is in the path, so two suppliers' 1.jpg never meet, and a new photo is a change of the article.
PATH = re.compile(rf"pictures/([0-9a-f]{{{DIGEST_LENGTH}}})/([^|/\\]+)")
Chunks = Iterator[bytes]
OpenKept = Callable[[str], IO[bytes]]  # by digest; raises FileNotFoundError


class Picture(NamedTuple):
    name: str  # with its folders
    digest: str
    age: int = 0  # how many deliveries ago it came

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return self.file_name.rpartition(".")[0].lower()

    @property
    def path(self) -> str:
        return f"pictures/{self.digest}/{self.file_name.replace('|', '_')}"


@dataclass(frozen=True)
class KeptPictures(Reference):
    """Those of earlier deliveries."""

    pictures: Sequence[Picture] = ()
    open: OpenKept | None = None

    @classmethod
    def among_references(cls, pictures: Sequence[Picture], open_kept: OpenKept) -> References:
        return {KEPT: cls((), lambda name: Column(arrays.texts([])), pictures=pictures, open=open_kept)}


@dataclass
class Pictures:
    """Those in the delivery's archives, which are read only when a step or an output asks."""

    archives: list[Callable[[], Iterator[tuple[str, Chunks]]]] = field(default_factory=list)
    open_kept: OpenKept | None = None
    are_matched: bool = False

    def members(self) -> Iterator[tuple[str, Chunks]]:
        return (member for archive in self.archives for member in archive())

    @cached_property
    def delivered(self) -> list[Picture]:
        return [Picture(name, _digest(chunks)) for name, chunks in self.members()]

    def tell_unused(self, table: Table, report: Report) -> None:
        if self.are_matched and self.delivered:
            used = set(distinct_values((column.text for column in table.columns.values()), "pictures/"))
            unused = [picture.name for picture in self.delivered if picture.path not in used]
            report.tell(Message("unused_pictures"), len(unused), unused)
            report.unused_pictures = unused[:NAMED_PICTURES]

    def contents(self, digests: Collection[str]) -> Iterator[tuple[str, Chunks]]:
        """Each of these once, if it was delivered."""
        wanted = set(digests)
        for picture, (_, chunks) in zip(self.delivered, self.members(), strict=True) if wanted else ():
            if picture.digest in wanted:
                wanted.remove(picture.digest)
                yield picture.digest, chunks


def _digest(chunks: Chunks) -> str:
    """An empty file has none, so a row that names it is told that its picture is missing."""
    digest, size = hashlib.sha256(), 0
    for chunk in chunks:
        digest.update(chunk)
        size += len(chunk)
    return digest.hexdigest()[:DIGEST_LENGTH] if size else ""
