"""Where a table really starts: its first row may be data, and rows above its header may be articles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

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
    kind_of,
)
from transformations.readers.data_or_names import PERIOD, is_plainly_header, looks_like_data
from transformations.readers.header import HEAD_ROWS, HeadRow, Spellings, column_names, find_header
from transformations.table.table import Table, place

UNNAMED = re.compile(r"(?i)column [a-z]{1,3}")


@dataclass(frozen=True)
class Start:
    """Positions among the first rows. Those before both are titles."""

    header: int | None
    first_row: int | None = None  # of the data, if that does not start below the header

    @property
    def titles(self) -> int:
        return self.header or 0 if self.first_row is None else self.first_row


def names_columns(wanted: Sequence[Spellings]) -> bool:
    return not all(any(map(UNNAMED.fullmatch, spellings)) for spellings in wanted)


def expects_no_header(reading: RowReading, wanted: Sequence[Spellings]) -> bool:
    return reading.has_header is False and not names_columns(wanted)


def check_headless(head: Sequence[HeadRow], wanted: Sequence[Spellings], subject: Message) -> None:
    """Raises Misfit if a format for files without a header does not fit these rows."""
    if is_plainly_header(head[0].cells, [row.cells for row in head[1:]]):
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
    if names_columns(wanted):
        trust_header(label, context)
    elif reading.has_header is False:
        kinds = column_kinds([cells, *below])
        return Start(None, next((n for n in range(header) if _suits(head[n], kinds, sparse=True)), header))

    kinds = column_kinds(below) if header else []
    articles = [n for n in range(header) if _suits(head[n], kinds, sparse=False)]
    if not articles or reading.second_table in ("skip", "keep"):
        return Start(header)
    if reading.has_header is None and not names_columns(wanted) and looks_like_data(cells, below):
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
