"""The sums and products of the expression language."""

from __future__ import annotations

import pyarrow.compute as pc

from transformations.expressions.parser import Node
from transformations.messages.message import Message
from transformations.steps.field import Field
from transformations.steps.operands import Operands, name_of
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.values import decimals


def calculated(operands: Operands, node: Node, rows: Mask) -> Column:
    """A product divides once, at its end, so that a / 3 * 3 is a."""
    column, result = operand(operands, node.children[0], rows)
    columns, divisor, name = [column], None, name_of(node)
    named = operands.value(Node("column", value=name), rows) if node.column_names() else column
    first = Field(operands.context, operands.table, name, named)
    result = first.within_digits(result, rows)
    for operator, child in zip(node.value, node.children[1:], strict=True):
        if first.faults and result.null_count == len(result):
            break
        column, numbers = operand(operands, child, rows)
        numbers = first.within_digits(numbers, rows)
        if operator == "/":
            by_zero = arrays.as_mask(pc.equal(decimals.shortest(numbers), "0")) & arrays.as_mask(result.is_valid())
            field = Field(operands.context, operands.table, name_of(child), column)
            operands.fault(
                field, rows & by_zero, Message("division_by_zero", **field.about, expression=operands.expression)
            )
            divisor = (
                numbers if divisor is None else first.within_digits(decimals.calculate(divisor, "*", numbers), rows)
            )
        else:
            result = first.within_digits(decimals.calculate(result, operator, numbers), rows)
        columns.append(column)
    if divisor is not None:
        result = first.within_digits(decimals.calculate(result, "/", divisor), rows)
    operands.faults += first.faults
    return as_column(result, columns)


def operand(operands: Operands, node: Node, rows: Mask) -> tuple[Column, Text]:
    field, numbers, unread = operands.numbers(node, rows)
    operands.fault(field, unread, Message("not_a_number.needed", **field.about, expression=operands.expression))
    return field.column, numbers


def as_column(numbers: Text, sources: list[Column]) -> Column:
    return Column.of("", len(numbers)).with_numbers(numbers).fed_by(sources)
