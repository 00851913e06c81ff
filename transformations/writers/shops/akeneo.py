"""Akeneo's two imports: product models, and products that name their model as the parent."""

from __future__ import annotations

import re

from transformations.options.shops import ShopLayout
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.writers.shops.articles import NEEDED, Articles, as_table, ranks, where
from transformations.writers.shops.values import comma_list, number, with_digits_for_flags

PRICE = re.compile(r".+-[A-Z]{3}")


def akeneo_products(table: Table, chosen: dict[str, Column], layout: ShopLayout) -> Table:
    identifier = next(iter(chosen))
    articles = Articles(table, layout, chosen[identifier].text)
    articles.check_codes(identifier)
    columns = {identifier: articles.code}
    if layout.family:
        columns["family"] = arrays.repeated(layout.family, len(table))
    if layout.parent:
        columns["parent"] = where(articles.is_variant, articles.parent)
    columns |= {name: _cells(articles, name, column) for name, column in chosen.items() if name != identifier}
    columns |= {name: text for name, text in articles.axes.items() if name not in columns}
    return as_table(columns | _pictures(articles, *articles.pictures()))


def akeneo_models(table: Table, chosen: dict[str, Column], layout: ShopLayout) -> Table:
    assert layout.parent and layout.family
    articles = Articles(table, layout, table.column(layout.parent, NEEDED).text)
    columns = {"code": articles.parent, "family_variant": arrays.repeated(layout.family, len(table))}
    columns |= {name: articles.shared(name, _cells(articles, name, column)) for name, column in chosen.items()}
    columns |= _pictures(articles, *articles.per_product(*articles.pictures()))
    return as_table(columns).keep(articles.is_first & articles.is_variant)


def _cells(articles: Articles, name: str, column: Column) -> Text:
    if PRICE.fullmatch(name):
        return number(articles, name, column)
    if name in ("categories", "groups", *articles.layout.multiple):
        return comma_list(articles, name, column.text)
    return with_digits_for_flags(column)


def _pictures(articles: Articles, rows: Index, pictures: Text) -> dict[str, Text]:
    names = articles.layout.picture_attributes if articles.layout.pictures else []
    articles.refuse(ranks(rows) >= len(names), "shop.many_pictures", rows, limit=len(names))
    return {name: articles.nth(rows, pictures, n) for n, name in enumerate(names)}
