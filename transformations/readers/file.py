"""An uploaded file, and its type as told by its content."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.file_types import FILE_TYPES, PLAIN
from transformations.readers.encoding import decode_sample

ZIP = b"PK\x03\x04"
UNSUPPORTED = {
    b"%PDF-": Message("file_is.pdf"),
    b"\x89PNG": Message("file_is.picture"),
    b"\xff\xd8\xff": Message("file_is.picture"),
    b"GIF8": Message("file_is.picture"),
    b"\x1f\x8b": Message("file_is.gzip"),
    b"7z\xbc\xaf": Message("file_is.7z"),
    b"Rar!\x1a": Message("file_is.rar"),
    b"PAR1\x15": Message("file_is.parquet"),
    b"{\\rtf": Message("file_is.rtf"),
}
WEB_PAGE = r"<!doctype html|<html[\s>]|<table[\s>].*<tr[\s>].*<t[dh][\s>]|<meta |<style"
UNSUPPORTED_TEXT = {
    rf"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:{WEB_PAGE})": Message("file_is.web_page"),
    r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:': Message("file_is.json"),
}


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or self.path.name


def unsupported(what: Message) -> Refusal:
    return Refusal(Message("unsupported_file", what=what))


def detect_type(file: InputFile, limits: Limits) -> str:
    size = file.path.stat().st_size
    if size > limits.file_bytes:
        raise Refusal(Message("file_too_large", size=in_bytes(size), limit=in_bytes(limits.file_bytes)))
    if not size:
        raise Refusal(Message("file_empty.no_bytes"))
    with file.path.open("rb") as stream:
        start = stream.read(4096)
    for signature, what in UNSUPPORTED.items():
        if start.startswith(signature):
            raise unsupported(what)
    text = decode_sample(start)
    for pattern, what in UNSUPPORTED_TEXT.items():
        if re.match(pattern, text):
            raise unsupported(what)
    return next(
        (name for name, each in reversed(FILE_TYPES.items()) if each.start and re.match(each.start, text)), PLAIN
    )
