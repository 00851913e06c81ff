"""Goes through the files in an archive and in those within it, and counts their bytes as they unpack."""

from __future__ import annotations

import errno
import gzip
import re
import tempfile
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from transformations.input_file import InputFile
from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.file import GZIP, is_archive

DEEPEST = 3
MOST_MEMBERS = 100_000
CHUNK_BYTES = 1_000_000
LITTER = re.compile(r"(?i)(?:^|/)(?:__MACOSX/|\._|~\$|\.~lock\.|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)")
PICTURE = re.compile(r"(?i)\.(?:jpe?g|png|gif|webp|avif|heic|tiff?|bmp|svg|eps)$")
DAMAGE = (BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError)
IS_ENCRYPTED, HAS_UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True)
class Member:
    name: str  # with its folders, and never used as a path
    chunks: Iterator[bytes]  # to be read before the next member, or not at all

    @property
    def is_picture(self) -> bool:
        return PICTURE.search(self.name) is not None

    def saved(self, path: Path) -> InputFile:
        with path.open("wb") as target:
            target.writelines(self.chunks)
        return InputFile(path, self.name)


class Walk:
    def __init__(self, limits: Limits) -> None:
        self.limits, self.unpacked, self.seen = limits, 0, count(1)

    def members(self, archive: InputFile, within: str = "", depth: int = 1) -> Iterator[Member]:
        if depth > DEEPEST:
            raise Refusal(Message("archive_too_deep", name=archive.label, limit=DEEPEST))
        for member in self._own(archive, within):
            if next(self.seen) > MOST_MEMBERS:
                raise Refusal(Message("archive_too_large.files", limit=MOST_MEMBERS))
            if not member.name.lower().endswith((".zip", ".gz")):
                yield member
                continue
            with tempfile.TemporaryDirectory() as folder:
                inner = member.saved(Path(folder, "inner"))
                if is_archive(inner):
                    yield from self.members(inner, f"{member.name}/", depth + 1)
                else:
                    with inner.path.open("rb") as stream:
                        yield Member(member.name, iter(lambda: stream.read(CHUNK_BYTES), b""))

    def _own(self, archive: InputFile, within: str) -> Iterator[Member]:
        with archive.path.open("rb") as stream:
            is_gzip = stream.read(2) == GZIP
        if is_gzip:
            name = re.sub(r"(?i)\.gz(?:ip)?$", "", archive.label)
            yield Member(name, self._counted(name, _gunzipped(archive)))
            return
        with _refusing_damage(archive.label):
            opened = ZipFile(archive.path)
        with opened:
            entries = [
                (within + _name_of(each), each) for each in opened.infolist() if not each.filename.endswith(("/", "\\"))
            ]
            # The library reads no more of a member than it declares, so a false size is damage.
            self._check(self.unpacked + sum(entry.file_size for _, entry in entries))
            for name, entry in entries:
                if not LITTER.search(name):
                    yield Member(name, self._counted(name, _unzipped(opened, entry, name)))

    def _counted(self, name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
        size = 0
        with _refusing_damage(name):
            for chunk in chunks:
                size, self.unpacked = size + len(chunk), self.unpacked + len(chunk)
                self._check(self.unpacked)
                if size > self.limits.file_bytes:
                    raise Refusal(Message("archive_too_large.file", name=name, limit=in_bytes(self.limits.file_bytes)))
                yield chunk

    def _check(self, size: int) -> None:
        if size > self.limits.unpacked_bytes:
            raise Refusal(Message("archive_too_large", limit=in_bytes(self.limits.unpacked_bytes)))


def _gunzipped(archive: InputFile) -> Iterator[bytes]:
    with gzip.open(archive.path) as stream:
        yield from iter(lambda: stream.read(CHUNK_BYTES), b"")


def _unzipped(archive: ZipFile, entry: ZipInfo, name: str) -> Iterator[bytes]:
    if entry.flag_bits & IS_ENCRYPTED:
        raise Refusal(Message("archive_locked", name=name))
    # The library unpacks bzip2 and LZMA with no bound on what one read gives.
    if entry.compress_type not in (0, zlib.DEFLATED):
        raise Refusal(Message("archive_method", name=name))
    with archive.open(entry) as stream:
        yield from iter(lambda: stream.read(CHUNK_BYTES), b"")


def _name_of(entry: ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & HAS_UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    name = "".join(filter(str.isprintable, unicodedata.normalize("NFC", name)))
    return "/".join(part for part in re.split(r"[/\\]", name) if part.strip(". ") and part[-1] != ":")[-250:] or "_"


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, NotImplementedError, OSError) as error:
        # A false offset makes the library seek to before the file's start.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Refusal(Message("archive_damaged", name=name, error=str(error))) from None
