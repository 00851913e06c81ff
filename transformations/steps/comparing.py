"""The comparisons of the expression language: as text, as numbers or as dates."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.expressions.parser import Node
from transformations.messages.message import Message
from transformations.steps.field import Field
from transformations.steps.field_values import (
    dates_of,
    reject_doubtful_dates,
)
from transformations.steps.operands import Operands, is_numeric, unreadable
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.values import decimals
from transformations.values.numbers import looks_numeric

ISO_DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+(?:Z|[-+][0-9:]+)?)?$"
ORDERINGS = {"<": pc.less, "<=": pc.less_equal, ">": pc.greater, ">=": pc.greater_equal}


def is_listed(operands: Operands, subject: Node, literals: list[str], numeric: bool, rows: Mask) -> Mask:
    if not numeric:
        return arrays.as_mask(pc.is_in(operands.value(subject, rows).text, arrays.texts(literals)))
    listed = decimals.shortest(decimals.without_exponent(arrays.texts(literals)))
    return arrays.as_mask(pc.is_in(decimals.shortest(_equatable(operands, subject, rows)), listed))


def is_equal(operands: Operands, left: Node, right: Node, rows: Mask) -> Mask:
    # Against '' the question is whether the result is empty, which no number can answer.
    if (is_numeric(left) or is_numeric(right)) and Node("text") not in (left, right):
        return decimals.compare(_equatable(operands, left, rows), "==", _equatable(operands, right, rows))
    return arrays.as_mask(pc.equal(operands.value(left, rows).text, operands.value(right, rows).text))


def _equatable(operands: Operands, node: Node, rows: Mask) -> Text:
    """That a word equals no number goes without saying; that 007 does not, must be said."""
    field, numbers, unread = operands.numbers(node, rows)
    if unread.any():
        message = Message("not_comparable.code", name=field.name, expression=operands.expression)
        operands.tell(field, message, unread & looks_numeric(field.column))
    return numbers


def is_ordered(operands: Operands, left: Node, operator: str, right: Node, rows: Mask) -> Mask:
    sides = (left, right)
    if lengths := [len(side.value) for side in sides if side.kind == "text" and re.match(ISO_DATE, side.value)]:
        holds, dates = _dates_ordered(operands, sides, operator, rows, min(lengths))
        for field, values in dates:
            unread = rows & unreadable(field, values) & ~_doubted(field)
            operands.tell(
                field, Message("not_comparable.dates", name=field.name, expression=operands.expression), unread
            )
        return holds
    (_, first, first_unread), (_, second, second_unread) = read = [operands.numbers(side, rows) for side in sides]
    holds, neither = decimals.compare(first, operator, second), first_unread & second_unread
    if neither.any():
        as_dates, dates = _dates_ordered(operands, sides, operator, neither, None)
        holds |= as_dates & neither
        neither &= np.logical_and.reduce([~unreadable(field, values) | _doubted(field) for field, values in dates])
    for field, _, unread in read:
        message = Message("not_comparable.numbers", name=field.name, expression=operands.expression)
        operands.tell(field, message, unread & ~neither)
    return holds


def _dates_ordered(
    operands: Operands, sides: tuple[Node, Node], operator: str, rows: Mask, length: int | None
) -> tuple[Mask, list[tuple[Field, Text]]]:
    """Compares the first `length` characters of ISO dates, so that a day holds all its hours."""
    dates = []
    for side in sides:
        field = operands.field(side, rows)
        text = arrays.trimmed(field.column.text)
        is_iso = pc.match_substring_regex(text, ISO_DATE)
        values = pc.if_else(is_iso, pc.replace_substring(text, " ", "T"), None)
        if (rows & unreadable(field, values)).any():
            read = dates_of(field)
            reject_doubtful_dates(field, read, rows)
            operands.take_doubts(field)
            values = pc.coalesce(values, read.values)
        dates.append((field, values if length is None else pc.utf8_slice_codeunits(values, 0, length)))
    return arrays.as_mask(ORDERINGS[operator](*(values for _, values in dates))), dates


def _doubted(field: Field) -> Mask:
    return np.zeros(len(field.column), bool) if field.doubted is None else field.doubted
