"""Finds the header row of a sheet or CSV file, and names its columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from transformations.context import Context
from transformations.messages.errors import Misfit
from transformations.messages.hints import instead
from transformations.messages.message import Message
from transformations.names import Names, column_letters, fold
from transformations.options.formats import NUMBER_MARK
from transformations.readers.cell_kinds import column_kinds, is_column_name, is_figure, stands_over_values
from transformations.table.arrays import Index, blank
from transformations.table.column import Column
from transformations.table.table import Table, place

HEAD_ROWS = 50
FIGURE = re.compile(r"-?[0-9][0-9.,:/ -]*")  # a number or a date
Spellings = tuple[str, ...]


@dataclass(frozen=True)
class HeadRow:
    """One of the first rows that are not blank."""

    number: int
    cells: list[str]

    @cached_property
    def filled(self) -> int:
        return len(self.values)

    @cached_property
    def extent(self) -> int:
        """The position of the last filled cell."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))

    @cached_property
    def labels(self) -> int:
        """How many of its cells could name a column."""
        cells = {value for value in self.values if not is_figure(value)}
        leading = sum(cell.endswith(":") for cell in cells)
        # "Supplier:" and the name beside it are no header, unless every name has a colon.
        return len(cells) if leading == self.filled else max(len(cells) - 2 * leading, 0)

    @cached_property
    def starts_like_data(self) -> bool:
        return any(map(FIGURE.fullmatch, self.values[:1]))

    @cached_property
    def holds_figures(self) -> bool:
        return any(map(FIGURE.fullmatch, self.values))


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


def find_header(
    head: Sequence[HeadRow],
    wanted: Sequence[Spellings],
    *,
    pass_titles: bool,
    subject: Message,
    pass_remarks: bool = True,
) -> int:
    """The header's position in `head`. Raises Misfit when no row holds the wanted columns."""
    usual = _below_titles(head) if pass_titles else 0
    if not wanted:
        return _below_remarks(head, usual) if pass_titles and pass_remarks else usual
    missing: list[list[str]] = []
    for position, row in enumerate(head):
        missing.append(lacking(row.cells, wanted))
        # A title that happens to be the one wanted name is not the header, if the real one has it too.
        if not missing[-1] and (position >= usual or lacking(head[usual].cells, wanted)):
            return position
    if not head:
        raise Misfit(Message("header_lacks.empty", subject=subject, name=wanted[0][0]))
    best = min(range(len(head)), key=lambda position: (len(missing[position]), position != usual))
    name, others = missing[best][0], len(missing[best]) - 1
    taken = {fold(spelling) for spellings in wanted for spelling in spellings}
    cells = head[best].values
    spare = [cell for cell in cells if fold(cell) not in taken] or cells
    key = "header_lacks.several" if others else "header_lacks"
    raise Misfit(Message(key, subject=subject, name=name, more=others, instead=instead(name, spare)))


def _below_remarks(head: Sequence[HeadRow], best: int) -> int:
    """A block of "Supplier: …" lines can be as wide as half of the table."""
    most = head[best].labels if head else 0  # of a row since the best
    for position in range(best + 1, len(head) - 1):
        row, below = head[position], head[position + 1 :]
        if row.filled <= most:
            continue
        gain, most = row.labels - most, max(most, row.labels)
        if gain <= 0 or row.labels < 0.8 * row.filled:
            continue
        over_values = stands_over_values(row.cells, column_kinds([other.cells for other in below]))
        names = sum(map(is_column_name, row.values))
        # Below a real header, an article may be the first to fill every cell with words.
        if not names and (not over_values or sum(map(is_column_name, head[best].values)) > 1):
            continue
        follows_gap = row.number > head[position - 1].number + 1 and position - best <= len(below) + 3
        if follows_gap or (gain > 0.2 * row.labels and position - best < 15 and over_values):
            best = position
    return best


def _below_titles(head: Sequence[HeadRow]) -> int:
    """The position of the first row that is no title line."""
    fullest = max((row.filled for row in head), default=0)
    full = [n for n, row in enumerate(head) if row.filled * 2 >= fullest and row.filled >= min(fullest, 2)]
    if not full:
        return 0
    first = full[0]
    for position, row in enumerate(head[:first]):
        if _only_outgrown(row, head[position + 1 : first], head[first:]):
            return position
    if first and _heads_data(head[first - 1], head[first]):
        return first - 1
    names = next(n for n in full if head[n].filled == fullest)
    return names if all(_is_remark(row, head[names]) for row in head[first:names] if row.filled > 1) else first


def _heads_data(row: HeadRow, below: HeadRow) -> bool:
    """A header with unnamed columns is as sparse as a title, but values follow it at once."""
    return below.number == row.number + 1 and below.starts_like_data and not row.holds_figures


def _only_outgrown(row: HeadRow, between: Sequence[HeadRow], rest: Sequence[HeadRow]) -> bool:
    """A few overlong rows, the first of which starts `rest`, do not turn the header into a title."""
    if any(other.extent > row.extent for other in between):
        return False
    longer = [other.extent > row.extent for other in rest]
    fitting = len(between) + longer.count(False)
    if row.filled == 1:
        return bool(between) and sum(longer) == 1 and fitting > 3
    if rest[0].holds_figures:
        return fitting >= sum(longer)
    # Two long rows in a row are how a table starts below a block of remarks.
    starts_table = longer[:2] == [True, True] and longer.count(False) <= 3 * sum(longer)
    return bool(between) and fitting > sum(longer) and not starts_table


def _is_remark(row: HeadRow, names: HeadRow) -> bool:
    """Above a narrow table, a line such as `Valid from: | 2024-01-01` has half as many cells as the header."""
    labelled = row.values[0].startswith("#") or (row.values[0].endswith(":") and not row.values[-1].endswith(":"))
    dated = row.filled == 2 and row.holds_figures and row.values[0][0].isalpha()
    return (labelled or dated) and row.extent < names.extent and not names.holds_figures


def stack_start(head: Sequence[HeadRow], height: int) -> int:
    """Where a header of several rows starts. Its upper row is sparse, so only a lone cell can be a title."""
    first = next((n for n, row in enumerate(head) if row.filled > 1), 0)
    if not first or head[first - 1].number + 1 != head[first].number:
        return first
    left = min(next(n for n, cell in enumerate(row.cells) if cell.strip()) for row in head if row.filled)
    lowest = next((row for row in head if row.number == head[first].number + height - 1), None)
    reaches_data = lowest is not None and bool(FIGURE.fullmatch(lowest.cells[left].strip()))
    return first - 1 if reaches_data or head[first - 1].extent > left + 1 else first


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
    used = {name: column for name, cell, column in named if cell.strip() or not blank(column.text).all()}
    return Table.from_sheet(sheet, used, row_numbers)


def note_titles(sheet: str, titles: Sequence[HeadRow], context: Context) -> None:
    lines = ((place(sheet, row.number), " ".join(filter(None, row.cells))) for row in titles)
    places = (Message("place.with_value", place=at, value=line) for at, line in lines)
    context.report.tell(Message("title_rows"), len(titles), places)
