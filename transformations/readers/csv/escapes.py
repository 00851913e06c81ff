"""Databases write a backslash before a quote or separator within a value, where CSV proper doubles or quotes it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.cell_kinds import in_a_line
from transformations.readers.csv.layout import Layout
from transformations.readers.csv.records import read_records
from transformations.readers.encoding import PIECE_BYTES, Bytes, pieces
from transformations.table.table import Table

JUDGED_LINES = 100


def ask_if_escaped(data: Bytes, layout: Layout, unread: Sequence[Table], context: Context) -> None:
    """Asks if backslashes would make whole rows of lines that were rejected."""
    dialect, width = replace(layout.dialect, escape="\\"), len(layout.header.fields)
    marks = b"|".join(re.escape(mark.encode()) for mark in (dialect.quote, dialect.separator, "\n"))
    if layout.dialect.escape or not re.search(rb"\\(?:%b)" % marks, data):
        return
    numbers = np.concatenate([each.origins[0].row_numbers[each.origins[0].index] for each in unread])
    line_end = ord("\n" if re.search(b"\n", data) else "\r")
    placed = zip(pieces(data), count(0, PIECE_BYTES), strict=False)
    ends = np.concatenate([np.flatnonzero(np.frombuffer(piece, np.uint8) == line_end) + at for piece, at in placed])
    for line in np.sort(numbers[(numbers > 1) & (numbers <= len(ends) + 1)])[:JUDGED_LINES].tolist():
        start = int(ends[line - 2]) + 1
        record = next(read_records(data, dialect, start, line, width), None)
        text = str(data[start : record.end], "utf-8") if record else ""
        if record and not record.broken and len(record.fields) == width and "\\" in text:
            answers = [
                Answer("\\", Message("backslashes.yes"), [in_a_line(record.fields)]),
                Answer(dialect.quote, Message("backslashes.no"), [text.strip()]),
            ]
            context.report.ask(Question(Message("backslashes", line=line), "escapechar", answers, len(numbers)))
            return
