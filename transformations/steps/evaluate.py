"""Evaluates an expression for all rows of a table at once."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.parser import Node, parse_expression
from transformations.messages.message import Message
from transformations.steps.field import Field
from transformations.steps.text_functions import TEXT_FUNCTIONS
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table
from transformations.values import decimals
from transformations.values.numbers import Numbers, looks_numeric

ISO_DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+(?:Z|[-+][0-9:]+)?)?$"
ORDERINGS = {"<": pc.less, "<=": pc.less_equal, ">": pc.greater, ">=": pc.greater_equal}


class Evaluator:
    """`rows` are those whose result is wanted, so that a branch not taken rejects nothing."""

    def __init__(self, table: Table, context: Context, expression: str, purpose: Message) -> None:
        self.table, self.context, self.expression, self.purpose = table, context, expression, purpose
        self.tree = parse_expression(expression)
        self.faults: list[Fault] = []
        self.doubts: list[Fault] = []  # those of the faults that wait for an answer
        self.told: dict[tuple[str, str], Mask] = {}
        self.fields: dict[Node, tuple[Field, Numbers]] = {}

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
        """That a word equals no number goes without saying; that 007 does not, must be said."""
        field, numbers, unread = self._numbers(node, rows)
        if unread.any():
            message = Message("not_comparable.code", name=field.name, expression=self.expression)
            self._tell(field, message, unread & looks_numeric(field.column))
        return numbers

    def _tell(self, field: Field, message: Message, rows: Mask) -> None:
        field.tell(message, self._untold(field.name, message.key, rows))

    def _untold(self, name: str, key: str, rows: Mask) -> Mask:
        """A cell is named once, however often the expression uses it."""
        if not rows.any():
            return rows
        told = self.told.get((name, key), np.zeros(len(rows), bool))
        self.told[name, key] = told | rows
        return rows & ~told

    def _ordered(self, left: Node, operator: str, right: Node, rows: Mask) -> Mask:
        sides = (left, right)
        if lengths := [len(side.value) for side in sides if side.kind == "text" and re.match(ISO_DATE, side.value)]:
            holds, dates = self._dates_ordered(sides, operator, rows, min(lengths))
            for field, values in dates:
                unread = rows & _unread(field, values) & ~_doubted(field)
                self._tell(field, Message("not_comparable.dates", name=field.name, expression=self.expression), unread)
            return holds
        (_, first, first_unread), (_, second, second_unread) = read = [self._numbers(side, rows) for side in sides]
        holds, neither = decimals.compare(first, operator, second), first_unread & second_unread
        if neither.any():
            as_dates, dates = self._dates_ordered(sides, operator, neither, None)
            holds |= as_dates & neither
            neither &= np.logical_and.reduce([~_unread(field, values) | _doubted(field) for field, values in dates])
        for field, _, unread in read:
            message = Message("not_comparable.numbers", name=field.name, expression=self.expression)
            self._tell(field, message, unread & ~neither)
        return holds

    def _dates_ordered(
        self, sides: tuple[Node, Node], operator: str, rows: Mask, length: int | None
    ) -> tuple[Mask, list[tuple[Field, Text]]]:
        """Compares the first `length` characters of ISO dates, so that a day holds all its hours."""
        dates = []
        for side in sides:
            field = self._field(side, rows)
            text = arrays.trimmed(field.column.text)
            is_iso = pc.match_substring_regex(text, ISO_DATE)
            values = pc.if_else(is_iso, pc.replace_substring(text, " ", "T"), None)
            if (rows & _unread(field, values)).any():
                read = field.read_dates()
                field.reject_doubtful_dates(read, rows)
                self._take_doubts(field)
                values = pc.coalesce(values, read.values)
            dates.append((field, values if length is None else pc.utf8_slice_codeunits(values, 0, length)))
        return arrays.as_mask(ORDERINGS[operator](*(values for _, values in dates))), dates

    def _take_doubts(self, field: Field) -> None:
        self.doubts += field.faults
        self.faults += field.faults
        field.faults = []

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
            case "row_number":
                return _result(arrays.as_text(np.arange(1, length + 1)), [])
        column, *others = (self._value(child, rows) for child in node.children)
        if node.kind == "len":
            return _result(pc.utf8_length(column.text).cast("string"), [column])
        return column.with_text(arrays.in_slices(TEXT_FUNCTIONS[node.kind], *(c.text for c in (column, *others))))

    def _arithmetic(self, node: Node, rows: Mask) -> Column:
        """A product divides once, at its end, so that a / 3 * 3 is a."""
        column, result = self._operand(node.children[0], rows)
        columns, divisor, name = [column], None, _name(node)
        named = self.table.column(name, self.purpose) if node.column_names() else column
        first = Field(self.context, self.table, name, named)
        result = first.within_digits(result, rows)
        for operator, child in zip(node.value, node.children[1:], strict=True):
            if first.faults and result.null_count == len(result):
                break
            column, numbers = self._operand(child, rows)
            numbers = first.within_digits(numbers, rows)
            if operator == "/":
                by_zero = arrays.as_mask(pc.equal(decimals.shortest(numbers), "0")) & arrays.as_mask(result.is_valid())
                field = Field(self.context, self.table, _name(child), column)
                self._fault(
                    field, rows & by_zero, Message("division_by_zero", **field.about, expression=self.expression)
                )
                divisor = (
                    numbers if divisor is None else first.within_digits(decimals.calculate(divisor, "*", numbers), rows)
                )
            else:
                result = first.within_digits(decimals.calculate(result, operator, numbers), rows)
            columns.append(column)
        if divisor is not None:
            result = first.within_digits(decimals.calculate(result, "/", divisor), rows)
        self.faults += first.faults
        return _result(result, columns)

    def _operand(self, node: Node, rows: Mask) -> tuple[Column, Text]:
        field, numbers, unread = self._numbers(node, rows)
        self._fault(field, unread, Message("not_a_number.needed", **field.about, expression=self.expression))
        return field.column, numbers

    def _fault(self, field: Field, rows: Mask, complaint: Message) -> None:
        field.fault(self._untold(field.name, complaint.key, rows), complaint)
        self.faults += field.faults
        field.faults = []

    def _numbers(self, node: Node, rows: Mask) -> tuple[Field, Text, Mask]:
        """Also gives those of the rows that hold something else. Numbers in doubt are asked about, and rejected."""
        if _is_numeric(node):
            field = self._field(node, rows)
            return field, pc.if_else(pc.equal(field.column.text, ""), None, field.column.text), rows & False
        if node not in self.fields or node.kind != "column":
            field = self._field(node, rows)
            self.fields[node] = field, field.read_numbers()
            field.tell_currency(self.fields[node][1])
        field, numbers = self.fields[node]
        field.reject_doubtful_numbers(numbers, rows)
        self._take_doubts(field)
        return field, numbers.values, rows & _unread(field, numbers.values) & ~numbers.ambiguous & ~numbers.mixed

    def _field(self, node: Node, rows: Mask) -> Field:
        return Field(self.context, self.table, _name(node), self._value(node, rows), stage=_outline(node))


def _name(node: Node) -> str:
    """What a message calls a part: its first column, or else its first literal."""
    return next(iter(node.column_names()), None) or (_name(node.children[0]) if node.children else node.value)


def _outline(node: Node) -> str:
    return f"{node.kind}{node.value}({''.join(map(_outline, node.children))})"


def _unread(field: Field, values: Text) -> Mask:
    return ~arrays.blank(field.column.text) & arrays.as_mask(values.is_null())


def _doubted(field: Field) -> Mask:
    return np.zeros(len(field.column), bool) if field.doubted is None else field.doubted


def _result(numbers: Text, sources: list[Column]) -> Column:
    return Column.of("", len(numbers)).with_numbers(numbers).fed_by(sources)


def _concatenates(node: Node) -> bool:
    if node.kind != "sum" or "-" in node.value:
        return False
    return any(child.kind == "text" or _concatenates(child) for child in node.children)


def _is_numeric(node: Node) -> bool:
    return node.kind in ("number", "sum", "product", "len", "round") and not _concatenates(node)
