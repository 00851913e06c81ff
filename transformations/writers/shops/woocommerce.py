"""WooCommerce's product CSV: a simple product is one row, and a variable one is followed by its variations."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from transformations.options.shops import ShopLayout
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.writers.shops.articles import Articles, as_table, where
from transformations.writers.shops.values import number, with_commas, with_digits_for_flags

NUMBERS = ("Regular price", "Sale price", "Weight (", "Length (", "Width (", "Height (")
LISTS = ("Categories", "Tags", "Brands")
# A variation has none of these of its own. Its name is made from its parent's.
OF_A_PRODUCT = ("Name", "Short description", "Is featured?", "Visibility in catalog", "Purchase note", *LISTS)
Cells = tuple[Text | str, Text]  # of the variable products, and of the articles


def woocommerce_products(table: Table, chosen: dict[str, Column], layout: ShopLayout) -> Table:
    articles = Articles(table, layout, chosen["SKU"].text)
    articles.check_codes("SKU")
    is_variant = articles.is_variant
    is_taken = pc.is_in(pc.utf8_lower(articles.parent), arrays.whole(pc.utf8_lower(articles.code)))
    articles.refuse(is_variant & arrays.as_mask(is_taken), "shop.parent_is_article")
    cells: dict[str, Cells] = {"Type": ("variable", where(is_variant, "variation", "simple"))}
    cells |= {name: _cells(articles, name, column) for name, column in chosen.items()}
    cells["SKU"] = (articles.parent, articles.code)
    if layout.parent:
        cells["Parent"] = ("", where(is_variant, articles.parent))
    if layout.pictures:
        rows, pictures = articles.pictures()
        pictures = _escaped(pictures)
        all_of_them = _listed(articles, rows, pictures)
        cells["Images"] = (all_of_them, where(is_variant, articles.nth(rows, pictures, 0), all_of_them))
    for n, (name, text) in enumerate(articles.axes.items(), 1):
        filled, values = arrays.filled(text), _escaped(text)
        cells[f"Attribute {n} name"] = (where(filled, name), where(filled, name))
        cells[f"Attribute {n} value(s)"] = (_listed(articles, articles.rows, values), values)
        cells[f"Attribute {n} visible"] = (where(filled, "1"), where(filled & ~is_variant, "1"))
        cells[f"Attribute {n} global"] = (where(filled, "1"), where(filled, "1"))

    parents = articles.is_first & is_variant
    order = np.argsort(np.append(articles.rows[parents], articles.product), kind="stable")

    def column(of_parent: Text | str, own: Text) -> Text:
        above = arrays.repeated(of_parent, len(own)) if isinstance(of_parent, str) else of_parent
        return arrays.taken(arrays.concat([arrays.kept(above, parents), own]), order)

    return as_table({name: column(*pair) for name, pair in cells.items()})


def _cells(articles: Articles, name: str, column: Column) -> Cells:
    if name.startswith(NUMBERS) or name == "Stock":
        return "", number(articles, name, column, 0 if name == "Stock" else None)
    text = with_digits_for_flags(column)
    if name in LISTS:
        text = with_commas(_escaped(text), ", ")
    elif name in ("Description", "Short description"):
        text = _replaced(text, r"\n", r"\\n")  # the importer takes \n for a line break
    if name in OF_A_PRODUCT:
        text = articles.shared(name, text)
        return text, text if name == "Name" else where(~articles.is_variant, text)
    if name == "Published":
        return where(articles.in_any_variant(arrays.found(text, "^1$")), "1", text), text
    if name == "Description":
        first, differs = articles.first_value(text)
        is_shared = articles.is_variant & ~articles.in_any_variant(differs)
        return where(is_shared, first), where(~is_shared, text)
    return "", text


def _escaped(text: Text) -> Text:
    return _replaced(text, ",", r"\,")


def _replaced(text: Text, old: str, new: str) -> Text:
    if not any(arrays.may_hold(chunk, old[0]) for chunk in arrays.each_chunk(text)):
        return text
    return arrays.cell_by_cell(lambda own: pc.replace_substring(own, old, new), text)


def _listed(articles: Articles, rows: Index, text: Text) -> Text:
    """Each product's distinct values, in the row of its first article."""
    products, values = articles.per_product(rows, text)
    starts = arrays.run_starts(products)
    return articles.spread(products[starts], arrays.join_runs(values, starts, ", ") if len(starts) else values)
