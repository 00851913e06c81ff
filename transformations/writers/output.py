"""Writes one output of a plan: its chosen columns, in its file type."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import IO

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.outputs import CsvOutput, XlsxOutput
from transformations.plan import Output
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.parquet import write_arrow
from transformations.table.table import Table
from transformations.writers.csv import csv_bytes, in_batches
from transformations.writers.xlsx import write_xlsx


def write_output(table: Table, output: Output, target: IO[bytes]) -> None:
    params = output.params
    try:
        if params.columns:
            table = table.with_columns(
                {c.name: table.column(c.source or c.name, Message("needed_by.output")) for c in params.columns}
            )
        if isinstance(params, CsvOutput):
            target.writelines(csv_bytes(list(table.columns), in_batches(table), params))
        elif isinstance(params, XlsxOutput):
            write_xlsx(table, params.sheet_name, target)
        elif output.file_type == "jsonl":
            target.writelines(_json_lines(table))
        else:
            write_arrow(table.to_arrow(), target)
    except Refusal as refusal:
        raise Refusal(Message("unwritable", name=output.file_name, refusal=refusal.message)) from None


def _json_lines(table: Table) -> Iterator[bytes]:
    """Every value is a JSON string, so that no reader rounds a number or drops a zero."""
    keys = [f'{", " if n else "{"}{json.dumps(name, ensure_ascii=False)}: "' for n, name in enumerate(table.columns)]

    def lines(batch: Table) -> bytes:
        pairs = zip(keys, batch.columns.values(), strict=True)
        parts = [part for key, column in pairs for part in (key, _escaped(column), '"')]
        return arrays.raw_bytes(arrays.joined(*parts, "}\n"))

    return arrays.ahead(lines, in_batches(table))


def _escaped(column: Column) -> arrays.Text:
    def escape(value: str) -> str:
        return json.dumps(value, ensure_ascii=False)[1:-1]

    return arrays.patched(
        column.text, arrays.found(column.text, r'["\\\x00-\x1f]'), lambda text: arrays.each_distinct(text, escape)
    )
