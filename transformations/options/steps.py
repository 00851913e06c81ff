"""Options of the mapping, normalization and extraction steps."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.names import quote
from transformations.options.parsing import Options, no_repeats
from transformations.options.rules import Rule
from transformations.options.scalars import CellValue, ColumnExpression, Decimals, Name, Pattern
from transformations.options.transformations import Transformation

FieldType = Literal["string", "number", "integer", "date", "boolean", "select", "gtin"]
StepTransformations = Annotated[
    list[Transformation], Field(description="Run in order on every column, before each field's own.")
]
FieldTransformations = Annotated[list[Transformation], Field(description="Run in order on this field.")]


class MappedField(Options):
    """One column of a mapping's result."""

    name: Name = Field(description="The column's name in the result.")
    source: ColumnExpression | None = Field(
        None,
        alias="from",
        description="A column, a template such as {Brand} {Label}, or fixed 'text'. Unset, the column of this name.",
    )
    aliases: list[Name] = Field([], description="Other names that the column may have.")
    required: bool = Field(True, description="When off, a missing column gives empty cells instead of an error.")
    transformations: FieldTransformations = []


class MappingStep(Options):
    """Chooses, renames and combines columns."""

    type: Literal["mapping"] = "mapping"
    fields: list[MappedField] = Field([], description="The columns to output, in order. With none, all are kept.")
    keep_unmapped: bool = Field(False, description="Keeps the other columns, after the fields.")
    transformations: StepTransformations = []

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats((field.name for field in self.fields), "fields")
        return self


class NormalizedField(Options):
    """How one column is cleaned and checked."""

    name: Name = Field(description="The column's name.")
    type: FieldType | None = Field(None, description="A value that does not fit the type rejects its row.")
    requirement_level: Literal["optional", "important", "required"] = Field(
        "optional", description="An empty cell rejects its row (required), gives a notice (important) or is fine."
    )
    default: CellValue | None = Field(None, description="The value for empty cells.")
    options: list[Name] = Field([], description="For a select: the allowed values.")
    decimal_separator: Literal[".", ","] | None = Field(
        None, description="Settles values such as 1,234. Unset, the column's other values decide."
    )
    decimals: Decimals | None = Field(None, description="For a number: exactly this many digits after the point.")
    input_format: Name | None = Field(None, description="For a date: how the file spells it, such as %d/%m/%Y.")
    transformations: FieldTransformations = []
    rules: list[Rule] = Field([], description="Checks that reject a row.")
    warnings: list[Rule] = Field([], description="Checks that only give a notice.")

    @model_validator(mode="after")
    def _fits_type(self) -> Self:
        if self.type == "select" and not self.options:
            raise Invalid("A select field needs its options.", "options")
        for key, types in (("options", ["select"]), ("decimals", ["number", "integer"]), ("input_format", ["date"])):
            if getattr(self, key) not in (None, []) and self.type not in types:
                raise Invalid(f"This only applies to a field of type {quote(types[0])}.", key)
        if self.input_format is not None:
            _check_date_format(self.input_format)
        return self


def _check_date_format(spelling: str) -> None:
    sample = datetime.fromisoformat("2031-11-23T04:05:06+00:00")
    try:
        usable = datetime.strptime(sample.strftime(spelling), spelling).date() == sample.date()
    except (ValueError, re.error):
        usable = False
    if not usable:
        raise Invalid(f"{quote(spelling)} must give the day, month and year, as %d/%m/%Y does.", "input_format")


class NormalizationStep(Options):
    """Cleans and checks values, and keeps every column."""

    type: Literal["normalization"] = "normalization"
    transformations: StepTransformations = []
    fields: list[NormalizedField] = Field([], description="The columns that have their own type, checks or cleaning.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats((field.name for field in self.fields), "fields")
        return self


class ExtractedField(Options):
    """A new column, taken out of free text."""

    name: Name = Field(description="The new column's name.")
    source: Name = Field(alias="from", description="The column that holds the text.")
    pattern: Pattern | None = Field(None, description="Takes the first group of the first match, or the whole match.")
    options: list[Name] = Field([], description="In place of a pattern: takes the listed word that comes first.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.pattern is None) == (not self.options):
            raise Invalid('Give either a "pattern" or "options".', "pattern")
        return self


class ExtractionStep(Options):
    """Adds columns from free text."""

    type: Literal["extraction"] = "extraction"
    fields: list[ExtractedField] = Field(min_length=1, description="The columns to add.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats((field.name for field in self.fields), "fields")
        return self


Step = Annotated[MappingStep | NormalizationStep | ExtractionStep, Field(discriminator="type")]
STEP_TYPES: dict[str, type[Options]] = {
    "mapping": MappingStep,
    "normalization": NormalizationStep,
    "extraction": ExtractionStep,
}
