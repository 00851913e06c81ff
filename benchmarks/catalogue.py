"""A made-up catalogue of 20 columns in two shapes, the same for the same seed, and the standard job on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NOUNS = ["écrou", "câble", "Dübel", "hinge", "Bürste", "clamp", "équerre", "valve", "Säge", "bolt", "prise", "fuse"]
WORDS = ["zinc", "inox", "grün", "léger", "M8", "2.5mm", "IP65", "für", "à", "set", "robust", "USB", "doré", "XL"]
PROSE = [*WORDS, "with", "and", "für den Außenbereich", "galvanised", "résistant", "mounting", "DIN 933", "of", "Länge"]
BRANDS = ["Volta", "lumen", "Würfel", "éclair", "Nordbau", "kestrel", "Tøft", "acme"]
NUMERIC = ("ean", "price", "weight", "stock", "width", "height", "pack", "vat")
SHAPES = ("terse", "wordy")  # short descriptions and long codes, or the reverse

TRANSFORMATIONS: dict[str, list[dict[str, Any]]] = {
    "description": [{"name": "trim_whitespaces", "multiple": True}, {"name": "capitalize"}],
    "ean": [{"name": "pad", "fill": "0", "length": 13}],
    "tariff": [{"name": "regex", "pattern": r"^(\d{8})(\d{2})$", "substitution": r"\1"}],
    "brand": [{"name": "capitalize", "which": "all"}],
    "price": [{"name": "multiply", "factor": 1.07}],
}


def normalization(**fields: dict[str, Any]) -> dict[str, Any]:
    """The standard job's step; `fields` adds to it or replaces parts of it."""
    every = {**{name: {"transformations": listed} for name, listed in TRANSFORMATIONS.items()}, **fields}
    return {"type": "normalization", "fields": [{"name": name, **options} for name, options in every.items()]}


def join(*parts: Any) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def replaced(table: pa.Table, **columns: pa.Array) -> pa.Table:
    return pa.table({name: columns.get(name, table[name]) for name in table.column_names})


def catalogue(rows: int, seed: int = 1, shape: str = "terse") -> pa.Table:
    random = np.random.default_rng(seed)

    def pick(choices: Sequence[str]) -> pa.Array:
        return pa.array(choices).take(random.integers(len(choices), size=rows))

    def number(low: int, high: int, digits: int = 0) -> pa.Array:
        return pc.utf8_lpad(pa.array(random.integers(low, high, rows)).cast(pa.string()), digits, "0")

    def amount(high: int) -> pa.Array:
        return join(number(0, high), ".", number(0, 10), number(1, 10))

    body = random.integers(10**9, 10**12, rows)
    check = -sum(body // 10**place % 10 * (1 if place % 2 else 3) for place in range(12)) % 10
    first = join(pick(["", " ", "  "]), pick(NOUNS), pick([" ", " ", "  "]), pick(WORDS), " ", number(1, 999))
    terse = pa.table(
        {
            "sku": join("A", pc.utf8_lpad(pa.array(random.permutation(rows)).cast(pa.string()), 8, "0")),
            "description": join(first, ". ", pick(WORDS), " ", pick(NOUNS), " ", pick(WORDS), pick([".", ". ", ""])),
            "ean": pa.array(body * 10 + check).cast(pa.string()),
            "tariff": number(10**9, 10**10),
            "brand": pick(BRANDS),
            "price": amount(900),
            "name": join(pick(BRANDS), " ", pick(NOUNS), " ", pick(WORDS), " ", pick(WORDS), " ", number(1, 9999)),
            "category": join(pick(NOUNS), "/", pick(NOUNS), "/", pick(WORDS)),
            "unit": pick(["PCE", "MTR", "KGM", "SET"]),
            "weight": amount(40),
            "stock": number(0, 5000),
            "colour": pick(["rot", "bleu", "grün", "ivoire", "black", ""]),
            "country": pick(["DE", "FR", "CN", "IT", "PL"]),
            "supplier_ref": join(number(0, 10**6, 6), "-", pick(["X", "E", "K"]), number(0, 999)),
            "valid_from": join(number(1, 29, 2), ".", number(1, 13, 2), ".", number(2020, 2028)),
            "width": number(1, 2000),
            "height": number(1, 2000),
            "pack": pick(["1", "10", "25", "100"]),
            "vat": pick(["19", "7", "20", "5.5"]),
            "active": pick(["yes", "no", "ja", "oui"]),
        }
    )
    if shape == "terse":
        return terse

    def sentence(words: int) -> pa.Array:
        return join(pick(NOUNS), *(part for _ in range(words) for part in (pick([" "] * 9 + ["  "]), pick(PROSE))))

    more = pc.if_else(pa.array(random.random(rows) < 0.4), join(". ", sentence(8)), "")
    return replaced(
        terse,
        sku=pa.array([f"{code:X}" for code in random.permutation(rows).tolist()]),
        description=join(pick(["", " "]), sentence(6), ". ", sentence(5), more, pick([".", ". ", ""])),
        category=join(pick(["E", "S", "W"]), number(1, 99)),
        supplier_ref=number(1, 9999),
        name=join(pick(NOUNS), " ", pick(WORDS)),
        unit=pick(["ST", "M", "KG"]),
    )
