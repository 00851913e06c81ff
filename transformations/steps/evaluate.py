"""Evaluates an expression for all rows of a table at once."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.parser import Node, parse_expression
from transformations.names import quote
from transformations.steps.field import Field
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table
from transformations.values import case, decimals
from transformations.values.numbers import looks_numeric

ISO_DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+(?:Z|[-+][0-9:]+)?)?$"
ORDERINGS = {"<": pc.less, "<=": pc.less_equal, ">": pc.greater, ">=": pc.greater_equal}
TEXT_FUNCTIONS = {"lower": case.lower, "upper": case.upper, "strip": arrays.trimmed}


class Evaluator:
    """`rows` are those whose result is wanted, so that a branch not taken rejects nothing."""

    def __init__(self, table: Table, context: Context, expression: str, purpose: str) -> None:
        self.table, self.context, self.expression, self.purpose = table, context, expression, purpose
        self.tree = parse_expression(expression)
        self.faults: list[Fault] = []
        self.told: dict[tuple[str, str], Mask] = {}
        self.fields: dict[Node, tuple[Field, Text]] = {}

    def test(self, rows: Mask | None = None) -> Mask:
        return self._test(self.tree, np.ones(len(self.table), bool) if rows is None else rows)

    def value(self) -> Column:
        return self._value(self.tree, np.ones(len(self.table), bool))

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
                return self._listed(first, [other.value for other in others], node.value == "number", rows)
            case "==" | "!=":
                return self._equal(first, others[0], rows) ^ (node.kind == "!=")
            case "isna":
                return arrays.blank(self._value(first, rows).text)
            case "contains":
                return self.context.matcher(node.value).search(self._value(first, rows).text)
            case "startswith" | "endswith":
                kernel = pc.starts_with if node.kind == "startswith" else pc.ends_with
                return arrays.as_mask(kernel(self._value(first, rows).text, node.value))
        return self._ordered(first, node.kind, others[0], rows)

    def _listed(self, subject: Node, literals: list[str], numeric: bool, rows: Mask) -> Mask:
        if not numeric:
            return arrays.as_mask(pc.is_in(self._value(subject, rows).text, arrays.texts(literals)))
        listed = decimals.shortest(decimals.without_exponent(arrays.texts(literals)))
        return arrays.as_mask(pc.is_in(decimals.shortest(self._equatable(subject, rows)), listed))

    def _equal(self, left: Node, right: Node, rows: Mask) -> Mask:
        # Against '' the question is whether the result is empty, which no number can answer.
        if (_is_numeric(left) or _is_numeric(right)) and Node("text") not in (left, right):
            return decimals.compare(self._equatable(left, rows), "==", self._equatable(right, rows))
        return arrays.as_mask(pc.equal(self._value(left, rows).text, self._value(right, rows).text))

    def _equatable(self, node: Node, rows: Mask) -> Text:
        """That a word equals no number goes without saying; that 007 or a doubtful 1,234 does not, must be said."""
        field, numbers = self._numbers(node, rows)
        if (unread := rows & _unread(field, numbers)).any():
            message = (
                f"to {quote(self.expression)}, codes and values with a doubtful decimal mark or currency "
                "equal no number. Put a code in quotes to compare it as text."
            )
            self._notice(field, message, unread & looks_numeric(field.column))
        return numbers

    def _notice(self, field: Field, message: str, rows: Mask) -> None:
        field.notice("not_comparable", message, self._untold(field.name, message, rows))

    def _untold(self, name: str, message: str, rows: Mask) -> Mask:
        """A cell is named once, however often the expression uses it."""
        if not rows.any():
            return rows
        told = self.told.get((name, message), np.zeros(len(rows), bool))
        self.told[name, message] = told | rows
        return rows & ~told

    def _ordered(self, left: Node, operator: str, right: Node, rows: Mask) -> Mask:
        dates = [len(side.value) for side in (left, right) if side.kind == "text" and re.match(ISO_DATE, side.value)]
        sides, kind = [], "ISO dates" if dates else "numbers"
        for side in (left, right):
            if dates:
                field = self._field(side, rows)
                text = arrays.trimmed(field.column.text)
                stamp = pc.utf8_slice_codeunits(pc.replace_substring(text, " ", "T"), 0, min(dates))
                values = pc.if_else(pc.match_substring_regex(text, ISO_DATE), stamp, None)
            else:
                field, values = self._numbers(side, rows)
            message = f"{quote(self.expression)} cannot compare values that are not {kind}; that comparison is false."
            self._notice(field, message, rows & _unread(field, values))
            sides.append(values)
        return arrays.as_mask(ORDERINGS[operator](*sides)) if dates else decimals.compare(sides[0], operator, sides[1])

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
                return _result(arrays.repeated(decimals.written(decimals.Decimal(node.value)), length), [])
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
            case "sum" if _concatenates(node):
                parts = [self._value(child, rows) for child in node.children]
                return Column.made_from(parts, arrays.joined(*(part.text for part in parts)))
            case "sum" | "product":
                return self._arithmetic(node, rows)
            case "round":
                column, numbers = self._operand(node.children[0], rows)
                digits = int(node.children[1].value) if len(node.children) > 1 else 0
                return _result(decimals.shortest(decimals.rounded(numbers, digits)), [column])
        column = self._value(node.children[0], rows)
        if node.kind == "len":
            return _result(pc.utf8_length(column.text).cast("string"), [column])
        return column.with_text(arrays.in_slices(TEXT_FUNCTIONS[node.kind], column.text))

    def _arithmetic(self, node: Node, rows: Mask) -> Column:
        column, result = self._operand(node.children[0], rows)
        columns = [column]
        for operator, child in zip(node.value, node.children[1:], strict=True):
            column, numbers = self._operand(child, rows)
            if operator == "/":
                by_zero = arrays.as_mask(pc.equal(decimals.shortest(numbers), "0")) & arrays.as_mask(result.is_valid())
                complaint = f"is zero, and {quote(self.expression)} divides by it."
                self._fault(_name(child), column, rows & by_zero, complaint)
            result = decimals.calculate(result, operator, numbers)
            columns.append(column)
        return _result(result, columns)

    def _operand(self, node: Node, rows: Mask) -> tuple[Column, Text]:
        field, numbers = self._numbers(node, rows)
        complaint = f"is not clearly a number, which {quote(self.expression)} needs."
        self._fault(field.name, field.column, rows & _unread(field, numbers), complaint)
        return field.column, numbers

    def _fault(self, name: str, column: Column, rows: Mask, complaint: str) -> None:
        if (rows := self._untold(name, complaint, rows)).any():
            self.faults.append(Fault.of_values(name, column, rows, complaint))

    def _numbers(self, node: Node, rows: Mask) -> tuple[Field, Text]:
        if node in self.fields:
            return self.fields[node]
        field = self._field(node, rows)
        if _is_numeric(node):
            return field, pc.if_else(pc.equal(field.column.text, ""), None, field.column.text)
        found = field, field.read_numbers().values
        if node.kind == "column":
            self.fields[node] = found
        return found

    def _field(self, node: Node, rows: Mask) -> Field:
        return Field(self.context, self.table, _name(node), self._value(node, rows), stage=_outline(node))


def _name(node: Node) -> str:
    """What a message calls a part: its first column, or else its first literal."""
    return next(iter(node.column_names()), None) or (_name(node.children[0]) if node.children else node.value)


def _outline(node: Node) -> str:
    return f"{node.kind}{node.value}({''.join(map(_outline, node.children))})"


def _unread(field: Field, values: Text) -> Mask:
    return ~arrays.blank(field.column.text) & arrays.as_mask(values.is_null())


def _result(numbers: Text, sources: list[Column]) -> Column:
    return Column.of("", len(numbers)).with_numbers(numbers).fed_by(sources)


def _concatenates(node: Node) -> bool:
    if node.kind != "sum" or "-" in node.value:
        return False
    return any(child.kind == "text" or _concatenates(child) for child in node.children)


def _is_numeric(node: Node) -> bool:
    return node.kind in ("number", "sum", "product", "len", "round") and not _concatenates(node)
