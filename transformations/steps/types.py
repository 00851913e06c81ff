"""Field types: each reads its values, writes them in one spelling and rejects the rest."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Mask, Text
from transformations.names import listing
from transformations.options.steps import NormalizedField
from transformations.steps.field import Field
from transformations.values import decimals
from transformations.values.dates import read_dates
from transformations.values.gtin import check_gtins
from transformations.values.numbers import looks_numeric, read_numbers
from transformations.values.text import look_up

BOOLEANS = {
    **dict.fromkeys(("true", "yes", "ja", "oui", "1", "wahr", "vrai"), "true"),
    **dict.fromkeys(("false", "no", "nein", "non", "0", "falsch", "faux"), "false"),
}


def reads_as_its_type(field: Field) -> Mask:
    """The values that text transformations leave alone."""
    column = field.column
    match field.type:
        case "number":
            return looks_numeric(column)
        case "integer":
            numbers = read_numbers(column, field.settle, separator=field.decimal_separator, integer=True, codes=True)
            return looks_numeric(column) & ~decimals.has_point(decimals.shortest(numbers.values))
        case "date":
            dates = read_dates(column, field.settle, field.input_format)
            return arrays.as_mask(dates.values.is_valid()) | dates.ambiguous
        case "boolean":
            return arrays.as_mask(look_up(column.text, BOOLEANS).is_valid())
    return np.zeros(len(column), bool)


def apply_type(field: Field, option: NormalizedField) -> None:
    field.stage = "type"
    if field.type == "string":
        field.column = replace(field.column, known=None)
    if field.type in (None, "string"):
        return
    field.column = field.column.with_text(arrays.in_slices(arrays.trimmed, field.column.text))
    text = field.column.text
    match field.type:
        case "number" | "integer":
            _as_number(field, option.decimals)
        case "date":
            _as_date(field)
        case "boolean":
            _write(field, look_up(text, BOOLEANS), "is not yes or no (true/false, yes/no, ja/nein, oui/non or 1/0).")
        case "select":
            _write(
                field,
                look_up(text, {name: name for name in option.options}),
                f"is not one of {listing(option.options)}.",
            )
        case "gtin":
            shaped, right = check_gtins(text)
            field.fault(arrays.filled(text) & ~shaped, "is not a GTIN, which has 8, 12, 13 or 14 digits.")
            field.fault(shaped & ~right, "is not a GTIN: its check digit is wrong.")
            field.column = replace(field.column, known=None)


def _write(field: Field, values: Text, complaint: str, explained: Mask | None = None) -> None:
    unread = arrays.filled(field.column.text) & arrays.as_mask(values.is_null())
    field.fault(unread if explained is None else unread & ~explained, complaint)
    field.column = replace(field.column, text=pc.coalesce(values, field.column.text), known=None)


def _as_number(field: Field, digits: int | None) -> None:
    numbers = field.read_numbers()
    mixed = numbers.mixed
    field.fault(
        numbers.ambiguous, 'could hold a decimal mark or a thousands mark. Set "decimal_separator" for this field.'
    )
    field.fault(mixed, f"is in one of several currencies in this column ({listing(sorted(numbers.currencies))}).")
    field.fault(arrays.filled(field.column.text) & ~numbers.valid & ~numbers.ambiguous & ~mixed, "is not a number.")
    values = arrays.in_slices(decimals.shortest, numbers.values)
    if field.type == "integer":
        field.fault(decimals.has_point(values), "is not a whole number.")
    if digits is not None:
        longer = arrays.found(values, rf"\.[0-9]{{{digits + 1}}}") & (field.type == "number")
        field.notice("rounded", f"values were rounded to {digits} decimals.", longer)
        values = decimals.rounded(values, digits)
    field.column = field.column.with_numbers(values)


def _as_date(field: Field) -> None:
    dates = read_dates(field.column, field.settle, field.input_format)
    field.notice("time_dropped", "the time of day was dropped.", dates.timed)
    field.notice("short_year", "two-digit years were read as 1969 to 2068.", dates.short_year)
    field.fault(dates.ambiguous, 'could start with the day or with the month. Set "input_format" for this field.')
    _write(field, dates.values, 'is not a date. For an unusual spelling, set "input_format".', dates.ambiguous)
