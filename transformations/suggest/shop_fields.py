"""Proposes which of a project's fields fill a shop's columns, by their names and types."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transformations.names import fold
from transformations.values.meanings import CURRENCIES, read_name, words_of

Json = Mapping[str, Any]
PRICES = ("sales_price", "price", "retail_price", "list_price", "gross_price", "net_list_price")
CODES, TITLES, TEXTS = ("sku", "reference", "id"), ("title", "name"), ("long_description", "description")
WEIGHTS = ("gross_weight", "weight", "net_weight")
# Each column of a system, with the meanings that may fill it in order of preference. A weight's unit must be known.
COLUMNS: dict[str, dict[str, tuple[str, ...]]] = {
    "shopify": {
        "Variant SKU": CODES,
        "Title": TITLES,
        "Body (HTML)": TEXTS,
        "Vendor": ("brand", "manufacturer"),
        "Type": ("category",),
        "Tags": ("tags",),
        "Variant Price": PRICES,
        "Cost per item": ("purchase_price",),
        "Variant Barcode": ("ean",),
        "Variant Inventory Qty": ("stock",),
        "Variant Grams": tuple(f"{weight} g" for weight in WEIGHTS),
    },
    "woocommerce": {
        "SKU": CODES,
        "Name": TITLES,
        "Description": TEXTS,
        "Brands": ("brand", "manufacturer"),
        "Categories": ("category",),
        "Tags": ("tags",),
        "Regular price": PRICES,
        "Sale price": (),
        "GTIN, UPC, EAN, or ISBN": ("ean",),
        "Stock": ("stock",),
        "Weight (kg)": tuple(f"{weight} kg" for weight in WEIGHTS),
    },
}
BY_SPELLING = {
    "image": r"(main |additional |product )?(image|picture|photo|bild|bilder|cover)s?( (url|link)s?)?( ?\d+)?",
    "parent": r"parent( (sku|code|id))?|item group id|(product )?model code",
    "tags": "tags|keywords",
}


@dataclass(frozen=True)
class ProjectField:
    name: str
    options: Json  # what normalization steps say of it

    @property
    def meaning(self) -> str:
        if self.options.get("type") == "gtin":
            return "ean"
        words = " ".join(words_of(self.name))
        if spelt := next((key for key, pattern in BY_SPELLING.items() if re.fullmatch(pattern, words)), None):
            return spelt
        reading = read_name(self.name, as_target=True)
        if reading.meaning is None or self.options.get("type") in ("date", "boolean"):
            return ""
        if reading.meaning.key in WEIGHTS:
            return f"{reading.meaning.key} {self.options.get('unit') or reading.qualifier}"
        in_cents = reading.meaning.is_price and reading.qualifier.startswith("c") and reading.qualifier != "chf"
        return "" if in_cents else reading.meaning.key


class ProjectFields:
    """The columns that a project's steps name, as they leave the last step."""

    def __init__(self, steps: Sequence[Json]) -> None:
        known: dict[str, ProjectField] = {}
        self.variants: Json = {}
        for step in steps:
            listed = step.get("fields", [])
            earlier = known
            if step["type"] == "mapping" and listed and not step.get("keep_unmapped"):
                known = {}
            named = [*step.get("take", []), *([step["name"]] if "name" in step else [])]
            for field in (*listed, *({"name": name} for name in named)):
                before = earlier.get(fold(field.get("from") or field["name"]))
                options = {**(before.options if before else {}), **(field if step["type"] == "normalization" else {})}
                known[fold(field["name"])] = ProjectField(field["name"], options)
            for name in step.get("drop", []):
                known.pop(fold(name), None)
            self.variants = step if step["type"] == "variants" else self.variants
        self.fields = list(known.values())

    def meaning(self, *meanings: str) -> list[str]:
        return [field.name for meaning in meanings for field in self.fields if field.meaning == meaning]

    def first(self, *meanings: str) -> str:
        return next(iter(self.meaning(*meanings)), "")

    @property
    def parent(self) -> str:
        return self.variants.get("name") or self.first("parent")

    @property
    def axes(self) -> list[str]:
        return self.variants.get("axes") or (self.meaning("colour", "size") if self.parent else [])

    @property
    def shared(self) -> list[str]:
        likely = self.meaning(*TITLES, *TEXTS, "brand", "manufacturer", "category") if self.parent else []
        return self.variants.get("shared") or likely

    def akeneo_column(self, field: ProjectField) -> str:
        """Empty for a field that has a place of its own in the file."""
        if field.name in (self.parent, "mode") or field.meaning == "image":
            return ""
        for column, meanings in (("sku", CODES), ("name", TITLES), ("categories", ("category",))):
            if field.name == self.first(*meanings):
                return column
        words = words_of(field.name)
        if field.meaning.endswith("price") and len(words) > 1 and words[-1] in CURRENCIES:
            return f"{'_'.join(words[:-1])}-{CURRENCIES[words[-1]].upper()}"
        return "_".join(words)
