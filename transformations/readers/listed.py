"""Meets the columns that a format lists with a file's header: names with a date in them, and columns that are gone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from transformations.dates_in_names import DATE_MARK, undated
from transformations.messages.errors import Misfit
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.formats import CsvParams, JsonParams, ListedColumn, Sheet

Listing = TypeVar("Listing", CsvParams, JsonParams, Sheet)
FEWEST_LEFT = 3
TELLING_COLUMNS = 8  # with fewer, a column of another name may be all that tells two suppliers apart


@dataclass(frozen=True)
class Row:
    """One of a file's first rows, as a header."""

    cells: Sequence[str]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {fold(cell): n for n, cell in reversed(list(enumerate(self.cells))) if cell.strip()}

    @cached_property
    def dated(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for name, position in self.positions.items():
            found.setdefault(undated(name), []).append(position)
        return found

    def find(self, spellings: Sequence[str]) -> list[int]:
        """`spellings` are folded."""
        for name in spellings:
            if name in self.positions:
                return [self.positions[name]]
            if DATE_MARK in name and name in self.dated:
                return sorted(self.dated[name])
        return []


def spellings(entry: ListedColumn) -> tuple[str, ...]:
    return (str(entry.value_from or entry.name), *entry.aliases)


def _plain(option: CsvParams | JsonParams | Sheet) -> dict[int, list[str]]:
    return {n: list(map(fold, spellings(entry))) for n, entry in enumerate(option.columns) if entry and entry.name}


def best_row(option: CsvParams | JsonParams | Sheet, rows: Sequence[Row]) -> tuple[Row, dict[int, list[int]]]:
    """The row with the most of the listed columns, and where it has each, by the entry's position."""
    plain = _plain(option)
    row = max(rows, key=lambda row: sum(1 for names in plain.values() if row.find(names)), default=Row([]))
    return row, {n: row.find(names) for n, names in plain.items()}


def needs_header(option: CsvParams | JsonParams | Sheet) -> bool:
    return option.may_lose_columns or any(DATE_MARK in name for names in _plain(option).values() for name in names)


def as_in_file(option: Listing, rows: Sequence[Row], needed: Sequence[str]) -> tuple[Listing, list[str]]:
    """The options with the file's own spellings, and the columns that the file has lost. `needed` cannot be lost."""
    row, found = best_row(option, rows)
    listed = {n: entry for n, entry in enumerate(option.columns) if entry and n in found}
    lost = [n for n, entry in listed.items() if entry.required and not found[n] and not _is_unnamed(entry)]
    keys = set(map(fold, needed))
    if (
        not option.may_lose_columns
        or not _may_lose(lost, found, row)
        or any(fold(str(listed[n].name)) in keys for n in lost)
    ):
        lost = []
    columns = list(option.columns)
    for n, entry in listed.items():
        if len(found[n]) > 1:
            names = [row.cells[position] for position in found[n]]
            raise Misfit(Message("misfit.several_dated", names=names, name=spellings(entry)[0]))
        if found[n] and any(DATE_MARK in name for name in spellings(entry)):
            own = row.cells[found[n][0]].strip()
            name = own if DATE_MARK in str(entry.name) else entry.name
            columns[n] = entry.model_copy(update={"name": name, "value_from": own, "aliases": []})
    kept = [entry for n, entry in enumerate(columns) if n not in lost]
    return option.model_copy(update={"columns": kept}), [str(listed[n].name) for n in lost]


def _is_unnamed(entry: ListedColumn) -> bool:
    """The reader makes up "Column D" and "Price (2)", so they are in no header."""
    name = spellings(entry)[0]
    return (name.startswith("Column ") and name[7:].isupper()) or name.rpartition(" (")[2].removesuffix(")").isdigit()


def _may_lose(lost: Sequence[int], found: dict[int, list[int]], row: Row) -> bool:
    known = {position for positions in found.values() for position in positions}
    if len(known) < FEWEST_LEFT or len(lost) > max(len(found) // 4, 1):
        return False
    places = (max((found[n][0] + 1 for n in found if n < gone and found[n]), default=0) for gone in lost)
    others = set(row.positions.values()) - known
    return len(found) >= TELLING_COLUMNS or others.isdisjoint(places)
