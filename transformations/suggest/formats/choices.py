"""What a person decides in the wizard. None always means "propose something"."""

from __future__ import annotations

from typing import Any, Literal, Self

from pydantic import Field

from transformations.options.answers import GivenAnswer
from transformations.options.formats import ColumnStarts
from transformations.options.parsing import Options
from transformations.options.scalars import CsvMark, Encoding


class Choice(Options):
    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Pair(Choice):
    """Two columns, one holding names and one their values. {n} in both stands for any number."""

    name_from: str
    value_from: str


class SheetChoice(Choice):
    """One sheet, or the whole of a CSV file. Columns go by their names in the file."""

    name: str
    use: Literal["main", "append", "join", "skip"] | None = None
    header_row: int | None = Field(None, ge=1, le=2**31 - 1)
    header_rows: int | None = Field(None, ge=1, le=20)
    transpose: bool | None = None
    pairs: list[Pair] | None = None
    left_out: list[str] | None = None
    renamed: dict[str, str] = {}
    fill_down: list[str] = []
    join_on: str | None = None  # in this sheet
    join_to: str | None = None  # in the main sheet
    how: Literal["left", "inner", "outer"] = "left"


class XmlChoice(Choice):
    """Elements go by their tags joined with "/": the record from the top, all others from the record."""

    ready_made: str | None = None  # "" for none
    only_this_sender: bool = True
    record: str | None = None
    pairs: list[str] | None = None
    left_out: list[str] | None = None
    renamed: dict[str, str] = {}


class Choices(Choice):
    sheets: list[SheetChoice] = []
    xml: XmlChoice = Field(default_factory=XmlChoice)
    separator: CsvMark | None = None
    encoding: Encoding | None = None
    column_starts: ColumnStarts = None  # [] for text that is not of fixed widths
    records: str | None = None  # in JSON
    key: list[str] | None = None  # by the names in the result
    answers: list[GivenAnswer] = []  # to the sample's questions; they become options of the format
