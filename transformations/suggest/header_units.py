"""Reads the unit in a column's name, such as Gewicht (kg), and proposes how its values reach a field's unit."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from transformations.messages.message import Message
from transformations.options.steps import NormalizationStep, Step
from transformations.options.units import UNCLEAR, Unit, find_unit, unit_named, units
from transformations.values.measures import exact_factor

Json = dict[str, Any]
IN_BRACKETS = re.compile(r"(?P<stem>.+?)[\s_]*[(\[]\s*(?:(?:in|en) )?(?P<unit>[^()\[\]]+)[)\]]\s*")
AT_THE_END = re.compile(r"(?P<stem>.+?)(?:[\s_,/-]+(?:(?:in|en)[\s_])?|(?<=[a-z])(?=[A-Z]))(?P<unit>[^\s_,/-]+)\s*")
# At the end of a name, these are more often an initial, a language or a word.
NO_UNITS = {"a", "b", "c", "d", "f", "h", "k", "n", "s", "to", "go", "mo", "ad", "an", "st", "mi", "nu", "ps", "gr"}
RATE = re.compile(r"(?i)[\W_](?:per|pro|je|par)$|pr(?:ice|eis|ix)")
NOT_CONVERTED = ("count", "share", "months")  # "Price/pc" is no number of pieces


@lru_cache(maxsize=4096)
def split_name(name: str, kind: str | None = None) -> tuple[str, Unit | None]:
    """The name without its unit, and that unit, if it is of this kind."""
    found = IN_BRACKETS.fullmatch(name) or AT_THE_END.fullmatch(name)
    if not found or (found.re is AT_THE_END and found["unit"].lower() in NO_UNITS):
        return name, None
    stem, unit = found["stem"], find_unit(found["unit"], kind)
    if unit is None or unit is UNCLEAR or (unit.kind != kind if kind else unit.kind in NOT_CONVERTED):
        return name, None
    # Weight/kg is in kilograms, but Weight/m is no length.
    is_rate = RATE.search(stem) or (unit.kind != "mass" and name[len(stem) :].lstrip().startswith("/"))
    return (name, None) if is_rate else (stem, unit)


def measure_units(steps: Sequence[Step]) -> dict[str, str]:
    fields = (field for step in reversed(steps) if isinstance(step, NormalizationStep) for field in step.fields)
    return {field.name: field.unit for field in fields if field.unit}


def unit_of_field(name: str, measured_in: str | None) -> Json | None:
    """As JSON: a measure field's unit, or else the one in the field's name."""
    unit = unit_named(measured_in) if measured_in else split_name(name)[1]
    return {"symbol": unit.symbol, "is_measure": bool(measured_in)} if unit else None


def conversion(symbol: str, field_unit: Mapping[str, Any]) -> list[Json] | None:
    """The transformations that take numbers in this unit to the field's. None if none do."""
    unit, to = unit_named(symbol), unit_named(field_unit["symbol"])
    if field_unit["is_measure"]:
        return [{"name": "add_unit", "unit": symbol}]
    if (exact := exact_factor(unit, to)) is None:
        return None
    factor = int(exact) if exact == int(exact) else float(exact)
    if Decimal(str(factor)) != exact:
        return None
    return [{"name": "multiply", "factor": factor}] if factor != 1 else []


def convertible_units(field_unit: Mapping[str, Any]) -> list[str]:
    kind = unit_named(field_unit["symbol"]).kind
    return [unit.symbol for unit in units() if unit.kind == kind and conversion(unit.symbol, field_unit) is not None]


def unit_of_column(column: str, field_unit: Mapping[str, Any] | None) -> str | None:
    """The unit in a column's name, if its values can be converted for the field."""
    unit = field_unit and split_name(column, unit_named(field_unit["symbol"]).kind)[1]
    return unit.symbol if field_unit and unit and conversion(unit.symbol, field_unit) is not None else None


def conversion_in_words(column: str, field_unit: Mapping[str, Any] | None) -> str:
    if not (field_unit and (symbol := unit_of_column(column, field_unit))) or symbol == field_unit["symbol"]:
        return ""
    return Message("proposed.conversion", unit=symbol, wanted=field_unit["symbol"])


def for_that_column(column: str, changes: list[Json]) -> Json:
    """As an exception, a conversion never reaches the files that fill the field from another column."""
    return {"with_columns": [column], "transformations": changes}
