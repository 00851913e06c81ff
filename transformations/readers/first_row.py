"""Where a table really starts: its first row may be data, and rows above its header may be articles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import column_letters
from transformations.options.reading import RowReading
from transformations.readers.cell_kinds import (
    VALUE_KINDS,
    Kind,
    column_kinds,
    in_a_line,
    is_column_name,
    kind_of,
    stands_over_values,
)
from transformations.readers.header import HEAD_ROWS, HeadRow, Spellings, column_names, find_header
from transformations.table.table import Table, place

UNNAMED = re.compile(r"(?i)column [a-z]{1,3}")
PERIOD = re.compile(r"(?:19[89]|20[0-4])[0-9]")
TIER = re.compile(r"[1-9][0-9]{0,4}|[0-9]{1,3}[.,][0-9]?[1-9]")
PRICE = re.compile("[0-9][.,][0-9]{2}")
Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Start:
    """Positions among the first rows. Those before both are titles."""

    header: int | None
    first_row: int | None = None  # of the data, if that does not start below the header

    @property
    def titles(self) -> int:
        return self.header or 0 if self.first_row is None else self.first_row


def _names_columns(wanted: Sequence[Spellings]) -> bool:
    return not all(any(map(UNNAMED.fullmatch, spellings)) for spellings in wanted)


def expects_no_header(reading: RowReading, wanted: Sequence[Spellings]) -> bool:
    return reading.has_header is False and not _names_columns(wanted)


def check_headless(head: Sequence[HeadRow], wanted: Sequence[Spellings], subject: Message) -> None:
    """Raises Misfit if a format for files without a header does not fit these rows."""
    if _is_plainly_header(head[0].cells, [row.cells for row in head[1:]]):
        raise Misfit(Message("header_lacks.unnamed", subject=subject, names=head[0].values))
    letters = HeadRow(0, column_names([""] * max(len(row.cells) for row in head)))
    find_header([letters], wanted, pass_titles=False, subject=subject)


def trust_header(label: str, context: Context) -> None:
    """A format that names columns, or says where or how the header stands, leaves no doubt that there is one."""
    context.readings[label] = context.reading(label).model_copy(update={"has_header": True})


def settle_start(
    head: Sequence[HeadRow], header: int, wanted: Sequence[Spellings], label: str, context: Context
) -> Start:
    """`header` is the position at which the header was found."""
    reading = context.reading(label)
    cells, below = head[header].cells, [row.cells for row in head[header + 1 :]]
    if _names_columns(wanted):
        trust_header(label, context)
    elif reading.has_header is False:
        kinds = column_kinds([cells, *below])
        return Start(None, next((n for n in range(header) if _suits(head[n], kinds, sparse=True)), header))

    kinds = column_kinds(below)
    articles = [n for n in range(header) if _suits(head[n], kinds, sparse=False)]
    if not articles or reading.second_table in ("skip", "keep"):
        return Start(header)
    if reading.has_header is None and not _names_columns(wanted) and looks_like_data(cells, below):
        return Start(header)  # whether there is a header at all is asked first
    first = articles[0]
    if reading.second_table == "append":
        has_own = (
            first > 0 and head[first - 1].filled >= max(head[first].filled, 2) and not head[first - 1].holds_figures
        )
        return Start(first - 1) if has_own else Start(header, first)
    lines = [in_a_line(head[n].cells) for n in (*articles[:2], header + 1)]
    at = place(label, head[first].number)
    answers = [
        Answer("append", Message("answer.take_rows_above"), lines),
        Answer("skip", Message("answer.skip_rows"), lines[-1:]),
    ]
    message = Message("rows_above_header", value=lines[0], place=at)
    context.report.ask(Question(message, "second_table", answers, len(articles), [at]))
    raise Refusal(message)


def settle_first_row(table: Table, label: str, context: Context) -> Table:
    """Asks if the columns' names look like data. Until that is answered, no row has names to go by."""
    if context.reading(label).has_header is not None:
        return table
    names = header_cells(table)
    below = list(zip(*(column.text.slice(0, HEAD_ROWS).to_pylist() for column in table.columns.values()), strict=True))
    if not looks_like_data(names, below):
        return table
    line, further = in_a_line(names), [in_a_line(row) for row in below[:1]]
    letters = in_a_line(f"Column {column_letters(position)}" for position in range(len(names)))
    answers = [
        Answer(False, Message("answer.no_header"), [letters, line, *further]),
        Answer(True, Message("answer.has_header"), [line, *further]),
    ]
    message = Message("first_row.in_sheet", sheet=label, value=line) if label else Message("first_row", value=line)
    question = Question(message, "has_header", answers, part=label)
    context.report.ask(question)
    return context.set_aside(table, np.ones(len(table), bool), question)


