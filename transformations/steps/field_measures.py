"""The measure type: a number with a unit becomes a number in the field's unit."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.messages.message import Message
from transformations.options.steps import NormalizedField
from transformations.options.units import UNCLEAR, Unit, find_unit, unit_named
from transformations.steps.field import Field
from transformations.steps.field_values import numbers_of, reject_doubtful_numbers
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Writer
from transformations.table.rejects import quoted
from transformations.values import measures


def reads_as_measure(field: Field) -> Mask:
    """Text transformations leave these alone: in capitals, 5 mW would be a billion times as much."""
    number, spelt = measures.split(field.column.text)
    is_known = arrays.each_distinct(spelt, lambda unit: not unit or find_unit(unit) is not None, pa.bool_())
    return arrays.filled(number) & arrays.as_mask(is_known)


def add_unit(field: Field, unit: str) -> None:
    number, spelt = measures.split(text := field.column.text)
    bare = arrays.filled(number) & ~arrays.filled(spelt)
    with_unit = arrays.patched(text, bare, lambda numbers: arrays.joined(arrays.trimmed(numbers), f" {unit}"))
    field.column = field.column.with_text(with_unit)


def measured(field: Field, option: NormalizedField) -> Text:
    """The numbers in the field's unit. Where there is none, the cell is empty or its row has a fault."""
    assert option.unit
    to, column = unit_named(option.unit), field.column
    stated = [
        field.table.column(name, Message("needed_by.unit", name=field.name)) for name in [option.unit_from] if name
    ]
    digits, own = measures.split(column.text)
    # A cell's own unit comes first, then that in the other column, then the default.
    for fallback in (*(arrays.trimmed(other.text) for other in stated), *filter(None, [option.default_unit])):
        own = pc.if_else(pc.equal(own, ""), fallback, own)
    spelt = arrays.whole(own).dictionary_encode()
    index, spellings = arrays.as_index(spelt.indices), spelt.dictionary.to_pylist()
    found = [find_unit(each, to.kind) for each in spellings]
    units = [unit if unit and unit.kind == to.kind else to for unit in found]

    is_fraction = arrays.found(digits, measures.IS_FRACTION)
    is_halved = np.array([unit.symbol in measures.HALVED for unit in units], bool)[index]
    plain = arrays.patched(digits, is_fraction, lambda some: arrays.each_distinct(some, measures.from_fraction))
    plain = arrays.patched(plain, is_fraction & ~is_halved, lambda some: arrays.repeated("", len(some)))
    # The rows' faults name the cells as they are, but their numbers alone are read.
    bare = replace(column, text=plain.fill_null(""), known=column.numbers | (is_fraction & arrays.filled(plain)))
    reading = replace(field, column=bare.written_by(Writer.CALCULATION, is_fraction))
    numbers = numbers_of(reading)
    field.column = replace(column, proved=reading.column.proved).fed_by([column, *stated])

    is_number = numbers.valid | numbers.ambiguous
    _reject_other_text(field, arrays.filled(column.text) & ~is_number)
    complaints = [_complaint(spelling, unit, to) for spelling, unit in zip(spellings, found, strict=True)]
    for key in dict.fromkeys(filter(None, complaints)):
        rows = is_number & np.array([each == key for each in complaints], bool)[index]
        is_number = is_number & ~rows
        names = quoted(spelt.dictionary.take(pa.array(index[rows])))
        field.fault(rows, Message(key, **field.about, unit="…", wanted=option.unit), unit=names)
    reject_doubtful_numbers(field, numbers, is_number)
    values = field.within_digits(pc.if_else(pa.array(is_number), numbers.values, None))
    values, rounded = measures.converted(values, units, index, to)
    if option.decimals is None:
        field.tell(Message("rounded.conversion", name=field.name, unit=option.unit), rounded)
    return values


def _complaint(spelling: str, unit: Unit | None, to: Unit) -> str | None:
    if unit is None:
        return "not_a_measure.unknown_unit" if spelling else "not_a_measure.no_unit"
    if unit is UNCLEAR:
        return "not_a_measure.unclear_unit"
    return None if unit.kind == to.kind else "not_a_measure.other_kind"


def _reject_other_text(field: Field, rows: Mask) -> None:
    if rows.any():
        is_range = rows & arrays.found(field.column.text, measures.RANGE)
        field.fault(is_range, Message("not_a_measure.range", **field.about))
        field.fault(rows & ~is_range, Message("not_a_measure", **field.about))
