"""A German supplier's price list, and the project and the supplier that take it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.catalogue import catalogue, join, normalization, replaced
from benchmarks.client import Client
from benchmarks.files import write_csv

HEADINGS = {
    "sku": "Artikelnummer",
    "description": "Langtext",
    "ean": "EAN",
    "brand": "Hersteller",
    "price": "Preis",
    "name": "Bezeichnung",
    "weight": "Gewicht",
    "stock": "Bestand",
    "colour": "Farbe",
}
CHECKS = normalization(
    sku={"requirement_level": "required"},
    ean={"type": "gtin", "transformations": [{"name": "pad", "fill": "0", "length": 13}]},
    price={"type": "number", "decimals": 2},
    weight={"type": "number"},
    valid_from={"type": "date"},
)
GUARDS = [{"column": "price", "rise_percent": 10, "fall_percent": 30}, {"column": "unit"}]


@dataclass
class PriceLists:
    """Editions of one list. Every four articles are the variants of a model."""

    rows: int
    folder: Path

    @cached_property
    def articles(self) -> pa.Table:
        table, nth = catalogue(self.rows, seed=18, shape="wordy"), np.arange(self.rows)
        shared = {name: table[name].take(nth // 4) for name in ("name", "description", "brand", "category")}
        colours = pa.array(["rot", "bleu", "grün", "black"]).take(nth % 4)
        table = replaced(table, colour=colours, **shared)
        return table.append_column("model", join("M", pa.array(nth // 4).cast(pa.string())))

    def every(self, nth: int) -> pa.Array:
        return pa.array(np.arange(self.rows) % nth == 0)

    def edition(self, number: int, rise: float = 0.01, nth: int = 10, **columns: pa.Array) -> pa.Table:
        """Each has raised every `nth` price once more."""
        prices = pc.add(self.articles["price"].cast(pa.float64()), 10)
        prices = pc.round(pc.if_else(self.every(nth), pc.multiply(prices, 1 + rise * number), prices), 2)
        return replaced(self.articles, price=prices.cast(pa.string()), **columns)

    def write(self, table: pa.Table, name: str = "preise.csv") -> Path:
        commas = {n: pc.replace_substring(table[n], ".", ",") for n in ("price", "weight") if n in table.column_names}
        return write_csv(in_german(replaced(table, **commas)), self.folder / name, separator=";")

    @property
    def mapping(self) -> dict[str, Any]:
        fields = [{"name": name, "from": HEADINGS.get(name, name)} for name in self.articles.column_names]
        return {"type": "mapping", "fields": fields}

    def add_supplier(self, client: Client, name: str, project: int) -> int:
        return client.create("suppliers/", name=name, project=project, steps=[self.mapping])


def in_german(table: pa.Table) -> pa.Table:
    return table.rename_columns([HEADINGS.get(name, name) for name in table.column_names])


def add_project(client: Client, name: str, *steps: dict[str, Any], **settings: object) -> int:
    return client.create("projects/", name=name, key=["sku"], guards=GUARDS, steps=[CHECKS, *steps], **settings)
