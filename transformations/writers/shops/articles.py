"""The rows of a table as articles, grouped into products. What an importer would lose or misread is refused."""

from __future__ import annotations

from functools import partial
from typing import Any
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.shops import ShopLayout
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.cell_lists import values_in
from transformations.table.column import Column
from transformations.table.keys import group_codes
from transformations.table.pictures import PATH
from transformations.table.table import Table

NEEDED = Message("needed_by.output")


def firsts(*keys: Text | Index) -> Index:
    """For each row, the first row that has the same keys."""
    columns = [pa.array(key) if isinstance(key, np.ndarray) else key for key in keys]
    _, first, inverse = np.unique(group_codes(columns, len(keys[0])), return_index=True, return_inverse=True)
    return first[inverse]


def repeats(*keys: Text | Index) -> Mask:
    return firsts(*keys) != np.arange(len(keys[0]))


def where(mask: Mask, text: Text | str, otherwise: Text | str = "") -> Text:
    return arrays.chosen(mask, text, otherwise)


def as_table(columns: dict[str, Text]) -> Table:
    height = len(next(iter(columns.values())))
    return Table({name: Column(text) for name, text in columns.items()}, np.arange(height))


class Articles:
    def __init__(self, table: Table, layout: ShopLayout, code: Text) -> None:
        self.table, self.layout, self.code = table, layout, arrays.trimmed(code)
        self.rows = np.arange(len(table))
        self.axes = {axis.name: self._text(axis.source or axis.name) for axis in layout.axes}
        self.parent = self._text(layout.parent) if layout.parent else arrays.repeated("", len(table))
        # Each article's product, as the position of its first article.
        self.product = np.where(arrays.filled(self.parent), firsts(self.parent), self.rows)
        self.is_first = self.product == self.rows
        self.variant_count = np.bincount(self.product, minlength=len(table))[self.product]
        self.is_variant = arrays.filled(self.parent) & ~arrays.blank_rows(self.axes.values(), len(table))
        if mode := table.names.find("mode"):
            self.refuse(arrays.found(table.columns[mode].text, r"(?i)^\s*delete\s*$"), "shop.deletion")
        for name, text in self.axes.items():
            self.refuse(self.in_any_variant(arrays.filled(text)) & ~arrays.filled(text), "shop.no_axis", name=name)
        if layout.parent:
            self.refuse(repeats(self.product, *map(pc.utf8_lower, self.axes.values())), "shop.same_axes")

    def _text(self, name: str) -> Text:
        return arrays.trimmed(self.table.column(name, NEEDED).text)

    def refuse(self, rows: Mask, key: str, of: Index | None = None, **details: Any) -> None:
        """Names the first of these rows, which are articles unless `of` gives the article of each."""
        for row in np.flatnonzero(rows)[:1].tolist():
            article = row if of is None else int(of[row])
            own = {name: v if isinstance(v, str | int) else v[row].as_py() for name, v in details.items()}
            raise Refusal(Message(key, code=self.code[article].as_py(), parent=self.parent[article].as_py(), **own))

    def check_codes(self, name: str) -> None:
        for place in self.table.places(~arrays.filled(self.code)):
            raise Refusal(Message("shop.no_code", name=name, where=place))
        self.refuse(repeats(pc.utf8_lower(self.code)), "shop.same_code")

    def in_any_variant(self, rows: Mask) -> Mask:
        return np.bincount(self.product[rows], minlength=len(rows))[self.product] > 0

    def first_value(self, text: Text) -> tuple[Text, Mask]:
        """For each article its product's first value, and whether it has another one itself."""
        filled = np.flatnonzero(arrays.filled(text))
        source = np.full(len(text), -1)
        products, first = np.unique(self.product[filled], return_index=True)
        source[products] = filled[first]
        value = arrays.taken(text, source[self.product])
        return value, arrays.filled(text) & arrays.where(pc.not_equal, text, value)

    def shared(self, name: str, text: Text) -> Text:
        """For a column of which a product has one value."""
        if self.is_first.all():
            return text
        value, differs = self.first_value(text)
        self.refuse(differs, "shop.not_shared", name=name, first=value, value=text)
        return value

    def pictures(self) -> tuple[Index, Text]:
        """Each article's distinct pictures in order, with the article of each."""
        cells = [self._text(name) for name in self.layout.pictures]
        if not cells or not len(self.rows):
            return np.empty(0, np.int64), arrays.texts([])
        rows, text = values_in(cells)
        kept = ~repeats(rows, text)
        rows, text = rows[kept], arrays.kept(text, kept)
        is_delivered = arrays.found(text, f"^{PATH.pattern}$")
        if address := self.layout.picture_address:
            text = arrays.patched(text, is_delivered, partial(arrays.each_distinct, function=partial(_on_web, address)))
        elif not self.layout.is_akeneo:  # which alone imports a ZIP
            self.refuse(is_delivered, "shop.delivered_picture", rows)
        return rows, text

    def per_product(self, rows: Index, text: Text) -> tuple[Index, Text]:
        """The distinct values of each product's articles, in the order of the products."""
        kept = np.flatnonzero(arrays.filled(text) & ~repeats(self.product[rows], text))
        kept = kept[np.argsort(self.product[rows[kept]], kind="stable")]
        return self.product[rows[kept]], arrays.taken(text, kept)

    def spread(self, rows: Index, text: Text) -> Text:
        """A column with these values in these rows."""
        index = np.full(len(self.rows), -1)
        index[rows] = np.arange(len(rows))
        return arrays.taken(text, index)

    def nth(self, rows: Index, text: Text, number: int) -> Text:
        """Of values in the order of their rows, each row's value of this number, from 0."""
        chosen = ranks(rows) == number
        return self.spread(rows[chosen], arrays.kept(text, chosen))


def _on_web(folder: str, path: str) -> str:
    return f"{folder.rstrip('/')}/{quote(path.removeprefix('pictures/'))}"


def ranks(ordered: Index) -> Index:
    """Each entry's place among its equals."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
