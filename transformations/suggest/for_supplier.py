"""Proposes which column of one supplier's file fills each of the project's fields, and how it is converted."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pyarrow.compute as pc

from transformations.messages.message import Message
from transformations.names import fold
from transformations.steps.mapped_sources import dated_columns
from transformations.suggest.field_types import propose_type
from transformations.suggest.header_units import convertible_units, unit_of_column
from transformations.suggest.layout import LayoutField
from transformations.suggest.mappings import Pair, Source, Suggester, Suggestion
from transformations.suggest.new_layouts import TERMS, is_price, meaning_of
from transformations.suggest.spellings import usual_spellings
from transformations.table import arrays
from transformations.table.sparse import Sparse
from transformations.table.table import Table
from transformations.values.meanings import CURRENCIES

Json = dict[str, Any]
QUANTITIES = ("1", "10", "100", "1000")
MOST_SPELLINGS = 30
FIRST_CELLS = 1000
PER_QUANTITY = re.compile(r"(?:/|\b(?:per|pro|je|par|les))\s*(1[.,]?000|100|10)\b", re.IGNORECASE)


def suggest_for_supplier(
    table: Table,
    fields: Sequence[LayoutField],
    earlier: Sequence[Pair] = (),
    spelt: Mapping[str, Sequence[str]] | None = None,
    *,
    has_unit_prices: bool = False,
) -> Json:
    """`spelt` has each field's spellings so far. With `has_unit_prices`, the reader has already divided them."""
    suggester = Suggester(table, earlier, units={field.name: field.unit for field in fields})
    sources = {source.name: source for source in suggester.sources}
    columns = {name: _column(table, source) for name, source in sources.items()}
    lines = []
    for field, found in zip(fields, suggester.suggest([field.name for field in fields]), strict=True):
        if meaning_of(field.name) == "title" and len(found.candidates) == 1:  # such as the file's only description
            found = Suggestion(field.name, found.candidates[0], Message("proposed.near"))
        if not found.source and not found.candidates and (twins := suggester.empty_twins(field.name)):
            found = Suggestion(field.name, twins[0], Message("proposed.empty_synonym"))  # the next file may fill it
        line = asdict(field) | asdict(found) | {"is_price": is_price(field.name, field.type), "fixed": "", "per": "1"}
        line["is_price_unit"] = meaning_of(field.name) == "price_unit"
        if found.source and field.type:
            line["caution"] = propose_type(table, sources[found.source], None, field.type).caution  # type: ignore[arg-type]
        if field.options or (meaning_of(field.name) in TERMS and not line["is_price_unit"]):
            preferred = [*field.options, *(spelt or {}).get(field.name, ())]
            line["usual"] = usual_spellings([each for own in columns.values() for each in own["values"]], preferred)
        if field.unit:
            line["units"] = convertible_units(field.unit)
            line["stated_units"] = [unit_of_column(name, field.unit) or "" for name in columns]
        lines.append(line)
    _propose_terms(lines, columns, suggester, has_unit_prices)
    return {"lines": lines, "columns": list(columns.values())}


def _column(table: Table, source: Source) -> Json:
    values = {fold(value): value for value in _few_values(table.columns[source.name].text)}
    could_be_gtin = any(re.fullmatch("[0-9]{8,14}", value) for value in source.traits.samples)
    per = PER_QUANTITY.search(source.name)
    return {
        "name": source.name,
        "samples": source.traits.samples,
        "values": [value for value in values.values() if len(value) <= 40],
        "per": re.sub("[.,]", "", per[1]) if per else "1",
        "padding": propose_type(table, source, None, "gtin").padding if could_be_gtin else [],
        "may_be_missing": table.open_ended,
        "dated_columns": dated_columns(source.name, table.columns),
    }


def _few_values(text: arrays.Text) -> list[str]:
    """None of a column that has many, as its first cells mostly show."""
    is_long = len(text) > 10 * FIRST_CELLS and not isinstance(text, Sparse)
    for cells in map(arrays.trimmed, [text.slice(0, FIRST_CELLS), text] if is_long else [text]):
        if len(distinct := pc.unique(arrays.whole(arrays.kept(cells, arrays.filled(cells))))) > MOST_SPELLINGS:
            return []
    return list(distinct.to_pylist())


def _propose_terms(lines: list[Json], columns: Json, suggester: Suggester, has_unit_prices: bool) -> None:
    """Prices are brought to one unit where the layout allows it, so that suppliers can be compared."""
    unit = next((line for line in lines if line["is_price_unit"]), None)
    quantity = unit["source"] if unit else suggester.suggest(["price_unit"])[0].source
    values = columns[quantity]["values"] if quantity else []
    divides = bool(values) and set(values) <= set(QUANTITIES) and (unit is None or unit["default"] == "1")
    if unit and (divides or has_unit_prices):
        unit |= {"source": None, "reason": "", "candidates": [], "caution": ""}
    prices = [line for line in lines if line["is_price"]]
    for line in prices:
        if divides and not has_unit_prices:
            line["per_column"] = quantity
        elif line["source"] and not (unit and unit["source"]):
            line["per"] = columns[line["source"]]["per"]
    readings = (source.reading for source in suggester.sources if source.name in [line["source"] for line in prices])
    named = {reading.qualifier for reading in readings} & set(CURRENCIES.values())
    for line in lines:
        if meaning_of(line["name"]) == "currency" and not line["source"] and len(named) == 1:
            line["fixed"] = min(named).upper()
