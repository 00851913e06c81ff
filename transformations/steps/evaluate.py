"""Evaluates an expression for all rows of a table at once."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.parser import Node, parse_expression
from transformations.messages.message import Message
from transformations.steps.arithmetic import as_column, calculated, operand
from transformations.steps.comparing import is_equal, is_listed, is_ordered
from transformations.steps.operands import Operands, concatenates
from transformations.steps.text_functions import TEXT_FUNCTIONS
from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.values import decimals


class Evaluator:
    """`rows` are those whose result is wanted, so that a branch not taken rejects nothing."""

    def __init__(self, table: Table, context: Context, expression: str, purpose: Message) -> None:
        self.table, self.context, self.expression, self.purpose = table, context, expression, purpose
        self.tree = parse_expression(expression)
        self.operands = Operands(table, context, expression, self._value)
        self.faults, self.doubts = self.operands.faults, self.operands.doubts

    def test(self, rows: Mask | None = None) -> Mask:
        return self._test(self.tree, np.ones(len(self.table), bool) if rows is None else rows)

    def value(self, rows: Mask | None = None) -> Column:
        return self._value(self.tree, np.ones(len(self.table), bool) if rows is None else rows)

    def _test(self, node: Node, rows: Mask) -> Mask:
        first, *others = node.children
        match node.kind:
            case "not":
                return ~self._test(first, rows)
            case "and" | "or":
                result = self._test(first, rows)
                for other in others:
                    result = (
                        result & self._test(other, rows & result)
                        if node.kind == "and"
                        else result | self._test(other, rows & ~result)
                    )
                return result
            case "in":
                return is_listed(self.operands, first, [other.value for other in others], node.value == "number", rows)
            case "==" | "!=":
                return is_equal(self.operands, first, others[0], rows) ^ (node.kind == "!=")
            case "isna":
                return arrays.blank(self._value(first, rows).text)
            case "contains":
                return self.context.matcher(node.value).search(self._value(first, rows).text)
            case "startswith" | "endswith":
                kernel = pc.starts_with if node.kind == "startswith" else pc.ends_with
                return arrays.as_mask(kernel(self._value(first, rows).text, node.value))
        return is_ordered(self.operands, first, node.kind, others[0], rows)

    def _value(self, node: Node, rows: Mask) -> Column:
        length = len(self.table)
        if node.is_test:
            return Column.of("false", length).where(self._test(node, rows), Column.of("true", length))
        match node.kind:
            case "column":
                return self.table.column(node.value, self.purpose)
            case "text":
                return Column.of(node.value, length)
            case "number":
                return as_column(arrays.repeated(decimals.written(decimals.Decimal(node.value)), length), [])
            case "if":
                test, then, otherwise = node.children
                holds = self._test(test, rows)
                return self._value(otherwise, rows & ~holds).where(holds, self._value(then, rows & holds))
            case "coalesce":
                result = self._value(node.children[0], rows)
                for other in node.children[1:]:
                    empty = arrays.blank(result.text)
                    result = result.where(empty, self._value(other, rows & empty))
                return result
            case "sum" if concatenates(node):
                parts = [self._value(child, rows) for child in node.children]
                return Column.made_from(parts, arrays.joined(*(part.text for part in parts)))
            case "sum" | "product":
                return calculated(self.operands, node, rows)
            case "round":
                column, numbers = operand(self.operands, node.children[0], rows)
                digits = int(node.children[1].value) if len(node.children) > 1 else 0
                return as_column(decimals.shortest(decimals.rounded(numbers, digits)), [column])
            case "row_number":
                return as_column(arrays.as_text(np.arange(1, length + 1)), [])
        column, *others = (self._value(child, rows) for child in node.children)
        if node.kind == "len":
            return as_column(pc.utf8_length(column.text).cast("string"), [column])
        return column.with_text(arrays.in_slices(TEXT_FUNCTIONS[node.kind], *(c.text for c in (column, *others))))
