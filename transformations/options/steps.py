"""Options of the mapping, normalization and extraction steps."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.options.classification import ClassificationStep
from transformations.options.from_lists import OptionsFrom
from transformations.options.parsing import Options, no_repeats
from transformations.options.pictures import LinkCheckStep, PicturesStep
from transformations.options.row_steps import ComputeStep, DeduplicateStep, FilterStep, LookupStep, VariantsStep
from transformations.options.rules import Rule
from transformations.options.scalars import CellValue, ColumnExpression, Condition, Decimals, Name, Pattern
from transformations.options.transformations import Transformation
from transformations.options.units import UnitName, unit_named

FieldType = Literal["string", "number", "integer", "date", "boolean", "select", "gtin", "category", "measure", "url"]
OPTIONS_OF_TYPES: dict[str, tuple[FieldType, ...]] = {
    **dict.fromkeys(("options", "options_from"), ("select",)),
    **dict.fromkeys(("multiple", "separator"), ("select", "url")),
    **dict.fromkeys(("unit", "default_unit", "unit_from"), ("measure",)),
    **dict.fromkeys(("tree", "missing_attributes"), ("category",)),
    "decimals": ("number", "integer", "measure"),
    "input_format": ("date",),
}
StepTransformations = Annotated[
    list[Transformation], Field(description="Run in order on every column, before each field's own.")
]
FieldTransformations = Annotated[list[Transformation], Field(description="Run in order on this field.")]


DatedColumns = Annotated[
    list[Name],
    Field(description="Refuses a file with a further column that differs from these only by the date in its name."),
]


class FieldException(Options):
    """Where a field comes from in one kind of file, such as one supplier's."""

    format: Name | None = Field(None, description="Holds only for files that the input format of this name has read.")
    with_columns: list[Name] = Field([], description="Holds only for files that have all of these columns.")
    without_columns: list[Name] = Field([], description="Holds only for files that have none of these columns.")
    source: ColumnExpression | None = Field(
        None, alias="from", description="Replaces the field's own source and its aliases. Unset, they stay."
    )
    required: bool = Field(True, description="When off, a missing column gives empty cells instead of an error.")
    needs_values: bool = Field(False, description="Refuses such a file if no item has this column.")
    dated_columns: DatedColumns = []
    transformations: list[Transformation] = Field([], description="Run in order on such files, before all others.")
    named_like: Name | None = Field(
        None, description="A file of this name, date and extension aside, is refused if it meets no exception."
    )
    others_named_like: list[Name] = Field([], description="A file of such a name is refused if it meets this one.")
    others_have: list[Name] = Field(
        [], description="A file that has this source and meets no exception is refused, unless it has one of these."
    )

    @model_validator(mode="after")
    def _has_condition(self) -> Self:
        if not (self.format or self.with_columns or self.without_columns):
            raise Invalid(Message("exception_for_all_files"), "format")
        return self

    def holds_for(self, input_format: str | None, columns: Names) -> bool:
        return (
            (self.format is None or fold(self.format) == fold(input_format or ""))
            and all(map(columns.find, self.with_columns))
            and not any(map(columns.find, self.without_columns))
        )


