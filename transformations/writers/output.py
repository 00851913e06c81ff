"""Writes one output of a plan: its chosen columns, in its file type."""

from __future__ import annotations

from functools import partial
from typing import IO

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.outputs import CsvOutput, DataOutput, XlsxOutput
from transformations.plan import Output
from transformations.table.pictures import Pictures
from transformations.table.row_groups import write_columns
from transformations.table.spool_files import write_pieces
from transformations.table.table import Table
from transformations.writers.bundle import write_bundle
from transformations.writers.csv import csv_bytes, in_batches
from transformations.writers.json_lines import json_lines
from transformations.writers.typed import typed_array
from transformations.writers.xlsx import write_xlsx


def write_output(table: Table, output: Output, target: IO[bytes], pictures: Pictures | None = None) -> None:
    if not output.params.with_pictures:
        _write_table(table, output, target)
        return
    names = [table.names.find(name) for name in output.params.sources] if output.params.columns else table.columns
    columns = (table.columns[name].text for name in names if name)
    write = partial(_write_table, table, output)
    write_bundle(f"{output.name}.{output.file_type}", write, columns, pictures or Pictures(), target)


def _write_table(table: Table, output: Output, target: IO[bytes]) -> None:
    params = output.params
    try:
        chosen = {c.name: table.column(c.source or c.name, Message("needed_by.output")) for c in params.columns}
        if isinstance(params, CsvOutput) and params.shop:
            from transformations.writers.shops import laid_out

            table = laid_out(table, chosen, params.shop)
        elif chosen:
            table = table.with_columns(chosen)
        typed = isinstance(params, DataOutput) and params.typed
        if isinstance(params, CsvOutput):
            write_pieces(target, csv_bytes(list(table.columns), in_batches(table), params))
        elif isinstance(params, XlsxOutput):
            write_xlsx(table, params.sheet_name, target)
        elif output.file_type == "jsonl":
            write_pieces(target, json_lines(table, typed=typed))
        elif typed:
            write_columns({name: typed_array(column) for name, column in table.columns.items()}, target)
        else:
            write_columns({name: column.text for name, column in table.columns.items()}, target)
    except Refusal as refusal:
        raise Refusal(Message("unwritable", name=output.file_name, refusal=refusal.message)) from None
