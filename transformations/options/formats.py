"""Options of Excel and CSV input formats, and those that all formats share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Literal, Protocol, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.names import Names
from transformations.options.parsing import Options, no_repeats
from transformations.options.reading import ArchiveReading, CellReading, RowReading, TextReading, ValueReading
from transformations.options.scalars import Count, CsvMark, Encoding, Name

NUMBER_MARK = "{n}"


class ListedColumn(Options):
    """One column to take, or a pair of columns whose names and values become columns."""

    name: Name | None = Field(None, description="The column's name: in the file, or in the result if you rename it.")
    value_from: Name | None = Field(
        None, description="The file's column that holds the values, to rename or pivot. {date} stands for any date."
    )
    name_from: Name | None = Field(
        None, description="For a pivot, the column that holds the names. {n} stands for any number."
    )
    aliases: list[Name] = Field([], description="Other spellings that the file may use.")
    required: bool = Field(True, description="When off, the file may lack this column, which is then empty.")
    take: Literal["value", "link", "currency"] = Field(
        "value", description="What to take from the cells: their value, their link's address, or their currency."
    )

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        check_pivot(self.name, self.name_from, self.value_from)
        if self.name is None and self.name_from is None:
            raise Invalid(Message("format_option.column_name"), "name")
        if self.name_from is not None and self.aliases:
            raise Invalid(Message("format_option.pivot_aliases"), "aliases")
        if self.name_from and self.value_from and (NUMBER_MARK in self.name_from) != (NUMBER_MARK in self.value_from):
            raise Invalid(Message("format_option.number_mark"), "value_from")
        return self


def check_pivot(name: object, name_from: object, value_from: object) -> None:
    if name is not None and name_from is not None:
        raise Invalid(Message("format_option.pivot_name"), "name_from")
    if name_from is not None and value_from is None:
        raise Invalid(Message("format_option.pivot_value"), "value_from")


class Join(Options):
    """How rows are matched with those loaded so far."""

    on: list[Name] = Field([], description="The key columns, named alike on both sides.")
    how: Literal["left", "right", "inner", "outer"] = Field(
        "left",
        description="Which rows without a partner stay: the earlier ones (left), these (right), none or all (outer).",
    )
    left_on: list[Name] = Field([], description="The key columns loaded so far, if the names differ.")
    right_on: list[Name] = Field([], description="The key columns on this side, if the names differ.")
    loose_keys: bool | None = Field(
        None, description="Whether keys match that differ only in leading zeros or letter case. Unset, SDM asks."
    )
    must_match: bool = Field(True, description="When off, a file is taken even if no row finds a partner.")

    @model_validator(mode="after")
    def _has_keys(self) -> Self:
        check_join_keys(self.on, self.left_on, self.right_on)
        return self

    @property
    def left_keys(self) -> list[str]:
        return self.on or self.left_on

    @property
    def right_keys(self) -> list[str]:
        return self.on or self.right_on


def check_join_keys(on: list[str], left_on: list[str], right_on: list[str]) -> None:
    if on and (left_on or right_on):
        raise Invalid(Message("format_option.join_twice"), "on")
    if not (on or left_on or right_on):
        raise Invalid(Message("format_option.join_key"), "on")
    if len(left_on) != len(right_on):
        raise Invalid(Message("format_option.join_sides"), "right_on")


Columns = Annotated[
    list[ListedColumn | None],
    Field(min_length=1, description="The columns to take, in order. null takes all the others."),
]
SkipRows = Annotated[
    Count | None, Field(description="Rows above the header, blank ones too. Unset, the header is found by itself.")
]
ColumnStarts = Annotated[
    list[Annotated[int, Field(ge=1, le=1_000_000)]] | None,
    Field(description="For fixed-width text, the character at which each column starts, counted from 1."),
]
FillDown = Annotated[list[Name], Field(description="Columns whose blank cells take the value above.")]
UniqueColumns = Annotated[
    list[Name],
    Field(description="Columns that together identify a row. Identical repeats are filtered, differing ones rejected."),
]
IsUpdate = Annotated[
    bool, Field(description="A supplier's files of this format, such as stock files, change only what they hold.")
]
OptionalJoin = Annotated[
    Join | None, Field(description="Joins these rows to those loaded so far. Without it they are appended.")
]
DropDuplicated = Annotated[
    bool, Field(description='Drops the columns that are already loaded, instead of adding them as "name (Sheet)".')
]
MayLoseColumns = Annotated[
    bool, Field(description="The format still fits if a few listed columns are gone. Steps that need one refuse.")
]


class Sheet(ValueReading, RowReading, CellReading):
    """One sheet of a workbook."""

    name: Name = Field(description="The sheet's name, in any letter case.")
    columns: Columns
    may_lose_columns: MayLoseColumns = False
    skip_rows: SkipRows = None
    required: bool = Field(True, description="When off, the workbook may lack this sheet.")
    any_name: bool = Field(
        False, description="If no sheet has this name, takes the one other visible sheet that has these columns."
    )
    load: bool = Field(True, description="When off, the sheet only helps to recognize the file.")
    join: OptionalJoin = None
    drop_duplicated_columns: DropDuplicated = False
    read_rich_text_formatting: bool = Field(
        False, description="Turns bold, italic and underlined parts of a cell into HTML (xlsx and xlsm)."
    )
    header_rows: int = Field(1, ge=1, le=20, description="Rows that together make the header.")
    transpose: bool = Field(False, description="The headers run down the first column.")
    ffill_columns: FillDown = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_columns(self.columns, join=self.join)
        return self


class ExcelParams(ArchiveReading, ValueReading, RowReading, CellReading):
    """An Excel input format."""

    sheets: list[Sheet] = Field(min_length=1, description="The sheets to read, in order.")
    similar_sheets: Literal["append", "append_new", "skip", "ask"] | None = Field(
        None,
        description="What to do with unlisted sheets that have the first one's columns. append_new asks only about "
        "those that repeat its items. Unset, SDM asks if the format appends sheets, and else skips them.",
    )
    unique_columns: UniqueColumns = []
    is_update: IsUpdate = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not any(sheet.load for sheet in self.sheets):
            raise Invalid(Message("format_option.nothing_loaded"), "sheets")
        return self


class CsvParams(ArchiveReading, ValueReading, RowReading, TextReading):
    """A CSV input format."""

    columns: Columns = [None]
    may_lose_columns: MayLoseColumns = False
    separator: CsvMark | None = Field(None, description="One character, or tab. Unset, it is detected.")
    encoding: Encoding | None = Field(None, description="Used if the file is not UTF-8. Unset, it is detected.")
    escapechar: CsvMark | None = Field(
        None, description='The character before a quote or separator inside a value, such as \\. " means none.'
    )
    column_starts: ColumnStarts = None
    skip_rows: SkipRows = None
    unique_columns: UniqueColumns = []
    is_update: IsUpdate = False
    ffill_columns: FillDown = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_columns(self.columns, join=None)
        _check_listed(self.unique_columns, self.columns, "unique_columns")
        if self.separator == '"':
            raise Invalid(Message("format_option.quote_separator"), "separator")
        if self.escapechar and self.escapechar == self.separator:
            raise Invalid(Message("format_option.escape_separator"), "escapechar")
        return self


class JsonParams(ArchiveReading, ValueReading, TextReading):
    """A JSON or JSON Lines input format."""

    records: Name | None = Field(
        None, description="The list of records, such as data/products, or . for the whole file. Unset, the only one."
    )
    columns: Columns = [None]
    may_lose_columns: MayLoseColumns = False
    encoding: Encoding | None = Field(None, description="Used if the file is not UTF-8. Unset, it is detected.")
    unique_columns: UniqueColumns = []
    is_update: IsUpdate = False
    ffill_columns: FillDown = []

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_columns(self.columns, join=None)
        _check_listed(self.unique_columns, self.columns, "unique_columns")
        return self


class NamedColumn(Protocol):
    @property
    def name(self) -> str | None: ...


def check_columns(columns: Sequence[NamedColumn | None], join: Join | None) -> None:
    no_repeats((column.name if column else "null" for column in columns), "columns")
    if join:
        _check_listed(join.right_keys, columns, "join", "on" if join.on else "right_on")


def _check_listed(keys: list[str], columns: Sequence[NamedColumn | None], *path: str) -> None:
    listed = [column.name for column in columns if column and column.name]
    if len(listed) < len(columns):
        return  # The file decides which columns there are.
    for index, key in enumerate(keys):
        if Names(listed).find(key) is None:
            raise Invalid(
                Message("format_option.not_listed", name=key, suggestion=suggestion(key, listed)), *path, index
            )
