"""Applies transformations to a field, each only to the values that it is meant for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pyarrow.compute as pc

from transformations.messages.message import Message
from transformations.options import transformations as options
from transformations.steps.field import Field
from transformations.steps.field_measures import add_unit
from transformations.steps.field_values import (
    numbers_of,
    reject_doubtful_numbers,
    tell_currency,
)
from transformations.steps.types import reads_as_its_type
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column, Writer
from transformations.values import case, decimals, markup, text
from transformations.values.choices import look_up
from transformations.values.gtin import shortened_by_excel
from transformations.values.patterns import Matcher

Change = Callable[[Text], Text]


def transform(field: Field, transformations: Sequence[options.Transformation]) -> None:
    waiting: list[Change] = []
    for position, option in enumerate(transformations):
        field.stage = str(position)
        if field.is_typed:
            # White space alone is empty here: padded with zeros, it would become a valid GTIN.
            field.column = field.column.where(arrays.blank(field.column.text), Column.of("", len(field.column)))
        if (change := _respelling(option)) is None:
            _apply(field, option)
            continue
        waiting.append(change)
        # Where no value is spared, a slice goes through several in one go, and only the last result is stored.
        is_plain = not field.is_typed and field.column.known is None
        if not (is_plain and any(map(_respelling, transformations[position + 1 : position + 2]))):
            _change_text(field, partial(arrays.in_slices, partial(_in_turn, waiting)))
            waiting = []
    if transformations:
        field.context.budget.hold(arrays.size_of(field.column.text))


def _respelling(option: options.Transformation) -> Change | None:
    match option:
        case options.Capitalize(which=which, mode=mode):
            return partial(case.capitalize, which=which, strict=mode == "strict")
        case options.TrimWhitespaces(multiple=multiple):
            return partial(text.trim, multiple=multiple)
    return None


def _in_turn(changes: Sequence[Change], values: Text) -> Text:
    for change in changes:
        values = change(values)
    return values


def _apply(field: Field, option: options.Transformation) -> None:
    column = field.column
    match option:
        case options.Pad(fill=fill, length=length, direction=direction):
            if not field.is_typed:
                field.fault(shortened_by_excel(column.text), Message("shortened_by_excel", **field.about))
            _change_text(field, lambda values: text.pad(values, fill, length, direction))
        case options.Regex():
            matcher = field.context.matcher(option.pattern, option.flag_bits)
            _change_text(field, lambda values: _substitute(values, matcher, option))
        case options.Multiply(factor=factor):
            _change_numbers(field, "multiply", lambda numbers: _multiply(numbers, factor))
        case options.Round(decimals=digits):
            _change_numbers(field, "round", lambda numbers: decimals.rounded(numbers, digits))
        case options.AddUnit(unit=unit):
            add_unit(field, unit)
        case options.Empty(values=listed):
            field.column = column.with_text(arrays.in_slices(lambda part: text.emptied(part, listed), column.text))
        case options.SetValue(replacement=replacement):
            fixed = Column.of(replacement, len(column))
            field.column = replace(column, text=fixed.text, known=fixed.known, writers=fixed.writers)
        case options.MapValues(values=entries, match_case=match_case):
            mapped = column.with_text(pc.coalesce(look_up(column.text, entries, match_case=match_case), column.text))
            field.column = mapped.written_by(Writer.USER, arrays.as_mask(pc.not_equal(mapped.text, column.text)))
        case options.StripHtml():
            field.column = column.with_text(arrays.in_slices(markup.strip_html, column.text))


def _change_text(field: Field, change: Change) -> None:
    column, spared = field.column, reads_as_its_type(field)
    if column.known is not None and field.type != "string":
        # A number cell has no spelling to mend. A whole one may be a code that has lost its zeros.
        spared = spared | (column.known & column.rows_of(Writer.SUPPLIER) & decimals.has_point(column.text))
    field.column = column.with_text(arrays.patched(column.text, ~spared, change))


def _substitute(values: Text, matcher: Matcher, option: options.Regex) -> Text:
    changed = matcher.substitute(values, option.substitution)
    stays = arrays.filled(values)
    if option.force:
        stays &= matcher.search(values)
    return changed if stays.all() else arrays.chosen(stays, changed, "")


def _change_numbers(field: Field, action: str, change: Change) -> None:
    filled = ~arrays.blank(field.column.text)
    if field.type == "string":
        field.tell(Message("not_a_number.string", name=field.name, action=action), filled)
        return
    numbers = numbers_of(field)
    reject_doubtful_numbers(field, numbers)
    tell_currency(field, numbers)
    skipped = filled & ~(numbers.valid | numbers.ambiguous | numbers.mixed)
    field.tell(Message("not_a_number.skipped", name=field.name, action=action), skipped)
    field.column = field.column.with_numbers(field.within_digits(change(field.within_digits(numbers.values))))


def _multiply(numbers: Text, factor: float) -> Text:
    def keep_one_decimal(given: Text, product: Text) -> Text:
        lost = (isinstance(factor, float) or decimals.has_point(given)) & ~decimals.has_point(product)
        return arrays.patched(product, lost, lambda whole: arrays.joined(whole, ".0"))

    if numbers.null_count == len(numbers):
        return numbers
    product = decimals.calculate(numbers, "*", decimals.constant(factor, len(numbers)))
    return arrays.in_slices(keep_one_decimal, numbers, product)
