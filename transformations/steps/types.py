"""Field types: each reads its values, writes them in one spelling and rejects the rest."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations.names import listing
from transformations.options.steps import NormalizedField
from transformations.steps.field import Field
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.values import decimals
from transformations.values.dates import read_dates
from transformations.values.gtin import check_gtins, shortened_by_excel
from transformations.values.numbers import read_numbers
from transformations.values.text import look_up

BOOLEANS = {
    **dict.fromkeys(("true", "yes", "ja", "oui", "1", "wahr", "vrai"), "true"),
    **dict.fromkeys(("false", "no", "nein", "non", "0", "falsch", "faux"), "false"),
}


def reads_as_its_type(field: Field) -> Mask:
    """The values that text transformations leave alone. Doubtful ones too: eating their mark would hide the doubt."""
    column = field.column

    def settle(question: str, evidence: Iterable[str]) -> frozenset[str]:
        return field.settle(f"text_{question}", evidence)

    match field.type:
        case "number" | "integer":
            whole = field.type == "integer"
            numbers = read_numbers(column, settle, separator=field.decimal_separator, integer=whole, codes=True)
            fits = numbers.valid & ~decimals.has_point(decimals.shortest(numbers.values)) if whole else numbers.valid
            return fits | numbers.ambiguous
        case "date":
            dates = read_dates(column, settle, field.input_format)
            return arrays.as_mask(dates.values.is_valid()) | dates.ambiguous
        case "boolean":
            return arrays.as_mask(look_up(column.text, BOOLEANS).is_valid())
    return np.zeros(len(column), bool)


def apply_type(field: Field, option: NormalizedField) -> None:
    field.stage = "type"
    if field.type == "string":
        field.column = field.column.as_text()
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
            _write(field, look_up(text, BOOLEANS), "is not yes or no (true/false, yes/no, ja/nein, oui/non or 1/0).")
        case "select":
            _write(
                field,
                look_up(text, {name: name for name in option.options}),
                f"is not one of {listing(option.options)}.",
            )
        case "gtin":
            _as_gtin(field)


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


def _as_gtin(field: Field) -> None:
    text = field.column.text
    shaped, right = check_gtins(text)
    if (misshapen := arrays.filled(text) & ~shaped).any():
        shortened = shortened_by_excel(text)
        field.fault(shortened, "is not a GTIN: Excel has cut off its last digits. Ask for the column as text.")
        field.fault(misshapen & ~shortened, "is not a GTIN, which has 8, 12, 13 or 14 digits.")
    field.fault(shaped & ~right, "is not a GTIN: its check digit is wrong.")
    zeros = right & ~arrays.filled(pc.ascii_ltrim(text, "0"))
    field.notice("gtin_of_zeros", "a GTIN of zeros only passes the check, but identifies no product.", zeros)
    field.column = replace(field.column, known=None)


def _as_date(field: Field) -> None:
    dates = read_dates(field.column, field.settle, field.input_format)
    field.notice("time_dropped", "the time of day was dropped.", dates.timed)
    field.notice("short_year", "two-digit years were read as 1969 to 2068.", dates.short_year)
    field.fault(dates.ambiguous, 'could start with the day or with the month. Set "input_format" for this field.')
    _write(field, dates.values, 'is not a date. For an unusual spelling, set "input_format".', dates.ambiguous)
