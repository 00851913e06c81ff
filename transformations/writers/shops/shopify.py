"""Shopify's product CSV: a row for each variant, then one for each further picture, all under one handle."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from transformations.options.shops import ShopLayout
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.writers.shops.articles import Articles, as_table, ranks, repeats, where
from transformations.writers.shops.values import comma_list, number

MOST_AXES, MOST_VARIANTS, MOST_PICTURES = 3, 2048, 250
DECIMALS = {
    **dict.fromkeys(("Variant Price", "Variant Compare At Price", "Cost per item"), 2),
    **dict.fromkeys(("Variant Grams", "Variant Inventory Qty"), 0),
}
OF_A_VARIANT = ("Variant ", "Cost per item", "Google Shopping / MPN")


def shopify_products(table: Table, chosen: dict[str, Column], layout: ShopLayout) -> Table:
    articles = Articles(table, layout, chosen["Variant SKU"].text)
    articles.check_codes("Variant SKU")
    articles.refuse(articles.variant_count > MOST_VARIANTS, "shop.many_variants", limit=MOST_VARIANTS)
    of_product: dict[str, Text] = {}
    of_variant: dict[str, Text] = {}
    for name, column in chosen.items():
        text = number(articles, name, column, DECIMALS[name]) if name in DECIMALS else column.text
        if name.startswith(OF_A_VARIANT):
            of_variant[name] = text
        elif name != "Handle":
            text = articles.shared(name, comma_list(articles, name, text) if name == "Tags" else text)
            of_product[name] = where(articles.is_first, text)
    articles.refuse(articles.is_first & arrays.blank(of_product["Title"]), "shop.empty", name="Title")
    if "Variant Inventory Qty" in chosen:  # without a tracker, Shopify ignores the quantity
        is_counted = arrays.filled(of_variant["Variant Inventory Qty"])
        of_variant.setdefault("Variant Inventory Tracker", where(is_counted, "shopify"))
    for name, value in (("Variant Inventory Policy", "deny"), ("Variant Fulfillment Service", "manual")):
        of_variant.setdefault(name, arrays.repeated(value, len(table)))
    columns = {"Handle": _handles(articles, chosen.get("Handle")), **of_product, **_options(articles), **of_variant}
    return _with_pictures(articles, columns)


def _handles(articles: Articles, given: Column | None) -> Text:
    if given is None:
        code = pc.utf8_lower(where(articles.is_variant, articles.parent, articles.code))
        handles = pc.ascii_trim(pc.replace_substring_regex(code, r"[^\pL\pN]+", "-"), "-")
        articles.refuse(~arrays.filled(handles), "shop.no_handle")
    else:
        handles = articles.shared("Handle", arrays.trimmed(given.text))
        articles.refuse(~arrays.filled(handles), "shop.empty", name="Handle")
    articles.refuse(articles.is_first & repeats(handles), "shop.same_handle", value=handles)
    return handles


def _options(articles: Articles) -> dict[str, Text]:
    """A product's options fill the columns from the first on, whichever of the axes it uses."""
    empty, used = arrays.repeated("", len(articles.rows)), np.zeros(len(articles.rows), np.int64)
    slots = range(1, min(max(len(articles.axes), 1), MOST_AXES) + 1)
    names, values = dict.fromkeys(slots, empty), dict.fromkeys(slots, empty)
    for name, text in articles.axes.items():
        used += (filled := arrays.filled(text))
        for slot in slots:
            here = filled & (used == slot)
            names[slot], values[slot] = (
                where(here & articles.is_first, name, names[slot]),
                where(here, text, values[slot]),
            )
    articles.refuse(used > MOST_AXES, "shop.many_axes", limit=MOST_AXES)
    names[1], values[1] = where(used == 0, "Title", names[1]), where(used == 0, "Default Title", values[1])
    return {f"Option{n} {part}": own[n] for n in slots for part, own in (("Name", names), ("Value", values))}


def _with_pictures(articles: Articles, columns: dict[str, Text]) -> Table:
    rows, own = articles.pictures()
    articles.refuse(~arrays.found(own, "(?i)^https?://"), "shop.not_an_address", rows, value=own)
    products, pictures = articles.per_product(rows, own)
    rank = ranks(products)
    articles.refuse(rank >= MOST_PICTURES, "shop.many_pictures", products, limit=MOST_PICTURES)
    further = rank > 0
    order = np.argsort(np.append(articles.product, products[further]), kind="stable")
    source = np.append(articles.rows, np.full(further.sum(), -1))[order]
    laid_out = {name: arrays.taken(text, source) for name, text in columns.items()}
    laid_out["Handle"] = arrays.taken(columns["Handle"], np.append(articles.rows, products[further])[order])
    if articles.layout.pictures:
        for name, text in (("Image Src", pictures), ("Image Position", arrays.as_text(rank + 1))):
            both = arrays.concat([articles.nth(products, text, 0), arrays.kept(text, further)])
            laid_out[name] = arrays.taken(both, order)
        laid_out["Variant Image"] = arrays.taken(where(articles.is_variant, articles.nth(rows, own, 0)), source)
    return as_table(laid_out)
