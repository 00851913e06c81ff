"""Writes what a person chose for each of the project's fields as a supplier's own steps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from transformations.expressions.column import parse_column_expression
from transformations.names import fold
from transformations.suggest.accept import as_source
from transformations.suggest.header_units import conversion, for_that_column
from transformations.values.meanings import is_key_or_price

Json = dict[str, Any]
NOTHING = ""  # as a source, it leaves the field out


@dataclass
class Filling:
    """How one field is filled."""

    line: Mapping[str, Any]  # as `suggest_for_supplier` gave it, like the columns
    column: Mapping[str, Any] | None = None
    fixed: str = ""
    per: str = "1"  # the quantity that a price is for,
    per_column: Mapping[str, Any] | None = None  # or the column that says it
    spellings: dict[str, str] = field(default_factory=dict)
    unit: str = ""  # that the column's numbers are in

    @property
    def name(self) -> str:
        return str(self.line["name"])

    @property
    def is_filled(self) -> bool:
        return bool(self.column or self.fixed)

    @property
    def is_divided(self) -> bool:
        return self.is_filled and bool(self.per_column or self.per != "1")

    @property
    def source(self) -> Json:
        if self.column is None:
            return {"from": f"'{self.fixed}'" if self.fixed else NOTHING}
        source: Json = {"from": as_source(self.column["name"])}
        if dated := self.column.get("dated_columns"):
            source["dated_columns"] = dated
        if self.line["is_required"] or is_key_or_price(self.name):
            source |= {"needs_values": True} if self.column["samples"] else {}
        elif self.column["may_be_missing"]:
            source["required"] = False
        changes = list(self.column["padding"]) if self.line["type"] == "gtin" else []
        changes += [{"name": "map_values", "values": self.spellings}] if self.spellings else []
        return source | {"transformations": changes} if changes else source

    @property
    def conversion(self) -> list[Json]:
        return (conversion(self.unit, self.line["unit"]) or []) if self.column and self.unit else []

    @property
    def quantity(self) -> Json:
        return {"from": as_source(self.per_column["name"]) if self.per_column else f"'{self.per}'"}


def quantity_name(price: str) -> str:
    return f"{price} is for"


def first_steps(fillings: Sequence[Filling], format_name: str) -> list[Json]:
    empty = {"from": "''"}
    fields = [
        {"name": each.name, **(each.source if each.is_filled or each.line["is_listed"] else empty)} for each in fillings
    ]
    for own, each in zip(fields, fillings, strict=True):
        if each.column and each.conversion:
            own["exceptions"] = [for_that_column(each.column["name"], each.conversion)]
    if not (divided := [each for each in fillings if each.is_divided]):
        return [{"type": "mapping", "fields": fields}]
    for each in divided:
        # An exception has even a fixed quantity stored with each price, so another kind of file can bring its own.
        stored = {} if each.per_column else {"exceptions": [{"format": format_name}]}
        fields.append({"name": quantity_name(each.name), **each.quantity, **stored})
    names = [each.name for each in divided]
    divisions = [{"name": name, "expression": f"{_quoted(name)} / {_quoted(quantity_name(name))}"} for name in names]
    return [
        {"type": "mapping", "fields": fields},
        {"type": "compute", "fields": divisions, "drop": list(map(quantity_name, names))},
    ]


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def own_mapping(steps: Sequence[Json]) -> Json | None:
    return steps[0] if steps and steps[0]["type"] == "mapping" and steps[0].get("fields") else None


def divides(steps: Sequence[Json], price: str) -> bool:
    return any(each["name"] == quantity_name(price) for each in (own_mapping(steps) or {}).get("fields", []))


def with_further_file(
    steps: Sequence[Json], fillings: Sequence[Filling], format_name: str, is_update: bool
) -> list[Json]:
    """Each field gets an exception for that format, so the supplier's other files are read exactly as before."""
    changed = deepcopy(list(steps))
    if own_mapping(changed) is None:
        # So far, the files had the fields under their own names.
        fields = [{"name": each.name, "from": "PASS"} for each in fillings]
        changed.insert(0, {"type": "mapping", "fields": fields, "keep_unmapped": True})
    listed = {fold(each["name"]): each for each in changed[0]["fields"]}
    sources: dict[str, Json] = {
        name: {"from": NOTHING if is_update or each.get("from") == NOTHING else "''"}
        for name, each in listed.items()
        if _needs_file(each)
    }
    for each in (each for each in fillings if each.is_filled):
        if fold(each.name) not in listed:
            listed[fold(each.name)] = {"name": each.name, "from": NOTHING}
        sources[fold(each.name)] = source = each.source
        if each.conversion:
            source["transformations"] = each.conversion
        if divides(steps, each.name):
            sources[fold(quantity_name(each.name))] = each.quantity
        elif each.is_divided:
            source["transformations"] = [{"name": "multiply", "factor": float(1 / Decimal(each.per))}]
    for name, source in sources.items():
        exceptions = [{"format": format_name, **source}, *listed[name].get("exceptions", [])]
        listed[name] |= {"exceptions": exceptions}
    changed[0]["fields"] = list(listed.values())
    return changed


def _needs_file(field: Json) -> bool:
    """A fixed value that no kind of file changes holds for all of them."""
    source = parse_column_expression(field["name"] if field.get("from") is None else field["from"])
    return bool(field.get("exceptions") or source.columns or source.kind == "pass")
