"""Checked kinds of text that several options share."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from transformations.expressions.column import parse_column_expression
from transformations.expressions.parser import parse_expression, parse_test
from transformations.expressions.pattern import checked_pattern
from transformations.messages.errors import Invalid
from transformations.messages.message import Message


class NumberText(str):
    """A value that was given as a JSON number, so that its point is a decimal point in any column."""


def _filled(text: str) -> str:
    if not text.strip():
        raise Invalid(Message("option_empty"))
    return text


def _one_character(text: str) -> str:
    if len(text) != 1:
        raise Invalid(Message("not_one_character", text=text, length=len(text)))
    return text


def _csv_mark(text: str) -> str:
    # Forms have no way to type a tab.
    mark = _one_character("\t" if text.lower() in ("\\t", "tab") else text)
    if mark in "\r\n\0":
        raise Invalid(Message("unusable_mark"))
    return mark


def _encoding(name: str) -> str:
    try:
        "a".encode(name).decode(name)
    except (LookupError, ValueError):
        raise Invalid(Message("unknown_encoding", name=name)) from None
    return name


def _expression(text: str) -> str:
    parse_expression(text)
    return text


def _condition(text: str) -> str:
    parse_test(text)
    return text


def _column_expression(text: str) -> str:
    parse_column_expression(text)
    return text


def _number(value: object) -> object:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Invalid(Message("wrong_type.decimal"))
    if not abs(value) <= 1e18 or 0 < abs(value) < 1e-18:
        raise Invalid(Message("out_of_range.size"))
    return value


def _cell_value(value: object, as_text: ValidatorFunctionWrapHandler) -> object:
    return NumberText(f"{Decimal(str(_number(value))):f}") if type(value) in (int, float) else as_text(value)


CellValue = Annotated[str, WrapValidator(_cell_value)]
Number = Annotated[int | float, BeforeValidator(_number)]
Name = Annotated[str, AfterValidator(_filled)]
Character = Annotated[str, AfterValidator(_one_character)]
CsvMark = Annotated[str, AfterValidator(_csv_mark)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Pattern = Annotated[str, Field(min_length=1), AfterValidator(checked_pattern)]
Expression = Annotated[str, AfterValidator(_expression)]
Condition = Annotated[str, AfterValidator(_condition)]
ColumnExpression = Annotated[str, AfterValidator(_column_expression)]
Count = Annotated[int, Field(ge=0, le=2**31 - 1)]
Decimals = Annotated[int, Field(ge=0, le=15)]
