"""Tables laid out as a shop or a PIM imports them."""

from __future__ import annotations

from transformations.options.shops import ShopLayout
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.writers.shops.akeneo import akeneo_models, akeneo_products
from transformations.writers.shops.shopify import shopify_products
from transformations.writers.shops.woocommerce import woocommerce_products

LAYOUTS = {
    "shopify": shopify_products,
    "woocommerce": woocommerce_products,
    "akeneo": akeneo_products,
    "akeneo_models": akeneo_models,
}


def laid_out(table: Table, chosen: dict[str, Column], layout: ShopLayout) -> Table:
    """`chosen` has the output's columns, under the system's names."""
    return LAYOUTS[layout.system](table, chosen, layout)
