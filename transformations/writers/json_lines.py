"""Writes one JSON object for each row."""

from __future__ import annotations

import json
from collections.abc import Iterator

import pyarrow.compute as pc

from transformations.table import arrays, threads
from transformations.table.arrays import Text
from transformations.table.table import Table
from transformations.writers.csv import in_batches
from transformations.writers.typed import type_of


def json_lines(table: Table, *, typed: bool) -> Iterator[bytes]:
    """A number keeps every digit that it has."""
    keys = [f"{', ' if n else '{'}{json.dumps(name, ensure_ascii=False)}: " for n, name in enumerate(table.columns)]
    types = [type_of(column) if typed else "text" for column in table.columns.values()]

    def lines(batch: Table) -> bytes:
        parts: list[Text | str] = []
        for key, kind, column in zip(keys, types, batch.columns.values(), strict=True):
            if kind == "text":
                parts += [key + '"', _escaped(column.text), '"']
            else:
                value = arrays.joined('"', column.text, '"') if kind == "date" else column.text
                parts += [key, pc.if_else(pc.equal(column.text, ""), "null", value)]
        return arrays.raw_bytes(arrays.joined(*parts, "}\n"))

    return threads.ahead(lines, in_batches(table, with_empty=True))


def _escaped(text: Text) -> Text:
    def escape(value: str) -> str:
        return json.dumps(value, ensure_ascii=False)[1:-1]

    return arrays.patched(text, arrays.found(text, r'["\\\x00-\x1f]'), lambda own: arrays.each_distinct(own, escape))
