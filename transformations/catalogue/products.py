"""The catalogue's variants, grouped under their parents. Each supplier's parents are its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transformations.catalogue.assortment import Assortment, gathered
from transformations.catalogue.finding import LINKED_CHARACTERS, Listed, find_articles, listed
from transformations.catalogue.layout import Layout
from transformations.table import arrays
from transformations.table.arrays import Index
from transformations.table.keys import group_codes

SHOWN_VARIANTS = 20


@dataclass(frozen=True)
class Product:
    code: str
    count: int
    variants: list[Listed]  # the first ones


def find_products(
    assortments: Sequence[Assortment], layout: Layout, search: str, offset: int, limit: int
) -> tuple[list[Product], int]:
    """A page of the products of which some variant matches the search, and the number of all of them."""
    if not (parent := layout.parent):
        return [], 0
    matching = find_articles(assortments, search, {}, 0, sum(each.records for each in assortments)).rows
    products: list[Product] = []
    total = 0
    for assortment, rows in zip(assortments, matching, strict=True):
        if not len(rows):
            continue
        with assortment.stored() as stored:
            codes = stored.only([parent]).columns[parent].text
        numbers = group_codes([codes], len(codes))
        found = np.unique(numbers[rows[arrays.filled(codes)[rows]]])
        if len(on_page := found[max(offset - total, 0) : max(offset + limit - total, 0)]):
            products += _products(assortment, layout, parent, numbers, on_page)
        total += len(found)
    return products, total


def _products(assortment: Assortment, layout: Layout, parent: str, numbers: Index, wanted: Index) -> list[Product]:
    rows = np.flatnonzero(np.isin(numbers, wanted))
    members = [rows[numbers[rows] == number] for number in wanted]
    shown = np.sort(np.concatenate([own[:SHOWN_VARIANTS] for own in members]))
    columns = list(dict.fromkeys([*layout.main_columns, parent, *layout.axes]))
    table, _ = gathered([assortment], [shown], columns, LINKED_CHARACTERS)
    articles = dict(zip(shown.tolist(), listed(table, [assortment] * len(shown), layout), strict=True))
    variants = [[articles[row] for row in own[:SHOWN_VARIANTS].tolist()] for own in members]
    return [Product(first[0].values[parent], len(own), first) for own, first in zip(members, variants, strict=True)]
