"""The parts of an xlsx or xlsb archive, and how they refer to each other."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

from transformations.budget import Budget


class Package:
    def __init__(self, archive: ZipFile, budget: Budget) -> None:
        self.archive, self.budget = archive, budget
        self.members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def size_of(self, part: str) -> int:
        return self.archive.getinfo(self.members[part.lower()]).file_size if part.lower() in self.members else 0

    def read(self, part: str) -> bytes:
        return self.archive.read(self.members[part.lower()]) if part.lower() in self.members else b""

    def elements(self, part: str, *tags: str) -> Iterator[Any]:
        if part.lower() in self.members:
            with self.archive.open(self.members[part.lower()]) as stream:
                for _, element in etree.iterparse(stream, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False):
                    yield element

    def targets(self, part: str) -> dict[str, str]:
        """What a part refers to, by the ids of the references."""
        folder, name = posixpath.split(part)
        relations = self.elements(f"{folder}/_rels/{name}.rels", "Relationship")
        return {relation.get("Id"): relation.get("Target", "") for relation in relations}

    def related(self, part: str) -> dict[str, str]:
        """The archive's members that a part in xl/ refers to, by their ids."""
        found = {}
        for key, target in self.targets(f"xl/{part}").items():
            path = posixpath.normpath(posixpath.join("" if target.startswith("xl/") else "xl", target)).lstrip("/")
            if member := self.members.get(path.lower()):
                found[key] = member
        return found