def header_cells(table: Table) -> list[str]:
    """The header as the file has it, without the names that were made up for blank and repeated cells."""
    repeats = {name: re.sub(r" \([0-9]+\)$", "", name) for name in table.columns}
    return ["" if UNNAMED.fullmatch(name) else bare if bare in repeats else name for name, bare in repeats.items()]


def looks_like_data(cells: Sequence[str], below: Rows) -> bool:
    """Whether a row is more like the rows below it than like their names."""
    # Behind an article number, a word such as Pack is a value.
    names = (
        0
        if cells and kind_of(cells[0]) is Kind.FIGURE and any(map(PRICE.search, cells))
        else sum(map(is_column_name, cells))
    )
    if not cells or is_column_name(cells[0]):
        return False
    if names > 1:
        return False
    if not below:
        return not names and any(
            kind_of(cell) is Kind.FIGURE for n, cell in enumerate(cells) if n not in _series(cells, [])
        )
    kinds, series = column_kinds(below, len(cells)), _series(cells, below)
    if stands_over_values(cells[:1], kinds) and not any(map(PRICE.search, cells)):
        return False
    alike = sum(
        _is_like(cell, kind, [row[position] for row in below if position < len(row)])
        for position, (cell, kind) in enumerate(zip(cells, kinds, strict=False))
        if position not in series
    )
    return alike > 0 and alike >= stands_over_values(cells, kinds) + 2 * names


def _is_like(cell: str, kind: Kind, column: Sequence[str]) -> bool:
    own = kind_of(cell)
    if own is Kind.CODE:
        return kind in (Kind.CODE, Kind.FIGURE) and _outline(cell) in map(_outline, column)
    return own in VALUE_KINDS and (own is kind or kind is Kind.CODE)


def _outline(code: str) -> str:
    """Codes of one list are built alike; a name such as Price1 is not."""
    return re.sub("[0-9]+", "9", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", code.strip())))


def _series(cells: Sequence[str], below: Rows) -> set[int]:
    """The positions of years, and of sizes or tiers that rise from left to right."""

    def rises(row: Sequence[str]) -> bool:
        values = [row[n].strip() for n in tiers if n < len(row)]
        return all(map(TIER.fullmatch, values)) and all(
            a < b for a, b in pairwise(float(value.replace(",", ".")) for value in values)
        )

    years = {n for n, cell in enumerate(cells) if PERIOD.fullmatch(cell.strip())}
    if len(years) == 1:
        years = {n for n in years if n and cells[n].strip() > "2015"}
    tiers = [n for n, cell in enumerate(cells) if n and TIER.fullmatch(cell.strip())]
    is_whole = all(cells[n].strip().isdigit() for n in tiers)
    is_pair = len(tiers) == 2 and is_whole and 2 * sum(map(rises, below)) <= len(below)
    is_long = len(tiers) > 2 and not all(PRICE.search(cells[n]) for n in tiers)
    return years | set(tiers if (is_pair or is_long) and rises(cells) else ())


def _is_plainly_header(cells: Sequence[str], below: Rows) -> bool:
    if looks_like_data(cells, below):
        return False
    kinds = column_kinds(below)
    evidence = sum(map(is_column_name, cells)) + stands_over_values(cells, kinds)
    series = _series(cells, below)
    has_values = any(kind_of(cell) in VALUE_KINDS for n, cell in enumerate(cells) if n not in series)
    return evidence > has_values


def _suits(row: HeadRow, kinds: Sequence[Kind], *, sparse: bool) -> bool:
    """Whether a row that was taken for a title could be an article of a table with such columns."""
    pairs = [(kind_of(cell), kind) for cell, kind in zip(row.cells, kinds, strict=False) if cell.strip()]
    if not pairs or row.extent > len(kinds) or any(value.endswith(":") for value in row.values):
        return False
    fitting = [own is kind or {own, kind} == {Kind.FIGURE, Kind.CODE} for own, kind in pairs if kind in VALUE_KINDS]
    starts_with_code = kinds[0] in (Kind.FIGURE, Kind.CODE) and kind_of(row.cells[0]) in (Kind.FIGURE, Kind.CODE)
    if starts_with_code and not PERIOD.fullmatch(row.values[0]):
        return sparse or (row.filled > 1 and 2 * row.filled >= len(kinds))
    return bool(fitting) and all(fitting) and row.filled > (1 if sparse else 2)
