"""Reads a delivery that a program sent as {"data": [{column: value, ...}, ...]}. It is a table already, so a nested
value stays in its cell as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.errors import ConfigError, JsonPath, Problem
from transformations.messages.message import Message
from transformations.options.parsing import parse_json
from transformations.readers.header import name_columns
from transformations.readers.json_feed.columns import column_of
from transformations.readers.json_feed.cursor import AS_WRITTEN, Number
from transformations.readers.json_feed.sent_start import START
from transformations.table.table import Table

SURROGATE = re.compile("[\ud800-\udfff]")


def parse_rows(content: bytes) -> list[dict[str, str | Number]]:
    """The rows with their cells as text, or ConfigError with the place of the first fault."""
    document = parse_json(content, **AS_WRITTEN)
    if not START.match(content[:4096]) or len(document) != 1 or not isinstance(document["data"], list):
        raise _fault(("data",), Message("json_rows.shape"))
    for position, row in enumerate(rows := document["data"]):
        if not isinstance(row, dict):
            raise _fault(("data", position), Message("json_rows.row"))
        for name, value in row.items():
            try:
                text = value if isinstance(value, str) else "" if value is None else _as_written(value)
            except RecursionError:
                raise _fault(("data", position, name), Message("json_rows.nested")) from None
            row[name] = value if isinstance(value, Number) else text
            if not (text.isascii() and name.isascii()) and SURROGATE.search(name + text):
                raise _fault(("data", position), Message("json_rows.surrogate"))
    return rows


def read_sent_rows(file: InputFile, columns_if_empty: Sequence[str], context: Context) -> Table | None:
    """None for any other JSON, which is then read as a feed."""
    try:
        rows = parse_rows(file.path.read_bytes())
    except ConfigError:
        return None
    names = list(dict.fromkeys((name for row in rows for name in row) if rows else columns_if_empty))
    context.limits.check_table(Message("subject.delivery"), len(rows), len(names))
    columns = [column_of([row.get(name, "") for row in rows]) for name in names]
    return name_columns("", names, columns, np.arange(1, len(rows) + 1))


def _as_written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_as_written(key)}: {_as_written(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join([_as_written(item) for item in value]) + "]"
    return value.decode() if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)


def _fault(path: JsonPath, message: Message) -> ConfigError:
    return ConfigError([Problem(path, message)])
