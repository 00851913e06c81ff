"""The parts of an expression as numbers and fields, and what has been said about their cells."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.parser import Node
from transformations.messages.message import Message
from transformations.steps.field import Field
from transformations.steps.field_values import (
    numbers_of,
    reject_doubtful_numbers,
    tell_currency,
)
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table
from transformations.values.numbers import Numbers


class Operands:
    def __init__(self, table: Table, context: Context, expression: str, value: Callable[[Node, Mask], Column]) -> None:
        self.table, self.context, self.expression, self.value = table, context, expression, value
        self.faults: list[Fault] = []
        self.doubts: list[Fault] = []  # those of the faults that wait for an answer
        self.told: dict[tuple[str, str], Mask] = {}
        self.fields: dict[Node, tuple[Field, Numbers]] = {}

    def fault(self, field: Field, rows: Mask, complaint: Message) -> None:
        field.fault(self._untold(field.name, complaint.key, rows), complaint)
        self.faults += field.faults
        field.faults = []

    def numbers(self, node: Node, rows: Mask) -> tuple[Field, Text, Mask]:
        """Also gives those of the rows that hold something else. Numbers in doubt are asked about, and rejected."""
        if is_numeric(node):
            field = self.field(node, rows)
            return field, pc.if_else(pc.equal(field.column.text, ""), None, field.column.text), rows & False
        if node not in self.fields or node.kind != "column":
            field = self.field(node, rows)
            self.fields[node] = field, numbers_of(field)
            tell_currency(field, self.fields[node][1])
        field, numbers = self.fields[node]
        reject_doubtful_numbers(field, numbers, rows)
        self.take_doubts(field)
        return field, numbers.values, rows & unreadable(field, numbers.values) & ~numbers.ambiguous & ~numbers.mixed

    def field(self, node: Node, rows: Mask) -> Field:
        return Field(self.context, self.table, name_of(node), self.value(node, rows), stage=_outline(node))

    def tell(self, field: Field, message: Message, rows: Mask) -> None:
        field.tell(message, self._untold(field.name, message.key, rows))

    def _untold(self, name: str, key: str, rows: Mask) -> Mask:
        """A cell is named once, however often the expression uses it."""
        if not rows.any():
            return rows
        told = self.told.get((name, key), np.zeros(len(rows), bool))
        self.told[name, key] = told | rows
        return rows & ~told

    def take_doubts(self, field: Field) -> None:
        self.doubts += field.faults
        self.faults += field.faults
        field.faults = []


def name_of(node: Node) -> str:
    """What a message calls a part: its first column, or else its first literal."""
    return next(iter(node.column_names()), None) or (name_of(node.children[0]) if node.children else node.value)


def _outline(node: Node) -> str:
    return f"{node.kind}{node.value}({''.join(map(_outline, node.children))})"


def unreadable(field: Field, values: Text) -> Mask:
    return ~arrays.blank(field.column.text) & arrays.as_mask(values.is_null())


def concatenates(node: Node) -> bool:
    if node.kind != "sum" or "-" in node.value:
        return False
    return any(child.kind == "text" or concatenates(child) for child in node.children)


def is_numeric(node: Node) -> bool:
    return node.kind in ("number", "sum", "product", "len", "round") and not concatenates(node)
