"""Copies the start of a CSV file, up to the end of a record."""

from __future__ import annotations

import json
from pathlib import Path

from transformations.input_file import InputFile


def write_first_lines(file: InputFile, target: Path, size: int) -> bool:
    with file.path.open("rb") as stream:
        start = stream.read(size)
    # Latin-1 leaves the bytes of any other encoding as they are.
    codec = found if (found := json.detect_encoding(start)).startswith(("utf-16", "utf-32")) else "latin-1"
    text = start.decode(codec, errors="replace")
    line_end = "\n" if "\n" in text else "\r"
    lines = text.split(line_end)[:-1]
    if len(lines) < 2:
        return False
    # A cut inside a quoted cell would look like a fault of the file.
    open_quotes = sum(line.count('"') for line in lines)
    for dropped, line in enumerate(reversed(lines[len(lines) // 2 :])):
        if open_quotes % 2 == 0:
            del lines[len(lines) - dropped :]
            break
        open_quotes -= line.count('"')
    target.write_bytes((line_end.join(lines) + line_end).encode(codec))
    return True
