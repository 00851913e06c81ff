"""ZIP files with pictures: an output with those that its cells name, or all as they were delivered."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.table.arrays import Text
from transformations.table.cell_lists import distinct_values
from transformations.table.pictures import PATH, Pictures


def write_bundle(
    name: str, write: Callable[[IO[bytes]], None], columns: Iterable[Text], pictures: Pictures, target: IO[bytes]
) -> None:
    paths = defaultdict(list)
    for match in filter(None, map(PATH.fullmatch, distinct_values(columns, "pictures/"))):
        if match[2].strip(". "):
            paths[match[1]].append(match[0])
    with ZipFile(target, "w") as bundle, tempfile.TemporaryFile() as table:
        write(table)  # a workbook's writer seeks, which a ZIP's member does not allow
        table.seek(0)
        with bundle.open(_entry(name, ZIP_DEFLATED), "w", force_zip64=True) as member:
            shutil.copyfileobj(table, member)
        for digest, content in _contents(paths, pictures):
            for path in paths[digest]:
                bundle.writestr(_entry(path), content)


def write_delivered(pictures: Pictures, target: Path) -> None:
    with ZipFile(target, "w") as bundle:
        for number, (name, chunks) in enumerate(pictures.members()):
            with bundle.open(f"({number})/{name}" if name in bundle.NameToInfo else name, "w") as member:
                member.writelines(chunks)


def _entry(name: str, compression: int = 0) -> ZipInfo:
    entry = ZipInfo(name, time.localtime()[:6])
    entry.compress_type, entry.external_attr = compression, 0o644 << 16
    return entry


def _contents(paths: dict[str, list[str]], pictures: Pictures) -> Iterator[tuple[str, bytes]]:
    lacking = dict(paths)
    for digest, chunks in pictures.contents(paths):
        del lacking[digest]
        yield digest, b"".join(chunks)
    for digest, (path, *_) in lacking.items():
        try:
            if pictures.open_kept is None:
                raise FileNotFoundError
            with pictures.open_kept(digest) as file:
                yield digest, file.read()
        except FileNotFoundError:
            raise Refusal(Message("picture_gone", name=path.rpartition("/")[2])) from None
