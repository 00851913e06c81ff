"""What a new project starts with: the ready-made article layout, or the fields of the user's own export."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from transformations.suggest.field_types import propose_type
from transformations.suggest.mappings import Suggester
from transformations.table import arrays
from transformations.table.table import Table
from transformations.values.meanings import read_name, spelling

Json = dict[str, Any]
PRICE_LIMITS = {"rise_percent": 10, "fall_percent": 30}
TERMS = ("currency", "price_unit", "order_unit", "unit", "sales_unit")  # what a price is in, and what it is for
ARTICLE_KEY = ["sku"]
ARTICLE_FIELDS: list[Json] = [
    {"name": "sku", "type": "string", "requirement_level": "required"},
    {"name": "title", "type": "string"},
    {"name": "gtin", "type": "gtin"},
    {"name": "manufacturer", "type": "string"},
    {"name": "manufacturer_sku", "type": "string"},
    {"name": "price", "type": "number", "requirement_level": "important"},
    {"name": "currency", "type": "string"},
    {"name": "price_unit", "type": "number", "default": "1"},
    {"name": "order_unit", "type": "string"},
    {"name": "stock", "type": "number"},
]


def steps_for(fields: Sequence[Json]) -> list[Json]:
    return [{"type": "normalization", "transformations": [{"name": "trim_whitespaces"}], "fields": list(fields)}]


def meaning_of(name: str) -> str:
    meaning = read_name(name, as_target=True).meaning
    return meaning.key if meaning else ""


def is_price(name: str, field_type: str | None = None) -> bool:
    """Generously, since a needless guard costs less than a missing one."""
    if meaning := meaning_of(name):
        return meaning.endswith("price")
    return field_type == "number" and any(word in spelling(name) for word in ("price", "preis", "prix", "cost"))


def usual_guards(fields: Sequence[Json]) -> list[Json]:
    guards = [{"column": each["name"], **PRICE_LIMITS} for each in fields if is_price(each["name"], each.get("type"))]
    return guards + [{"column": each["name"]} for each in fields if meaning_of(each["name"]) in TERMS]


def fields_of_sample(table: Table) -> list[Json]:
    return [
        {"name": source.name, "type": propose_type(table, source, None).type, "samples": source.traits.samples}
        for source in Suggester(table).sources
    ]


def has_decimal_comma(table: Table, fields: Sequence[Json]) -> bool:
    """Three digits after a mark prove nothing, so they do not count."""
    numbers = [table.columns[each["name"]].text for each in fields if each["type"] == "number"]
    comma, point = (
        sum(int(arrays.found(text, rf"[0-9]{mark}(?:[0-9]{{1,2}}|[0-9]{{4,}})$").sum()) for text in numbers)
        for mark in (",", r"\.")
    )
    return comma > point
