"""A file's type, as told by its content."""

from __future__ import annotations

import re

from transformations.input_file import InputFile
from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.file_types import FILE_TYPES, PLAIN
from transformations.readers.encoding import decode_sample

ZIP, EMPTY_ZIP, GZIP = b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b"
PACKAGE_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "[content_types].xml", "meta-inf/manifest.xml"}
ARCHIVE = "archive"
START_BYTES = 4096
UNSUPPORTED = {
    b"%PDF-": Message("file_is.pdf"),
    b"\x89PNG": Message("file_is.picture"),
    b"\xff\xd8\xff": Message("file_is.picture"),
    b"GIF8": Message("file_is.picture"),
    b"7z\xbc\xaf": Message("file_is.7z"),
    b"Rar!\x1a": Message("file_is.rar"),
    b"PAR1\x15": Message("file_is.parquet"),
    b"{\\rtf": Message("file_is.rtf"),
}


def unsupported(what: Message) -> Refusal:
    return Refusal(Message("unsupported_file", what=what))


def start_of(file: InputFile) -> bytes:
    with file.path.open("rb") as stream:
        return stream.read(START_BYTES)


def is_archive(file: InputFile) -> bool:
    """Workbooks and other documents are ZIP files too, but are not unpacked."""
    if not (start := start_of(file)).startswith(ZIP):
        return start.startswith((GZIP, EMPTY_ZIP))
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(file.path) as archive:
            names = {name.replace("\\", "/").lower() for name in archive.namelist()}
    except (BadZipFile, ValueError, NotImplementedError, OSError):  # only the wording of the refusal depends on it
        return file.label.lower().endswith(".zip")
    return names.isdisjoint(PACKAGE_PARTS) and not {"mimetype", "content.xml"} <= names


def check_size(file: InputFile, limits: Limits) -> None:
    size = file.path.stat().st_size
    if size > limits.file_bytes:
        raise Refusal(Message("file_too_large", size=in_bytes(size), limit=in_bytes(limits.file_bytes)))
    if not size:
        raise Refusal(Message("file_empty.no_bytes"))


def starts_with(file: InputFile, pattern: str) -> bool:
    return re.match(pattern, decode_sample(start_of(file))) is not None


def detect_type(file: InputFile, limits: Limits) -> str:
    """A key of FILE_TYPES, or ARCHIVE."""
    check_size(file, limits)
    if is_archive(file):
        return ARCHIVE
    start = start_of(file)
    for signature, what in UNSUPPORTED.items():
        if start.startswith(signature):
            raise unsupported(what)
    text = decode_sample(start)
    return next(
        (name for name, each in reversed(FILE_TYPES.items()) if each.start and re.match(each.start, text)), PLAIN
    )
