"""Options of a Transformer Configuration's common functions, which work on the list's own columns."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from transformations.expressions.parser import parse_expression
from transformations.masterdata.schemas import Schema
from transformations.messages.errors import Invalid
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.names import Names
from transformations.options.parsing import Options
from transformations.options.scalars import Condition, Count, Expression, Name, Pattern


def check_column(name: str, schema: Schema | None, *path: str | int) -> str:
    if schema and schema.columns and name not in schema.columns:
        hint = suggestion(name, schema.columns)
        raise Invalid(Message("transformer.not_a_column", name=name, kind=schema.label.lower(), suggestion=hint), *path)
    return name


def _target(name: str, info: ValidationInfo) -> str:
    return check_column(name, (info.context or {}).get("schema"))


def _targets(given: str | list[str], info: ValidationInfo) -> list[str]:
    return [_target(name, info) for name in ([given] if isinstance(given, str) else given)]


def _over_targets(expression: str, info: ValidationInfo) -> str:
    columns = Names(info.context["schema"].columns if info.context else ())
    for name in parse_expression(expression).column_names():
        _target(columns.find(name) or name, info)
    return expression


ListColumn = Annotated[Name, AfterValidator(_target)]
ListColumns = Annotated[list[Name] | Name, AfterValidator(_targets)]


class Computed(Options):
    """A column and the expression that fills it."""

    column: ListColumn = Field(description="The target column to set.")
    expression: Annotated[Expression, AfterValidator(_over_targets)] = Field(
        description="An expression over target columns."
    )


class LengthFilter(Options):
    """A range of lengths, ends included."""

    column: ListColumn = Field(description="The target column to measure.")
    min: Count | None = Field(None, description="The shortest length that is kept.")
    max: Count | None = Field(None, description="The longest length that is kept.")

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if (self.min is None and self.max is None) or (self.max is not None and (self.min or 0) > self.max):
            raise Invalid(Message("transformer.range"), "min")
        return self


class PatternFilter(Options):
    """A pattern to look for."""

    column: ListColumn = Field(description="The target column to search.")
    pattern: Pattern = Field(description="A regular expression, in Python's syntax.")
    keep: bool = Field(False, description="Keeps only the rows where it is found, instead of dropping them.")


class CommonFunction(Options):
    """One function, as the only key of its object."""

    query: Annotated[Condition, AfterValidator(_over_targets)] | None = Field(
        None, description="Keeps the rows where this holds."
    )
    strip: ListColumns | None = Field(None, description="Removes white space from both ends of these columns.")
    drop_column: ListColumns | None = Field(None, description="Removes these columns.")
    remove_leading_zeros: ListColumns | None = Field(None, description="0042 becomes 42 in these columns; 0.5 stays.")
    remove_duplicated_rows: ListColumns | Literal[True] | None = Field(
        None, description="Keeps the first row of each key in these columns; true compares all columns."
    )
    set_default_order_unit: Name | None = Field(None, description="Fills empty order_units with this unit.")
    set_default_order_unit_to_sales_unit: bool | None = Field(
        None, description="Fills empty order_units from sales_units."
    )
    ensure_sales_unit_in_order_unit: bool | None = Field(
        None, description="Appends each sales unit that order_units lacks."
    )
    eval_expression: Computed | None = Field(None, description="Sets a column from an expression.")
    add_incremental_id: ListColumn | None = Field(None, description="Numbers the rows 1, 2, 3… in this column.")
    filter_by_length: LengthFilter | None = Field(
        None, description="Keeps the rows whose value has a length in the range."
    )
    detect_chars: PatternFilter | None = Field(None, description="Drops the rows where a pattern is found.")

    @model_validator(mode="after")
    def _exactly_one(self, info: ValidationInfo) -> Self:
        if len(self.model_fields_set) != 1:
            raise Invalid(Message("transformer.one_function"))
        if getattr(self, self.name) in (None, []):
            raise Invalid(Message("transformer.argument"), self.name)
        if "order_unit" in self.name:
            _target("order_units", info)
        return self

    @property
    def name(self) -> str:
        return next(iter(self.model_fields_set))
