"""Every product that several suppliers offer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from transformations.catalogue.assortment import Assortment, gathered
from transformations.catalogue.codes import Codes
from transformations.catalogue.finding import LINKED_CHARACTERS, Listed, listed
from transformations.catalogue.guards import change_in_percent
from transformations.catalogue.layout import Layout
from transformations.catalogue.offers import Prices
from transformations.table import arrays, threads
from transformations.table.arrays import Index
from transformations.table.keys import group_codes

MOST_MANUFACTURERS = 20  # of one number, which then says nothing about an article that names none


@dataclass(frozen=True)
class Overlap:
    by_gtin: bool  # or else by the manufacturer's number
    suppliers: int
    first: Listed  # the cheapest of the most offers that can be compared
    dearest: Listed | None  # of those; None if no two can be
    percent: str | None  # by which that one is dearer
    not_compared: int  # offers on other terms, or without a price


@dataclass(frozen=True)
class Products:
    """An entry for each offer of each product, ordered by product. An article is its place among all suppliers'."""

    product: Index
    article: Index
    by_gtin: int  # so many of the products, which come first


def read_overlaps(
    assortments: tuple[Assortment, ...], layout: Layout, supplier: int | None, offset: int, limit: int
) -> tuple[list[Overlap], int]:
    """A page of them and their number; with `supplier`, only those in which it has a part."""
    if not assortments or not (layout.gtin or layout.number):
        return [], 0
    products, starts = products_in(assortments, layout), _starts(assortments)
    owner = np.searchsorted(starts, products.article, "right") - 1
    is_wanted = np.array([supplier in (None, each.supplier) for each in assortments])
    every = np.unique(products.product[is_wanted[owner]])
    on_page = np.isin(products.product, every[offset:][:limit])
    articles, places = np.unique(products.article[on_page], return_inverse=True)
    parts = np.split(articles, np.searchsorted(articles, starts[1:-1]))
    rows = [part - start for part, start in zip(parts, starts, strict=False)]
    table, owners = gathered(assortments, rows, layout.main_columns, LINKED_CHARACTERS)
    prices, shown, facts = Prices.of(table, layout), [], []
    for product in every[offset:][:limit]:
        offers = places[products.product[on_page] == product]
        priced = offers[np.isfinite(prices.sizes[offers])]
        alike = priced[prices.terms[priced] == np.bincount(prices.terms[priced], minlength=1).argmax()]
        alike = alike[np.argsort(prices.sizes[alike], kind="stable")]
        compared = len(alike) if len(set(owners[alike])) > 1 else 0
        shown += [alike[0], alike[-1]] if compared else [offers[0], offers[0]]
        facts.append((bool(product < products.by_gtin), len(set(owners[offers])), compared, len(offers)))
    index = np.array(shown, np.int64)
    ends = listed(table.take(index), [assortments[owner] for owner in owners[index]], layout)
    percents = change_in_percent(prices.amounts.take(index[::2]), prices.amounts.take(index[1::2])).to_pylist()
    return [
        Overlap(by_gtin, suppliers, first, last if compared else None, percent if compared else None, offers - compared)
        for (by_gtin, suppliers, compared, offers), first, last, percent in zip(
            facts, ends[::2], ends[1::2], percents, strict=True
        )
    ], len(every)


def _starts(assortments: tuple[Assortment, ...]) -> Index:
    return np.cumsum([0, *(assortment.records for assortment in assortments)])


@lru_cache(maxsize=4)  # for turning the pages
def products_in(assortments: tuple[Assortment, ...], layout: Layout) -> Products:
    codes = threads.in_threads(lambda assortment: Codes.read(assortment, layout), assortments)
    gtin, number, maker = (
        _numbered(arrays.concat([getattr(own, name) for own in codes])) for name in ("gtin", "number", "manufacturer")
    )
    owner = np.repeat(np.arange(len(assortments)), np.diff(_starts(assortments)))
    with_gtin = np.flatnonzero(gtin >= 0)
    with_gtin = with_gtin[_varies(gtin[with_gtin], owner[with_gtin])]
    with_number = np.flatnonzero(number >= 0)
    product, article = _by_number(with_number[_varies(number[with_number], owner[with_number])], number, maker)
    # A product whose offers all have one GTIN is listed under that.
    is_new = _varies(product, owner[article]) & (_varies(product, gtin[article]) | (gtin[article] < 0))
    product = np.concatenate([gtin[with_gtin], product[is_new] + len(owner)])
    order = np.argsort(product, kind="stable")
    return Products(product[order], np.concatenate([with_gtin, article[is_new]])[order], len(owner))


def _numbered(codes: arrays.Text) -> Index:
    return np.where(arrays.filled(codes), group_codes([codes], len(codes)), -1)


def _varies(groups: Index, values: Index) -> arrays.Mask:
    """For each row: whether its group has more than one value."""
    some = np.zeros(groups.max(initial=0) + 1, np.int64)
    some[groups] = values
    return np.bincount(groups, values != some[groups], len(some))[groups] > 0


def _by_number(articles: Index, number: Index, maker: Index) -> tuple[Index, Index]:
    """A product for each number and manufacturer. An article that names no manufacturer is an offer for each."""
    size = len(number) + 1
    pairs, is_named = number[articles] * size + maker[articles] + 1, maker[articles] >= 0
    products = np.unique(pairs[is_named | ~np.isin(number[articles], number[articles[is_named]])])
    first = np.searchsorted(products, pairs)
    counts = np.where(is_named, 1, np.searchsorted(products, pairs + size) - first).clip(max=MOST_MANUFACTURERS)
    within = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    return np.repeat(first, counts) + within, np.repeat(articles, counts)
