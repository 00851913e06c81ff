"""Databases write a backslash before a quote or separator within a value, where CSV proper doubles or quotes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.cell_kinds import in_a_line
from transformations.readers.csv.layout import Layout
from transformations.readers.csv.records import read_records
from transformations.table.table import Table

JUDGED_LINES = 100


def ask_if_escaped(data: bytes, layout: Layout, unread: Sequence[Table], context: Context) -> None:
    """Asks if backslashes would make whole rows of lines that were rejected."""
    dialect, width = replace(layout.dialect, escape="\\"), len(layout.header.fields)
    if layout.dialect.escape or not any(
        f"\\{mark}".encode() in data for mark in (dialect.quote, dialect.separator, "\n")
    ):
        return
    numbers = np.concatenate([each.origins[0].row_numbers[each.origins[0].index] for each in unread])
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n" if b"\n" in data else "\r"))
    for line in np.sort(numbers[(numbers > 1) & (numbers <= len(ends) + 1)])[:JUDGED_LINES].tolist():
        start = int(ends[line - 2]) + 1
        record = next(read_records(data, dialect, start, line, width), None)
        if record and not record.broken and len(record.fields) == width and b"\\" in data[start : record.end]:
            answers = [
                Answer("\\", Message("backslashes.yes"), [in_a_line(record.fields)]),
                Answer(dialect.quote, Message("backslashes.no"), [data[start : record.end].decode().strip()]),
            ]
            context.report.ask(Question(Message("backslashes", line=line), "escapechar", answers, len(numbers)))
            return
