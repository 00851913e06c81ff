"""The standard job with measures, values from lists, addresses, extraction and variants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.catalogue import NOUNS, WORDS, join, normalization, replaced

COLOUR = {"list": "colours", "column": "code", "synonyms": ["synonyms"]}
SHADES = [f"shade{n},ton {n}|teinte{n}\n" for n in range(2000)]
CATEGORIES = [f"{a}{b},{a},{a}/{b},width\n" for a in NOUNS for b in NOUNS]
LISTS = {
    "colours": "code,synonyms\nred,rot\nblue,bleu\ngreen,grün\nivory,ivoire\nblack,noir\ngold,doré\n" + "".join(SHADES),
    "tree": "code,parent,synonyms,required\n" + "".join([*(f"{a},,,weight\n" for a in NOUNS), *CATEGORIES]),
}
EXTRACTED: dict[str, list[dict[str, Any]]] = {
    "a measure": [{"unit": "W"}],
    "two dimensions": [{"unit": "cm", "position": n} for n in (1, 2)],
    "a list's value": [{"options_from": COLOUR}],
}


def enriching_jobs(table: pa.Table) -> Iterator[tuple[str, pa.Table, list[dict[str, Any]]]]:
    """Each one's name, data and steps. Measures, addresses and titles hardly repeat, which is the slow case."""
    nth = np.arange(len(table))

    def cycling(*values: str) -> pa.Array:
        return pa.array(values).take(nth % len(values))

    weights = join(table["stock"], table["weight"], cycling(" kg", "g", " lb", " KGM"))
    measures = {
        "weight": {"type": "measure", "unit": "g"},
        "width": {"type": "measure", "unit": "in", "default_unit": "mm"},
    }
    yield "two measure fields", replaced(table, weight=weights), [normalization(**measures)]

    colours = join(table["colour"], "; shade", table["width"])
    categories = pc.replace_substring_regex(table["category"], "/[^/]*$", "")
    listed: dict[str, Any] = {
        "colour": {"type": "select", "options_from": COLOUR, "multiple": True},
        "category": {"type": "category", "tree": "tree"},
    }
    yield (
        "select and category from lists",
        replaced(table, colour=colours, category=categories),
        [normalization(**listed)],
    )

    addresses = join("https://example.com/", cycling("a/", "a b/"), table["sku"], ".jpg")
    conditional = {"name": {"type": "url"}, "stock": {"requirement_level": "required", "when": "unit == 'PCE'"}}
    yield "url, and required when", replaced(table, name=addresses), [normalization(**conditional)]

    titles = replaced(
        table, name=join(table["name"], " - ", table["stock"], "W ", table["width"], " x ", table["height"], " mm")
    )
    for name, fields in EXTRACTED.items():
        extracted = [{"name": f"found{n}", "from": "name", **field} for n, field in enumerate(fields)]
        yield f"extraction of {name}", titles, [normalization(), {"type": "extraction", "fields": extracted}]

    sized = replaced(table, name=pa.array(nth // 4).cast(pa.string()), colour=cycling(*WORDS[:4]), vat=cycling("19"))
    variants = {"type": "variants", "name": "parent", "by": ["name"], "axes": ["colour"], "shared": ["vat"]}
    yield "variants", sized, [normalization(), variants]