class MappedField(Options):
    """One column of a mapping's result."""

    name: Name = Field(description="The column's name in the result.")
    source: ColumnExpression | None = Field(
        None,
        alias="from",
        description="A column, a template such as {Brand} {Label}, or fixed 'text'. Unset, the column of this name.",
    )
    aliases: list[Name] = Field([], description="Other names that the column may have, in order of preference.")
    required: bool = Field(True, description="When off, a missing column gives empty cells instead of an error.")
    needs_values: bool = Field(
        False, description="Refuses a file in which no item has this column, even if its input format lets it go."
    )
    dated_columns: DatedColumns = []
    exceptions: list[FieldException] = Field(
        [], description="Other sources for certain files. The first that holds for a file is used."
    )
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
    options_from: OptionsFrom | None = Field(None, description="For a select: the list that has the allowed values.")
    multiple: bool = Field(False, description="For a select or url: a cell may hold several, which | then joins.")
    separator: str | None = Field(
        None, min_length=1, description="What stands between several values. Unset, a semicolon, comma or line break."
    )
    tree: Name | None = Field(None, description="For a category: the list with the columns code and parent.")
    missing_attributes: Literal["reject", "notice"] = Field(
        "reject", description="For a category: what happens to a row that lacks an attribute which the tree requires."
    )
    unit: UnitName | None = Field(None, description="For a measure: the unit of the result, such as g, mm or W.")
    default_unit: UnitName | None = Field(
        None, description="For a measure: the unit of a number that has none. Unset, such a number rejects its row."
    )
    unit_from: Name | None = Field(None, description="For a measure: the column that has the unit of such a number.")
    decimal_separator: Literal[".", ","] | None = Field(
        None, description="Settles values such as 1,234. Unset, the column's other values decide."
    )
    decimals: Decimals | None = Field(None, description="For a number: exactly this many digits after the point.")
    input_format: Name | None = Field(None, description="For a date: how the file spells it, such as %d/%m/%Y.")
    transformations: FieldTransformations = []
    when: Condition | None = Field(
        None, description="The requirement level and the rules hold only for these rows, such as kind == 'cable'."
    )
    rules: list[Rule] = Field([], description="Checks that reject a row.")
    warnings: list[Rule] = Field([], description="Checks that only give a notice.")

    @model_validator(mode="after")
    def _fits_type(self) -> Self:
        if self.type == "select" and not (self.options or self.options_from):
            raise Invalid(Message("select_without_options"), "options")
        for key, types in OPTIONS_OF_TYPES.items():
            if self.type not in types and getattr(self, key) != NormalizedField.model_fields[key].default:
                raise Invalid(Message("needs_field_type", type=types[0]), key)
        if self.options and self.options_from:
            raise Invalid(Message("options_twice"), "options_from")
        if self.separator and not self.multiple:
            raise Invalid(Message("separator_without_multiple"), "separator")
        if self.type == "category" and not self.tree:
            raise Invalid(Message("category_without_tree"), "tree")
        if self.type == "measure" and not self.unit:
            raise Invalid(Message("measure_without_unit"), "unit")
        if self.unit and self.default_unit and unit_named(self.unit).kind != unit_named(self.default_unit).kind:
            raise Invalid(Message("unknown_unit.other_kind", unit=self.default_unit, wanted=self.unit), "default_unit")
        if self.input_format is not None:
            _check_date_format(self.input_format)
        return self

    @property
    def is_always_needed(self) -> bool:
        return self.requirement_level == "required" and self.default is None and self.when is None


def _check_date_format(spelling: str) -> None:
    sample = datetime.fromisoformat("2031-11-23T04:05:06+00:00")
    try:
        usable = datetime.strptime(sample.strftime(spelling), spelling).date() == sample.date()
    except (ValueError, re.error):
        usable = False
    if not usable:
        raise Invalid(Message("incomplete_date_format", spelling=spelling), "input_format")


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
    unit: UnitName | None = Field(
        None, description="Or takes the first measure of this kind, as a number in this unit."
    )
    position: int | None = Field(None, ge=1, le=3, description="With a unit: which one of 10 x 20 x 30 cm, from 1.")
    options: list[Name] = Field([], description="In place of a pattern: takes the listed word that comes first.")
    options_from: OptionsFrom | None = Field(None, description="Or takes the value that a list has for a word.")
    decimal_separator: Literal[".", ","] | None = Field(
        None, description="With a unit: settles numbers such as 1.250. Unset, those give an empty cell."
    )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(map(bool, (self.pattern, self.options, self.options_from, self.unit))) != 1:
            raise Invalid(Message("pattern_or_options"), "pattern")
        for key in ("position", "decimal_separator"):
            if getattr(self, key) and not self.unit:
                raise Invalid(Message("needs_unit"), key)
        return self


class ExtractionStep(Options):
    """Adds columns from free text."""

    type: Literal["extraction"] = "extraction"
    fields: list[ExtractedField] = Field(min_length=1, description="The columns to add.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats((field.name for field in self.fields), "fields")
        return self


Step = Annotated[
    MappingStep
    | NormalizationStep
    | ExtractionStep
    | ComputeStep
    | FilterStep
    | DeduplicateStep
    | LookupStep
    | ClassificationStep
    | VariantsStep
    | PicturesStep
    | LinkCheckStep,
    Field(discriminator="type"),
]
STEP_TYPES: dict[str, type[Options]] = {
    "mapping": MappingStep,
    "normalization": NormalizationStep,
    "extraction": ExtractionStep,
    "compute": ComputeStep,
    "filter": FilterStep,
    "deduplicate": DeduplicateStep,
    "lookup": LookupStep,
    "classification": ClassificationStep,
    "variants": VariantsStep,
    "pictures": PicturesStep,
    "link_check": LinkCheckStep,
}
