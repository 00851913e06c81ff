"""Columns in the types that their fields give them, for files that have types."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.column import Column, ValueType

PLAIN_NUMBER = r"^(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)?$"
SPELLINGS = {"date": r"^(?:[0-9]{4}-[0-9]{2}-[0-9]{2})?$", "boolean": "^(?:true|false)?$"}
DECIMAL_DIGITS, WIDE_DECIMAL_DIGITS = 38, 76


def type_of(column: Column) -> ValueType:
    """A later step may have rewritten the values, which makes them text again."""
    if column.type in ("number", "integer"):
        is_whole = column.type == "integer" and not arrays.as_mask(pc.match_substring(column.text, ".")).any()
        if (column.numbers | ~arrays.filled(column.text)).all() and _all_match(column, PLAIN_NUMBER):
            return "integer" if is_whole else "number"
    elif column.type in ("date", "boolean") and _all_match(column, SPELLINGS[column.type]):
        return column.type
    return "text"


def _all_match(column: Column, pattern: str) -> bool:
    return all(arrays.slices(lambda text: bool(arrays.found(text, pattern).all()), column.text))


def typed_array(column: Column) -> pa.Array:
    """What no type can hold exactly is written as text."""
    if (kind := type_of(column)) == "text":
        return column.text
    values = pc.if_else(pc.equal(column.text, ""), None, column.text)
    for target in _arrow_types(kind, column.text):
        try:
            return values.cast(target)
        except pa.ArrowInvalid:
            continue
    return column.text


def _arrow_types(kind: ValueType, text: arrays.Text) -> list[pa.DataType]:
    if kind in ("date", "boolean"):
        return [pa.date32() if kind == "date" else pa.bool_()]
    unsigned = pc.ascii_ltrim(text, "-")
    point, length = arrays.as_index(pc.find_substring(unsigned, ".")), arrays.as_index(pc.binary_length(unsigned))
    scale = int((length - point - 1)[point >= 0].max(initial=0))
    digits = scale + int(max(point.max(initial=0), length[point < 0].max(initial=0)))
    types = [pa.int64()] if kind == "integer" else []
    if digits <= DECIMAL_DIGITS:
        return [*types, pa.decimal128(DECIMAL_DIGITS, scale)]
    return [pa.decimal256(WIDE_DECIMAL_DIGITS, scale)] if digits <= WIDE_DECIMAL_DIGITS else []
