"""How the rows that a program sent are known, without loading their reader."""

from __future__ import annotations

import re

from transformations.input_file import InputFile
from transformations.readers.file import start_of

SENT_NAME = "data.json"
START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"data"\s*:')


def starts_like_rows(file: InputFile) -> bool:
    return START.match(start_of(file)) is not None
