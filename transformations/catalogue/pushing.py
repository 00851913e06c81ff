"""Writes the file that brings a receiver from what it may have to the live articles, or gives it one table."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from io import BytesIO
from typing import IO

import numpy as np

from transformations.catalogue.assortment import Assortment, columns_of
from transformations.catalogue.exporting import MODE, Export, Part, with_added_columns, write_export
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names, distinct
from transformations.plan import Output
from transformations.table.column import Column
from transformations.table.parquet import StoredTable, write_table
from transformations.table.pictures import OpenKept, Pictures
from transformations.table.row_groups import Source
from transformations.table.table import Table
from transformations.versions.catching_up import changed_records
from transformations.writers.output import write_output
from transformations.writers.untyped_decimals import untyped_decimals


@dataclass(frozen=True)
class Keyed:
    """A version, with the key that it was made with."""

    assortment: Assortment
    key: tuple[str, ...]


Stock = Mapping[str, Keyed]  # by the supplier's name, which is all that a receiver knows of it


@dataclass(frozen=True)
class File:
    """Where and how to write."""

    output: Output
    target: IO[bytes]
    open_picture: OpenKept | None = None
    progress: Callable[[float], None] = lambda fraction: None

    def export(self, parts: Sequence[Part], columns: Sequence[str], key: Sequence[str], only_changes: bool) -> int:
        export = Export(parts, columns, key, only_changes, self.open_picture)
        return write_export(export, self.output, self.target, self.progress)

    def write(self, table: Table) -> int:
        for question in untyped_decimals(table, [self.output]):
            refusal = Message("push_untyped", question=question.message)
            raise Refusal(Message("unwritable", name=self.output.file_name, refusal=refusal))
        write_output(table, self.output, self.target, Pictures(open_kept=self.open_picture))
        return len(table)

    def write_stored(self, source: Source) -> int:
        """A list's version, or a job's output."""
        return self.write(StoredTable(source).read())


def write_catalogue_changes(
    live: Stock, earlier: Sequence[Stock], key: Sequence[str], everything: bool, file: File
) -> int:
    """Applied from top to bottom, its rows make any of the earlier stocks the live one. Returns their number."""
    gone: list[Part] = []
    parts: list[Part] = []
    for name in dict.fromkeys(name for stock in (live, *earlier) for name in stock):
        had, now = list(dict.fromkeys(stock[name] for stock in earlier if name in stock)), live.get(name)
        is_new = everything or any(name not in stock for stock in earlier)
        if now and had == [now] and not is_new:
            continue
        if now is None or any(each.key != tuple(key) for each in (now, *had)):
            # Rows under different keys cannot be paired, so the old ones go before the new ones come.
            gone += [Part(_no_articles(name), [each.assortment]) for each in had if each != now]
            had, is_new = [], True
        if now:
            parts.append(Part(now.assortment, [each.assortment for each in had], is_new))
    # A column that has left the catalogue is sent once more, empty.
    versions = [each for stock in (live, *earlier) for each in stock.values()]
    keys = [name for each in versions for name in each.key]
    columns = _written(columns_of([each.assortment for each in versions]), [*key, *keys], file.output)
    return file.export([*gone, *parts], columns, key, True) if gone or parts else 0


def write_list_changes(live: Keyed, earlier: Sequence[Keyed | None], everything: bool, file: File) -> int:
    """None among the earlier versions stands for a receiver that has nothing yet."""
    had = [each.assortment for each in dict.fromkeys(earlier) if each]
    names = _written(columns_of([live.assortment, *had]), live.key, file.output)

    def read(assortment: Assortment) -> Table:
        with assortment.stored() as stored:
            return stored.only(names)

    table, modes = changed_records(read(live.assortment), map(read, had), live.key, everything or None in earlier)
    mode = distinct(MODE, Names(names).folded)
    return replace(file, output=with_added_columns(file.output, [mode])).write(table.with_column(mode, Column(modes)))


def _written(columns: Sequence[str], key: Sequence[str], output: Output) -> list[str]:
    """A change in a column that the output leaves out is none."""
    if not output.params.columns:
        return list(columns)
    wanted = Names([*key, *output.params.sources])
    return [name for name in columns if wanted.find(name)]


def _no_articles(name: str) -> Assortment:
    write_table(Table({}, np.empty(0, np.int64)), file := BytesIO())
    return Assortment(0, name, "", 0, lambda table: nullcontext(BytesIO(file.getvalue())))
