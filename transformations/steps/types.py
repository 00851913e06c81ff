"""Field types: each reads its values, writes them in one spelling and rejects the rest."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations.messages.message import Message
from transformations.options.steps import FieldType, NormalizedField
from transformations.steps.field import NUMERIC, Field
from transformations.steps.field_choices import as_choice
from transformations.steps.field_measures import measured, reads_as_measure
from transformations.steps.field_values import (
    dates_of,
    numbers_of,
    reject_doubtful_dates,
    reject_doubtful_numbers,
    tell_currency,
)
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import ValueType
from transformations.values import decimals
from transformations.values.addresses import read_addresses
from transformations.values.choices import look_up
from transformations.values.gtin import check_gtins, shortened_by_excel

BOOLEANS = {
    **dict.fromkeys(("true", "yes", "ja", "oui", "1", "wahr", "vrai"), "true"),
    **dict.fromkeys(("false", "no", "nein", "non", "0", "falsch", "faux"), "false"),
}


def reads_as_its_type(field: Field) -> Mask:
    """The values that text transformations leave alone. Doubtful ones too: eating their mark would hide the doubt."""
    column = field.column
    match field.type:
        case "number" | "integer":
            whole, numbers = field.type == "integer", numbers_of(replace(field), "text")
            fits = numbers.valid & ~decimals.has_point(decimals.shortest(numbers.values)) if whole else numbers.valid
            return fits | numbers.ambiguous
        case "date":
            dates = dates_of(field, "text")
            return arrays.as_mask(dates.values.is_valid()) | dates.ambiguous
        case "measure":
            return reads_as_measure(field)
        case "boolean":
            return arrays.as_mask(look_up(column.text, BOOLEANS).is_valid())
    return np.zeros(len(column), bool)


def apply_type(field: Field, option: NormalizedField) -> None:
    field.stage = "type"
    if field.type == "string":
        field.column = field.column.as_text()
    if field.type:
        field.column = replace(field.column, type=_value_type(field.type))
    if not field.is_typed:
        return
    field.column = field.column.with_text(arrays.in_slices(arrays.trimmed, field.column.text))
    text = field.column.text
    match field.type:
        case "number" | "integer":
            _as_number(field, option.decimals)
        case "date":
            _as_date(field)
        case "boolean":
            _write(field, look_up(text, BOOLEANS), Message("not_a_boolean", **field.about))
        case "select" | "category":
            as_choice(field, option)
        case "measure":
            _write_numbers(field, measured(field, option), option.decimals)
        case "url":
            addresses, several = read_addresses(text, option.separator, multiple=option.multiple)
            field.fault(several & (not option.multiple), Message("not_a_url.several", **field.about))
            _write(field, addresses, Message("not_a_url", **field.about), several)
        case "gtin":
            _as_gtin(field)


def _value_type(field_type: FieldType) -> ValueType:
    if field_type in ("integer", "date", "boolean"):
        return field_type
    return "number" if field_type in NUMERIC else "text"


def _write(field: Field, values: Text, complaint: Message, explained: Mask | None = None) -> None:
    unread = arrays.filled(field.column.text) & arrays.as_mask(values.is_null())
    field.fault(unread if explained is None else unread & ~explained, complaint)
    field.column = replace(field.column, text=pc.coalesce(values, field.column.text), known=None)


def _as_number(field: Field, digits: int | None) -> None:
    numbers = numbers_of(field)
    reject_doubtful_numbers(field, numbers)
    tell_currency(field, numbers)
    unread = arrays.filled(field.column.text) & ~numbers.valid & ~numbers.ambiguous & ~numbers.mixed
    field.fault(unread, Message("not_a_number", **field.about))
    values = arrays.in_slices(decimals.shortest, numbers.values)
    if field.type == "integer":
        field.fault(decimals.has_point(values), Message("not_whole", **field.about))
    _write_numbers(field, values, digits)


def _write_numbers(field: Field, values: Text, digits: int | None) -> None:
    if digits is not None:
        longer = arrays.found(values, rf"\.[0-9]{{{digits + 1}}}") & (field.type != "integer")
        field.tell(Message("rounded", name=field.name, digits=digits), longer)
        values = decimals.rounded(values, digits)
    field.column = field.column.with_numbers(values)


def _as_gtin(field: Field) -> None:
    text = field.column.text
    shaped, right = check_gtins(text)
    if (misshapen := arrays.filled(text) & ~shaped).any():
        shortened = shortened_by_excel(text)
        field.fault(shortened, Message("not_a_gtin.shortened", **field.about))
        field.fault(misshapen & ~shortened, Message("not_a_gtin.length", **field.about))
    field.fault(shaped & ~right, Message("not_a_gtin.check_digit", **field.about))
    zeros = right & ~arrays.filled(pc.ascii_ltrim(text, "0"))
    field.tell(Message("gtin_of_zeros", name=field.name), zeros)
    field.column = replace(field.column, known=None)


def _as_date(field: Field) -> None:
    dates = dates_of(field)
    field.tell(Message("time_dropped", name=field.name), dates.timed)
    field.tell(Message("short_year", name=field.name), dates.short_year)
    reject_doubtful_dates(field, dates)
    stated = field.input_format and Message("not_a_date.stated", **field.about, form=field.input_format)
    _write(field, dates.values, stated or Message("not_a_date", **field.about), dates.ambiguous)
