"""The offers for one product, cheapest first among those whose prices are for the same thing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.catalogue.assortment import Assortment, gathered
from transformations.catalogue.codes import Codes, may_match
from transformations.catalogue.finding import LINKED_CHARACTERS, Listed, listed
from transformations.catalogue.guards import amounts, change_in_percent, column_or_empty
from transformations.catalogue.layout import Layout
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Text
from transformations.table.keys import group_codes
from transformations.table.table import Table

SHOWN_OFFERS = 200


@dataclass(frozen=True)
class Offer:
    article: Listed
    above_cheapest: str | None  # in percent; None without a price
    is_own: bool
    has_same_gtin: bool


@dataclass(frozen=True)
class Offers:
    groups: list[list[Offer]]  # within each, the prices can be compared; the first has the article itself
    others: int  # how many there are beside the article, shown or not


@dataclass(frozen=True)
class Prices:
    amounts: Text  # null where an article has no price above zero
    sizes: NDArray[np.float64]  # to sort by, with those last
    terms: Index  # equal where prices can be compared

    @classmethod
    def of(cls, table: Table, layout: Layout) -> Prices:
        terms = [_comparable(table, name) for name in layout.terms]
        found = arrays.whole(amounts(column_or_empty(table, layout.price or "")))
        sizes = found.cast(pa.float64()).fill_null(0).to_numpy()
        return cls(
            pc.if_else(sizes > 0, found, None), np.where(sizes > 0, sizes, np.inf), group_codes(terms, len(table))
        )


def offers_for(assortments: Sequence[Assortment], own: Assortment, row: int, layout: Layout) -> Offers:
    codes = Codes.of(gathered([own], [np.array([row])], layout.main_columns, LINKED_CHARACTERS)[0], layout)
    gtin, number, manufacturer = (text[0].as_py() for text in (codes.gtin, codes.number, codes.manufacturer))
    if not (gtin or number):
        return Offers([], 0)
    others = [assortment for assortment in assortments if assortment.supplier != own.supplier]
    rows = threads.in_threads(lambda assortment: may_match(assortment, layout, gtin, number), others)
    everyone = [own, *others]
    table, owners = gathered(everyone, [np.array([row]), *rows], layout.main_columns, LINKED_CHARACTERS)
    by_gtin, by_number = Codes.of(table, layout).matching(gtin, number, manufacturer)
    table, owners, by_gtin = table.keep(found := by_gtin | by_number), owners[found], by_gtin[found]
    prices = Prices.of(table, layout)
    order = np.lexsort((prices.sizes, prices.terms))
    order = order[(np.arange(len(order)) < SHOWN_OFFERS) | (order == 0)]
    groups = []
    for group in np.split(order, arrays.run_starts(prices.terms[order])[1:]):
        above = change_in_percent(prices.amounts.take(np.repeat(group[0], len(group))), prices.amounts.take(group))
        articles = listed(table.take(group), [everyone[owner] for owner in owners[group]], layout)
        facts = zip(articles, above.to_pylist(), (group == 0).tolist(), by_gtin[group].tolist(), strict=True)
        groups.append([Offer(*offer) for offer in facts])
    return Offers(groups, len(table) - 1)


def _comparable(table: Table, name: str) -> Text:
    """100 and 100.00 are one price unit, and EUR and eur one currency."""
    column = table.columns[name]
    return pc.coalesce(amounts(column), pc.utf8_upper(arrays.trimmed(column.text)))
