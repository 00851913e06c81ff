"""Reads a delivery that a program sent as {"data": [{column: value, ...}, ...]}. It is a table already, so a nested
value stays in its cell as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.errors import ConfigError, Invalid, JsonPath, Problem
from transformations.messages.message import Message
from transformations.options.parsing import parse_json, without_repeats
from transformations.readers.encoding import decode
from transformations.readers.header import name_columns
from transformations.readers.json_feed.columns import table_of
from transformations.readers.json_feed.cursor import AS_WRITTEN, Cursor, Number
from transformations.readers.json_feed.decoding import Records, numbered
from transformations.readers.json_feed.sent_start import START
from transformations.table.column import Column
from transformations.table.spool import file_bytes
from transformations.table.table import Table

SURROGATE = re.compile("[\ud800-\udfff]")
STRICT = json.JSONDecoder(object_pairs_hook=without_repeats, **AS_WRITTEN)
NESTING = {dict, list}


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
    if (text := decode(file_bytes(file.path), None)).encoding != "utf-8":
        return None
    try:
        table = table_of(_rows(Cursor(text.view)), "", context.limits, Message("subject.delivery"))
    except (json.JSONDecodeError, Invalid, RecursionError):
        return None
    if len(table):
        return table
    names = list(dict.fromkeys(columns_if_empty))
    return name_columns("", names, [Column.of("", 0)] * len(names), np.empty(0, np.int64))


def _rows(cursor: Cursor) -> Iterator[Records]:
    for position, _ in enumerate(cursor.members() if cursor.next_mark() else ()):
        if position or cursor.next_mark() != "[":
            raise Invalid(Message("json_rows.shape"))
        cursor.enter()
        for records in numbered(cursor, cursor.batches(STRICT)):
            for row in records.values:
                if type(row) is not dict:
                    raise Invalid(Message("json_rows.row"))
                if not NESTING.isdisjoint(map(type, row.values())):
                    row |= {name: _as_written(value) for name, value in row.items() if type(value) in NESTING}
            yield records
    if cursor.next_mark():
        raise Invalid(Message("json_rows.shape"))


def _as_written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_as_written(key)}: {_as_written(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join([_as_written(item) for item in value]) + "]"
    return value.decode() if isinstance(value, Number) else json.dumps(value, ensure_ascii=False)


def _fault(path: JsonPath, message: Message) -> ConfigError:
    return ConfigError([Problem(path, message)])
