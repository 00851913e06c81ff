"""Each sheet of a workbook, or a CSV file, as it reads with the chosen header. The ordinary readers do the reading."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.answers import GivenAnswer
from transformations.options.file_types import FormatParams
from transformations.options.formats import CsvParams, ExcelParams, Sheet
from transformations.options.parsing import parse
from transformations.plan import InputFormat
from transformations.readers.csv.fixed_width import looks_fixed, proposed_starts
from transformations.readers.csv.layout import Head
from transformations.readers.csv.records import NO_SEPARATOR
from transformations.readers.csv_format import CsvReader
from transformations.readers.excel.layout import head_rows, lay_out
from transformations.readers.excel.sheet_finder import wanted_of
from transformations.readers.excel.workbook import Grid
from transformations.readers.header import HEAD_ROWS, HeadRow, column_names
from transformations.readers.listed import Row, as_in_file
from transformations.readers.match import OpenFile
from transformations.suggest.formats.choices import Choices, SheetChoice
from transformations.suggest.formats.evidence import Values, profile
from transformations.suggest.formats.header import propose_header, runs_down, stacked_header
from transformations.suggest.formats.pairs import columns_of
from transformations.table import arrays
from transformations.table.table import Table


@dataclass(eq=False)
class SheetView:
    choice: SheetChoice
    head: list[HeadRow]
    header: list[str]
    table: Table
    is_hidden: bool = False
    has_names: bool = False  # its header is no row of the file
    reason: str = ""  # why it is used as it is

    @cached_property
    def columns(self) -> dict[str, Values]:
        return profile(self.table)

    @property
    def own_names(self) -> list[str]:
        """Those in the file, without what an answer adds, such as the headings."""
        width = max(len(self.header), *(row.extent for row in self.head))
        names = set(column_names([*self.header, *[""] * (width - len(self.header))]))
        return [name for name in self.columns if name != "Heading" or name in names]

    @property
    def unpaired(self) -> dict[str, Values]:
        paired = columns_of(self.choice.pairs or [], self.columns)
        return {name: values for name, values in self.columns.items() if name not in paired}

    @property
    def names_by_position(self) -> list[str | None]:
        """None for a column with neither name nor values."""
        width = max((row.extent for row in self.head), default=0)
        names = column_names([*self.header, *[""] * (width - len(self.header))])
        names += [name for name in self.table.columns if name not in set(names)]
        return [name if name in self.table.columns else None for name in names]


def as_format(file: OpenFile, params: dict[str, Any]) -> InputFormat:
    return parse(InputFormat, {"name": "preview", "file_type": file.type, "params": params})


def layout_options(choice: SheetChoice) -> dict[str, Any]:
    stacked = {"header_rows": choice.header_rows} if (choice.header_rows or 1) > 1 else {}
    return {"skip_rows": (choice.header_row or 1) - 1, **stacked, **({"transpose": True} if choice.transpose else {})}


def read_as_chosen(file: OpenFile, params: FormatParams, choices: Choices) -> Table:
    context = Context(file.limits, answers=[a for a in choices.answers if a.option != "similar_sheets"])
    try:
        return file.read_fitting(params, context)
    except Refusal as refusal:
        refusal.complete(context.report)
        raise


def _names(first_row: list[str], choice: SheetChoice, choices: Choices) -> list[str]:
    is_data = GivenAnswer(option="has_header", value=False, part=choice.name) in choices.answers
    return [""] * len(first_row) if is_data else first_row


def _head(grid: Grid) -> list[HeadRow]:
    filled = ~arrays.blank_rows((column.text for column in grid.columns), grid.height)
    return head_rows(grid, np.flatnonzero(filled)[:HEAD_ROWS].tolist(), 1)


def workbook_views(file: OpenFile, choices: Choices) -> tuple[list[SheetView], list[Message]]:
    """The sheets that hold something, and why others cannot be read. One bad sheet need not stop the rest."""
    given, heads, unreadable = {choice.name: choice for choice in choices.sheets}, {}, []
    for name in file.workbook.names:
        try:
            heads[name] = _head(file.workbook.grid(name))
        except Refusal as refusal:
            unreadable.append(refusal.message)
    views = [
        _sheet_view(file, choices, given.get(name) or SheetChoice(name=name), head)
        for name, head in heads.items()
        if head
    ]
    return views, unreadable


def _sheet_view(file: OpenFile, choices: Choices, choice: SheetChoice, head: list[HeadRow]) -> SheetView:
    grid = file.workbook.grid(choice.name)
    transpose = runs_down(head) if choice.transpose is None else choice.transpose
    if transpose:
        row, height = next((row.number for row in head if row.filled > 1), 1), 1
    elif choice.header_row is None:
        position, height = stacked_header(head, propose_header(head), grid.merges)
        row = head[position].number
    else:
        row, height = choice.header_row, 1
    choice = choice.but(header_row=row, header_rows=choice.header_rows or height, transpose=transpose)
    option = Sheet.model_construct(name=choice.name, columns=[None], **layout_options(choice))
    layout = lay_out(grid, option, [], Context(file.limits))
    table = read_as_chosen(file, ExcelParams.model_construct(sheets=[option]), choices)
    shown = _head(layout.grid) if transpose else head
    header = _names(layout.header, choice, choices)
    return SheetView(choice, shown, header, table, is_hidden=choice.name not in file.workbook.visible)


def dialect_options(choices: Choices) -> dict[str, Any]:
    given = choices.model_dump(include={"separator", "encoding", "column_starts", "records"}, exclude_none=True)
    return {option: value for option, value in given.items() if value or not choices.separator}


def csv_head(file: OpenFile, choices: Choices, skip_rows: int | None) -> Head:
    params = CsvParams.model_construct(**dialect_options(choices), skip_rows=skip_rows)
    return CsvReader(file.csv, file.limits).head(Context(answers=choices.answers).answered(params))


def csv_view(file: OpenFile, choices: Choices) -> tuple[SheetView, Choices]:
    """Also settles the separator. The encoding stays open, since a proposed one would pass for a person's word."""
    answered = (answer.value for answer in choices.answers if answer.option == "encoding")
    choices = choices.but(encoding=choices.encoding or next(answered, None))
    text = file.csv.head(choices.encoding, None)
    # A single start asks for a proposal.
    if choices.column_starts == [1] or (choices.column_starts is None and not choices.separator and looks_fixed(text)):
        choices = choices.but(column_starts=proposed_starts(text.data))
    whole = csv_head(file, choices, None)
    choice = (choices.sheets or [SheetChoice(name="")])[0]
    below = csv_head(file, choices, choice.header_row - 1) if choice.header_row else whole
    separator = below.best_layout(choices.separator, []).dialect.separator
    head = [HeadRow(record.line, record.fields) for record in whole.records(separator)]
    row = choice.header_row or head[propose_header(head)].number
    choices = choices.but(separator=None if separator == NO_SEPARATOR or choices.column_starts else separator)
    params = CsvParams.model_construct(**dialect_options(choices), skip_rows=row - 1)
    header = csv_head(file, choices, row - 1).best_layout(choices.separator, []).header
    choice = choice.but(name="", use="main", header_row=row, header_rows=1, transpose=False)
    return SheetView(
        choice, head, _names(header.fields, choice, choices), read_as_chosen(file, params, choices)
    ), choices


def header_is_found(file: OpenFile, choices: Choices, choice: SheetChoice, columns: list[Any]) -> bool:
    """Whether the reader finds this header by its names. Then a longer or shorter title does no harm next time."""
    option = parse(Sheet, {"name": choice.name or "-", "columns": columns, "header_rows": choice.header_rows or 1})
    if file.type == "json":
        return True
    try:
        if file.type == "csv":
            head = csv_head(file, choices, None)
            rows = [Row(record.fields) for record in head.records(choices.separator or head.detect())]
            wanted = wanted_of(as_in_file(option, rows, [])[0])
            return head.best_layout(choices.separator, wanted).header.line == choice.header_row
        params = ExcelParams.model_construct(sheets=[option])
        layout = file.excel.finder.sheet(choice.name, option, params, Context(file.limits)).layout
    except Misfit:
        return False
    return bool(layout and not choice.transpose and layout.first_row - option.header_rows + 1 == choice.header_row)
