"""One version of a supplier's articles, and the files that hold it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from transformations.catalogue.guards import TRIP_COLUMNS
from transformations.catalogue.incomplete import INCOMPLETE_COLUMNS
from transformations.table import arrays, threads
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.parquet import StoredTable, write_table
from transformations.table.row_groups import Source
from transformations.table.supplied import KEY
from transformations.table.table import Table
from transformations.versions.merge import Changes, write_version

WAITING_COLUMNS = (*TRIP_COLUMNS, "job", "sheet", "row")
HISTORY_COLUMNS = ("key", "column", "value", "since", "job")
FILES = ("supplied", "accepted", "waiting", "history", "incomplete")  # beside those of a list's version


def empty(*names: str) -> Table:
    return Table({name: Column(arrays.texts([])) for name in names}, np.empty(0, np.int64))


def keys(supplied: Table) -> Text:
    return supplied.columns[KEY].text


def read_incomplete(open_file: Callable[[str], AbstractContextManager[Source]]) -> Table:
    """A version from before completeness was counted has no such file."""
    try:
        with open_file("incomplete") as file:
            return StoredTable(file).read()
    except FileNotFoundError:
        return empty(*INCOMPLETE_COLUMNS)


@dataclass(frozen=True)
class ArticleVersion:
    live: Table = field(default_factory=empty)
    # The latest values of every article, also of one that a step filters, as supplied.
    supplied: Table = field(default_factory=lambda: empty(KEY))
    # Where a guard holds those back: the values behind the live article, on which other updates still act.
    accepted: Table = field(default_factory=lambda: empty(KEY))
    waiting: Table = field(default_factory=lambda: empty(*WAITING_COLUMNS))
    history: Table = field(default_factory=lambda: empty(*HISTORY_COLUMNS))  # of the values that have limits
    incomplete: Table = field(default_factory=lambda: empty(*INCOMPLETE_COLUMNS))

    @classmethod
    def load(cls, open_file: Callable[[str], AbstractContextManager[IO[bytes]]]) -> ArticleVersion:
        """`open_file` takes a file's name without its extension."""
        with ExitStack() as stack:
            files = [stack.enter_context(open_file(name)) for name in ("version", *FILES) if name != "incomplete"]
            tables = threads.in_threads(lambda file: StoredTable(file).read(), files)
        tables.append(read_incomplete(open_file))
        return cls(*tables)

    def changes_since(self, previous: ArticleVersion, key: list[str]) -> Changes:
        return write_version(self.live, previous.live, key, "replace", "custom", None)

    def save(self, previous: ArticleVersion, key: list[str], folder: Path) -> Changes:
        """Its version, search and changes files are those of a list, and are read in the same way."""

        def write(name: str) -> None:
            table: Table = getattr(self, name)
            write_table(Table(table.columns, np.arange(len(table))), folder / f"{name}.parquet", with_writers=True)

        meanwhile = [partial(write, name) for name in FILES]
        return write_version(self.live, previous.live, key, "replace", "custom", folder, meanwhile=meanwhile)
