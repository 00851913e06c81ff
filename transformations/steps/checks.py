"""Requirement levels, rules and warnings of a normalized field."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.expressions.parser import Node, parse_expression
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options import rules
from transformations.options.steps import NormalizedField
from transformations.steps.evaluate import Evaluator
from transformations.steps.field import NUMERIC, Field
from transformations.steps.field_attributes import check_attributes
from transformations.steps.field_values import (
    numbers_of,
    reject_doubtful_numbers,
)
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.keys import find_repeats
from transformations.table.rejects import Fault, other_rows
from transformations.values import decimals


def check(field: Field, option: NormalizedField) -> None:
    if option.requirement_level == "optional" and not option.rules and not option.warnings and not option.tree:
        return
    concerned = _concerned(field, option)
    empty = arrays.blank(field.column.text) & concerned
    if option.requirement_level == "required":
        field.faults.append(Fault.of(empty, Message("required_empty", name=field.name), field.name, field.column))
    elif option.requirement_level == "important":
        field.context.tell(Message("important_empty", name=field.name), field.table, empty)
    # A value that does not even fit its type has its reason already.
    sound = ~np.logical_or.reduce([~concerned, *(fault.rows for fault in field.faults)])
    check_attributes(field, option, sound)
    for position, rule in enumerate([*option.rules, *option.warnings]):
        field.stage = f"check {position}"
        sees_empty = isinstance(rule, rules.Holds) and _tests_emptiness(parse_expression(rule.expression), field.name)
        failing, complaint, details = _failing(field, rule, sound if sees_empty else sound & ~empty, concerned)
        if rule.error:
            complaint, details = Message("not_accepted", **field.about, reason=rule.error), {}
        if position < len(option.rules):
            field.fault(failing, complaint, **details)
        else:
            field.tell(Message("warning", name=field.name, problem=complaint), failing)


def _concerned(field: Field, option: NormalizedField) -> Mask:
    """A row on which the condition cannot be worked out is rejected, so that it never escapes the rules."""
    if option.when is None:
        return np.ones(len(field.column), bool)
    evaluator = Evaluator(field.table, field.context, option.when, Message("needed_by.when", name=field.name))
    holds = evaluator.test()
    field.faults += evaluator.faults
    return holds


def _tests_emptiness(node: Node, name: str) -> bool:
    """Other rules pass an empty cell by, but one that asks whether it is empty must see it."""
    is_about_field = any(fold(column) == fold(name) for column in node.column_names())
    asks = node.kind in ("isna", "coalesce") or (node.kind in ("==", "!=", "in") and Node("text") in node.children)
    return is_about_field and (asks or any(_tests_emptiness(child, name) for child in node.children))


def _failing(field: Field, rule: rules.Rule, checked: Mask, concerned: Mask) -> tuple[Mask, Message, dict[str, Text]]:
    text, about = field.column.text, field.about
    match rule:
        case rules.Unique():
            repeats, first, _ = find_repeats([text if concerned.all() else pc.if_else(pa.array(concerned), text, "")])
            failing = repeats & checked
            complaint = Message("not_unique", **about, other=Message("not_unique.earlier"))
            return failing, complaint, other_rows(field.table, first[failing])
        case rules.Matches(pattern=pattern):
            passing = field.context.matcher(pattern).search(text, whole_value=True)
            complaint = Message("pattern_mismatch", **about, pattern=pattern)
        case rules.IsIn(values=values):
            listed = arrays.texts(values)
            if field.type in NUMERIC:  # "1.50" and "1.5" are one number
                listed, text = decimals.shortest(listed), decimals.shortest(text)
            passing, complaint = arrays.as_mask(pc.is_in(text, listed)), Message("not_listed", **about, allowed=values)
        case rules.MinLength(threshold=length):
            passing = arrays.as_index(pc.utf8_length(text)) >= length
            complaint = Message("too_short", **about, length=length)
        case rules.MaxLength(threshold=length):
            passing = arrays.as_index(pc.utf8_length(text)) <= length
            complaint = Message("too_long", **about, length=length)
        case rules.MinValue(threshold=bound) | rules.MaxValue(threshold=bound):
            operator, key = (">=", "too_small") if isinstance(rule, rules.MinValue) else ("<=", "too_large")
            numbers = numbers_of(field)
            reject_doubtful_numbers(field, numbers, checked)
            passing = decimals.compare(numbers.values, operator, decimals.constant(bound, len(text)))
            passing, complaint = passing | numbers.ambiguous | numbers.mixed, Message(key, **about, bound=bound)
        case rules.Holds(expression=expression):
            evaluator = Evaluator(field.table, field.context, expression, Message("needed_by.rule", name=field.name))
            passing = evaluator.test(checked)
            for fault in evaluator.faults:
                passing &= ~fault.rows
            for fault in evaluator.doubts:
                passing |= fault.rows
            field.faults += evaluator.doubts
            complaint = Message("rule_failed", **about, expression=expression)
    return checked & ~passing, complaint, {}
