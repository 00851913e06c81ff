"""Options of a delivery: how its plain files are read, and how several become one table."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.formats import ColumnStarts, Join, check_join_keys
from transformations.options.reading import ArchiveReading, Reading
from transformations.options.scalars import CsvMark, Encoding, Name

CSV_PARAMETERS = ("delimiter", "encoding", "quotechar", "escapechar")


class ReaderParameters(ArchiveReading, Reading):
    """How a file is read without an input format."""

    delimiter: CsvMark | None = Field(None, description="The column separator. Unset, it is detected.")
    encoding: Encoding | None = Field(None, description="Used if the file is not UTF-8. Unset, it is detected.")
    quotechar: CsvMark | None = Field(None, description='The character around values. Unset, it is ".')
    escapechar: CsvMark | None = Field(None, description="The character before a quote inside a value, such as \\.")
    column_starts: ColumnStarts = None

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if self.delimiter and self.delimiter in (self.quotechar or '"', self.escapechar):
            raise Invalid(Message("transformer.delimiter"), "delimiter")
        return self


class Merge(Join):
    """How several files become one table."""

    how: Literal["append", "left", "right", "inner", "outer"] = Field(  # type: ignore[assignment]
        "append", description="Append the rows, or join them."
    )
    on: list[Name] = Field([], description="For a join: the key columns, named alike in all files.")
    left_on: list[Name] = Field([], description="The key columns of the earlier files, if the names differ.")
    right_on: list[Name] = Field([], description="The key columns of the later file, if the names differ.")
    missing_file: Literal["accept", "refuse"] | None = Field(
        None, description="What to do if a replacing delivery has fewer files than patterns. Unset, SDM asks."
    )
    missing_column: Literal["accept", "refuse"] | None = Field(
        None, description="What to do if one appended file lacks a column that another has. Unset, SDM asks."
    )

    @model_validator(mode="after")
    def _has_keys(self) -> Self:
        if self.how != "append":
            check_join_keys(self.on, self.left_on, self.right_on)
        elif self.on or self.left_on or self.right_on:
            raise Invalid(Message("transformer.key_without_join"), "how")
        return self

    @property
    def join(self) -> Join | None:
        return None if self.how == "append" else Join.model_validate(self.model_dump(include=set(Join.model_fields)))
