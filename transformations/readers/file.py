"""An uploaded file, and its type as told by its content."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.readers.encoding import decode_sample

FileType = Literal["excel", "csv", "xml"]
FILE_TYPE_NAMES = {"excel": "a workbook", "csv": "CSV text", "xml": "XML"}
ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
UNSUPPORTED = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"PAR1\x15": "a Parquet file",
    b"{\\rtf": "an RTF document",
}
WEB_PAGE = r"<!doctype html|<html[\s>]|<table[\s>].*<tr[\s>].*<t[dh][\s>]|<meta |<style"
UNSUPPORTED_TEXT = {
    rf"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:{WEB_PAGE})": "a web page",
    r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON",
}
XML_START = re.compile(
    r"\s*(?:<\?xml|<!--|<!DOCTYPE|<[^\W\d][\w:.-]*(?:\s+[\w:.-]+\s*=|\s*/>|\s*>(?![,;|]|\t[^<\t\r\n])))"
)


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or self.path.name


def unsupported(what: str) -> Refusal:
    return Refusal(
        f"The file is {what}, which is not supported. "
        "Send a workbook (xlsx, xlsm, xls, xlsb, ods), a CSV or an XML file."
    )


def detect_type(file: InputFile, limits: Limits) -> FileType:
    size = file.path.stat().st_size
    if size > limits.file_bytes:
        raise Refusal(f"The file has {in_bytes(size)}; the limit is {in_bytes(limits.file_bytes)}. Split the file.")
    if not size:
        raise Refusal("The file is empty. Ask for it to be sent again.")
    with file.path.open("rb") as stream:
        start = stream.read(4096)
    if start.startswith((ZIP, COMPOUND_FILE)):
        return "excel"
    for signature, what in UNSUPPORTED.items():
        if start.startswith(signature):
            raise unsupported(what)
    text = decode_sample(start)
    for pattern, what in UNSUPPORTED_TEXT.items():
        if re.match(pattern, text):
            raise unsupported(what)
    return "xml" if XML_START.match(text) else "csv"
