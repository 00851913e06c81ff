"""Puts the pieces of a list of JSON records together as a table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing

import numpy as np

from transformations.budget import spend
from transformations.limits import Limits
from transformations.messages.message import Message
from transformations.readers.header import name_columns
from transformations.readers.json_feed.cells import Cells, finished
from transformations.readers.json_feed.cursor import Cursor
from transformations.readers.json_feed.decoding import RecordList, Records
from transformations.readers.json_feed.flattening import NOTHING, Path, Piece, flattened
from transformations.readers.json_feed.sections import in_sections
from transformations.table import arrays
from transformations.table.spool import spooled_marks
from transformations.table.table import Table

THE_FILE = Message("subject.whole_file")


def table_of(batches: Iterable[Records], label: str, limits: Limits, subject: Message = THE_FILE) -> Table:
    columns = Columns(limits, subject)
    for piece in flattened(batches, limits, subject):
        columns.add(0, piece)
    return columns.table(label)


def table_of_list(cursor: Cursor, found: RecordList, label: str, limits: Limits) -> Table:
    columns = Columns(limits, THE_FILE)
    found.begin()
    with closing(in_sections(cursor, lambda until: flattened(found.records(until), limits, THE_FILE))) as pieces:
        for numbers_before, piece in pieces:
            columns.add(numbers_before, piece)
    return columns.table(label)


class Columns:
    def __init__(self, limits: Limits, subject: Message) -> None:
        self.limits, self.subject, self.cells = limits, subject, defaultdict[Path, Cells](Cells)
        self.kinds = defaultdict[Path, set[type]](set)  # in the order in which they were met
        self.numbers = [np.empty(0, np.int64)]
        self.height = self.filled = 0

    def add(self, numbers_before: int, piece: Piece) -> None:
        self.numbers.append(piece.numbers + numbers_before)
        first, self.height = self.height, self.height + len(piece.numbers)
        for path, kinds in piece.kinds.items():
            self.kinds[path] |= kinds
        for path, (rows, column) in piece.cells.items():
            if path not in self.cells:
                spend(sum(map(len, path)))
            self.cells[path].add(first, self.height, rows, column)
            self.filled += int(arrays.filled(column.text).sum())
        self.limits.check_table(self.subject, self.height, len(self.cells), filled=self.filled)

    def table(self, label: str) -> Table:
        numbers, self.numbers = spooled_marks(np.concatenate(self.numbers)), []
        ranks = {path: rank for rank, path in enumerate(self.kinds)}
        paths = sorted(self.cells, key=lambda path: [ranks[path[: n + 1]] for n in range(len(path))])
        columns = dict(zip(paths, finished([self.cells.pop(path) for path in paths], self.height), strict=True))
        parents = {path[:length] for path in paths for length in range(len(path))}
        parents |= {path for path in paths if self.kinds[path] - {NOTHING, list} == {dict}}
        columns = {path: own for path, own in columns.items() if path not in parents or arrays.filled(own.text).any()}
        names = ["/".join(path).encode(errors="replace").decode() for path in columns]
        return name_columns(label, names, list(columns.values()), numbers)
