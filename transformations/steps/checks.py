"""Requirement levels, rules and warnings of a normalized field."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations.names import listing, quote
from transformations.options import rules
from transformations.options.steps import NormalizedField
from transformations.steps.duplicates import row_names
from transformations.steps.evaluate import Evaluator
from transformations.steps.field import NUMERIC, Field
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.keys import find_repeats
from transformations.table.rejects import Fault
from transformations.values import decimals


def check(field: Field, option: NormalizedField) -> None:
    if option.requirement_level == "optional" and not option.rules and not option.warnings:
        return
    name = quote(field.name)
    empty = arrays.blank(field.column.text)
    if option.requirement_level == "required":
        field.faults.append(Fault.of_rows(empty, f"Column {name} is required, but empty.", field.name, field.column))
    elif option.requirement_level == "important":
        field.context.notice("important_empty", f"Column {name} is important, but empty.", field.table, empty)
    # A value that does not even fit its type has its reason already.
    checked = ~np.logical_or.reduce([empty, *(fault.rows for fault in field.faults)])
    for position, rule in enumerate([*option.rules, *option.warnings]):
        field.stage = f"check {position}"
        failing, complaint, detail = _failing(field, rule, checked)
        if rule.error:
            complaint, detail = f"is not accepted: {rule.error}", ""
        if position < len(option.rules):
            field.fault(failing, complaint, detail)
        else:
            field.notice("warning", f"the value {complaint}", failing)


def _failing(field: Field, rule: rules.Rule, checked: Mask) -> tuple[Mask, str, Text | str]:
    text = field.column.text
    match rule:
        case rules.Unique():
            repeats, first, _ = find_repeats([text])
            failing = repeats & checked
            return (
                failing,
                "is not unique.",
                arrays.joined(" It first appears in ", row_names(field.table, first[failing]), "."),
            )
        case rules.Matches(pattern=pattern):
            passing = field.context.matcher(pattern).search(text, whole_value=True)
            complaint = f"does not match the pattern {quote(pattern)}."
        case rules.IsIn(values=values):
            listed = arrays.texts(values)
            if field.type in NUMERIC:  # "1.50" and "1.5" are one number
                listed, text = decimals.shortest(listed), decimals.shortest(text)
            passing, complaint = arrays.as_mask(pc.is_in(text, listed)), f"is not one of {listing(values)}."
        case rules.MinLength(threshold=length):
            passing, complaint = (
                arrays.as_index(pc.utf8_length(text)) >= length,
                f"is shorter than {length} characters.",
            )
        case rules.MaxLength(threshold=length):
            passing, complaint = arrays.as_index(pc.utf8_length(text)) <= length, f"is longer than {length} characters."
        case rules.MinValue(threshold=bound) | rules.MaxValue(threshold=bound):
            operator, words = (">=", "least") if isinstance(rule, rules.MinValue) else ("<=", "most")
            numbers = replace(field).read_numbers().values
            passing = decimals.compare(numbers, operator, decimals.constant(bound, len(text)))
            complaint = f"is not a number of at {words} {bound}."
        case rules.Holds(expression=expression):
            evaluator = Evaluator(field.table, field.context, expression, f"The rule of field {quote(field.name)}")
            passing = evaluator.test(checked)
            for fault in evaluator.faults:
                passing &= ~fault.rows
            complaint = f"does not satisfy {quote(expression)}."
    return checked & ~passing, complaint, ""
