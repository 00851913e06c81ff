"""Finds the header row of a sheet or CSV file, and names its columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transformations.arrays import Index, blank
from transformations.context import Context
from transformations.errors import Misfit
from transformations.names import Names, column_letters, fold, instead, quote
from transformations.options.formats import NUMBER_MARK
from transformations.table import Column, Table, place

HEAD_ROWS = 50
TOTAL = re.compile(
    r"(?:grand |sub)?totals?(?: g[ée]n[ée]ral| ht| ttc)?|(?:gesamt|end)?summe|gesamt(?:ergebnis)?|ergebnis|sum"
)
Spellings = tuple[str, ...]


@dataclass(frozen=True)
class HeadRow:
    """One of the first rows that are not blank."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def extent(self) -> int:
        """The position of the last filled cell."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)


def numbered(name: str) -> re.Pattern[str]:
    """Matches the folded names that Attribute{n} stands for."""
    first, *rest = map(re.escape, fold(name).split(NUMBER_MARK))
    return re.compile(first + "(?P<n>[0-9]+)" + "(?P=n)".join(rest))


def lacking(cells: Sequence[str], wanted: Sequence[Spellings]) -> list[str]:
    names = Names(column_names(cells))

    def present(spellings: Spellings) -> bool:
        if names.find(*spellings):
            return True
        return NUMBER_MARK in spellings[0] and any(map(numbered(spellings[0]).fullmatch, names.folded))

    return [spellings[0] for spellings in wanted if not present(spellings)]


def find_header(head: Sequence[HeadRow], wanted: Sequence[Spellings], *, pass_titles: bool, subject: str) -> int:
    """The header's position in `head`. Raises Misfit when no row holds the wanted columns."""
    usual = below_titles(head) if pass_titles else 0
    if not wanted:
        return usual
    missing: list[list[str]] = []
    for position, row in enumerate(head):
        missing.append(lacking(row.cells, wanted))
        # A title that happens to be the one wanted name is not the header, if the real one has it too.
        if not missing[-1] and (position >= usual or lacking(head[usual].cells, wanted)):
            return position
    if not head:
        raise Misfit(f"{subject} lacks column {quote(wanted[0][0])}; it is empty")
    best = min(range(len(head)), key=lambda position: (len(missing[position]), position != usual))
    name, others = missing[best][0], len(missing[best]) - 1
    taken = {fold(spelling) for spellings in wanted for spelling in spellings}
    cells = [cell.strip() for cell in head[best].cells if cell.strip()]
    spare = [cell for cell in cells if fold(cell) not in taken] or cells
    raise Misfit(
        f"{subject} lacks column {quote(name)}{f' and {others} more' if others else ''}; {instead(name, spare)}"
    )


def below_titles(head: Sequence[HeadRow]) -> int:
    fullest = max((row.filled for row in head), default=0)
    for position, row in enumerate(head):
        if row.filled * 2 >= fullest and (row.filled > 1 or fullest == 1):
            return position
        # A few overlong rows further down do not turn the header into a title.
        below = [other.extent <= row.extent for other in head[position + 1 :]]
        if (
            below
            and below[0]
            and sum(below) * 2 > len(below)
            and (row.filled > 1 or len(below) - sum(below) == 1 < sum(below) // 2)
        ):
            return position
    return 0


def column_names(cells: Sequence[str]) -> list[str]:
    given = [cell.strip() or f"Column {column_letters(position)}" for position, cell in enumerate(cells)]
    taken, repeats, names = set(given), Counter[str](), []
    for name in given:
        repeats[name] += 1
        unique = name
        if repeats[name] > 1:
            while (unique := f"{name} ({repeats[name]})") in taken:
                repeats[name] += 1
            taken.add(unique)
        names.append(unique)
    return names


def name_columns(sheet: str, header: Sequence[str], columns: Sequence[Column], row_numbers: Index) -> Table:
    """A column with neither name nor values is dropped."""
    cells = [*header, *[""] * (len(columns) - len(header))]
    named = zip(column_names(cells), cells, columns, strict=True)
    kept = {name: column for name, cell, column in named if cell.strip() or not blank(column.text).all()}
    return Table.from_sheet(sheet, kept, row_numbers)


def note_titles(sheet: str, titles: Sequence[HeadRow], context: Context) -> None:
    places = (f"{place(sheet, row.number)}: {quote(' '.join(filter(None, row.cells)))}" for row in titles)
    context.report.notice("title_rows", "Rows above the header were passed over.", len(titles), places)


def note_total_row(table: Table, context: Context) -> None:
    if not len(table):
        return
    last = (column.text[-1].as_py() for column in table.columns.values())
    label = next((fold(cell).rstrip(" :") for cell in last if cell.strip()), "")
    if TOTAL.fullmatch(label):
        message = "The last row looks like a total. It was kept like any other row."
        context.notice("total_row", message, table, np.arange(len(table)) == len(table) - 1)
