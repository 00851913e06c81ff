"""Options of the checks on a field: as rules they reject a row, as warnings they give a notice."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from transformations.options.parsing import Options
from transformations.options.scalars import CellValue, Condition, Count, Number, Pattern


class Check(Options):
    name: str
    error: str | None = Field(None, description="Your own words for the reason.")


class Unique(Check):
    """No earlier row has the same value."""

    name: Literal["unique"]


class Matches(Check):
    """The whole value matches a regular expression."""

    name: Literal["regex"]
    pattern: Pattern = Field(description="A regular expression, in Python's syntax.")


class IsIn(Check):
    """The value is one of those listed."""

    name: Literal["isin"]
    values: list[CellValue] = Field(min_length=1, description="The allowed values, spelt exactly.")


class MinLength(Check):
    """The value has at least so many characters."""

    name: Literal["min_length"]
    threshold: Count = Field(description="The shortest allowed length.")


class MaxLength(Check):
    """The value has at most so many characters."""

    name: Literal["max_length"]
    threshold: Count = Field(description="The longest allowed length.")


class MinValue(Check):
    """The value is a number, and not below the threshold."""

    name: Literal["min_value"]
    threshold: Number = Field(description="The lowest allowed number.")


class MaxValue(Check):
    """The value is a number, and not above the threshold."""

    name: Literal["max_value"]
    threshold: Number = Field(description="The highest allowed number.")


class Holds(Check):
    """An expression over the row's columns is true."""

    name: Literal["expression"]
    expression: Condition = Field(description="A test such as net_price <= list_price.")


Rule = Annotated[
    Unique | Matches | IsIn | MinLength | MaxLength | MinValue | MaxValue | Holds, Field(discriminator="name")
]
