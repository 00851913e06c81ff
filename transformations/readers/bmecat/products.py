"""Makes the rows of each product: one for each of its variants, or of its prices."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product as combinations
from math import prod
from typing import NamedTuple

from transformations.budget import spend
from transformations.messages.message import Message
from transformations.messages.questions import Question
from transformations.readers.bmecat.choosing import Chooser
from transformations.readers.bmecat.details import Cells, details_of
from transformations.readers.bmecat.elements import Children, children, first, inside
from transformations.readers.bmecat.features import Features
from transformations.readers.bmecat.prices import Unreadable, as_written, stated_prices, worked_out
from transformations.readers.bmecat.rows import Rows
from transformations.readers.standard import price_quantity_not_sent
from transformations.readers.xml.stream import Element

PRICE_UPDATE = "T_UPDATE_PRICES"
Faults = dict[str, list[tuple[int, Message | Question]]]  # by kind, each with its row


class Known(NamedTuple):
    """What is noted of a supplier's article for later updates."""

    sku: str
    base_sku: str
    price_quantity: str
    feature_names: str
    category_ids: str
    category: str


@dataclass
class Products:
    rows: Rows
    chooser: Chooser
    transaction: str
    earlier: dict[str, list[Known]] | None  # for an update of a supplier's catalogue, by the product's number
    needs_quantities: bool  # the run uses prices that are worked out for one unit
    faults: Faults = field(default_factory=lambda: defaultdict(list))
    unknown: list[int] = field(default_factory=list)  # rows with a price for an article that the supplier lacks

    def add(self, element: Element, line: int) -> None:
        product, start = children(element), len(self.rows)
        sku, mode = first(product, "SUPPLIER_PID"), element.get("mode", "").strip().lower()
        known = self.earlier.get(sku, []) if self.earlier else []
        fault: Message | Question | None = None
        if mode == "delete":
            for each in dict.fromkeys([each.sku for each in known] or [sku]):
                self.rows.add(line, {"sku": each, "mode": mode})
            fault = Message("deletion_among_prices") if self.transaction == PRICE_UPDATE else None
        elif self.transaction == PRICE_UPDATE:
            fault = self._add_prices(product, line, {"sku": sku, "mode": mode}, known)
        else:
            fault = self._add_whole(product, line, {"sku": sku, "mode": mode}, known)
        if fault := (fault if sku else Message("no_article_number")):
            key = fault.option if isinstance(fault, Question) else fault.key
            self.faults[key] += [(row, fault) for row in range(start, len(self.rows))]

    def _prices(self, product: Children, sku: str, quantity: str) -> tuple[list[Cells], Message | Question | None]:
        stated, chooser = stated_prices(product), self.chooser
        cells, mark = as_written(stated), chooser.params.decimal_separator
        try:
            prices = [price for each in stated if (price := worked_out(each, quantity, chooser.header, mark))]
            chosen = chooser.rows(sku, prices)
            return [cells | each.as_cells() | chooser.beside(sku, prices, each) for each in chosen] or [cells], None
        except Unreadable as unreadable:
            return [cells], unreadable.reason

    def _add_prices(self, product: Children, line: int, cells: Cells, known: list[Known]) -> Message | Question | None:
        """An update's amounts are for the price quantity that the catalogue gave, and hold for all variants."""
        if self.earlier is not None and not known:
            self.unknown.append(len(self.rows))
            self.rows.add(line, cells)
            return None
        quantity = first(inside(product, "PRODUCT_ORDER_DETAILS"), "PRICE_QUANTITY")
        quantity = quantity or (known[0].price_quantity or "1" if known else "")
        given = str(self.chooser.params.price_quantity or "")
        has_bases = all(first(inside(price, "PRICE_BASE"), "PRICE_UNIT_FACTOR") for *_, price in stated_prices(product))
        prices, fault = self._prices(product, cells["sku"], quantity or ("" if has_bases else given))
        if self.needs_quantities and not (quantity or given or has_bases) and (amount := prices[0].get("price")):
            fault = price_quantity_not_sent(cells["sku"], amount)
        for sku, price in combinations(dict.fromkeys([each.sku for each in known] or [cells["sku"]]), prices):
            self.rows.add(line, cells | price | {"sku": sku})
        return fault

    def _add_whole(self, product: Children, line: int, cells: Cells, known: list[Known]) -> Message | Question | None:
        """An update replaces a product completely, so features and variants that it no longer has are removed."""
        header, sku = self.chooser.header, cells["sku"]
        features = Features.of(product, header)
        cells |= details_of(product, header) | features.cells
        prices, fault = self._prices(product, sku, cells.get("price_quantity", ""))
        names, values = features.names, features.values
        if known:
            names = names + known[0].feature_names.split("|")
            values = values + [""] * (len(names) - len(values))
        if (count := len(prices) * prod(len(varying.options) for varying in features.varying)) > 1:
            self.rows.make_room(count)
            spend((count - 1) * sum(map(len, (*cells.values(), *prices[0].values(), *names, *values))))
        made = set()
        for options in combinations(*[varying.options for varying in features.varying]):
            for varying, (value, _) in zip(features.varying, options, strict=True):
                values[varying.position] = value
            if options:
                cells |= {"sku": sku + "".join(supplement for _, supplement in options), "base_sku": sku}
            made.add(cells["sku"])
            for price in prices:
                self.rows.add(line, cells | price, names, values)
        for gone in dict.fromkeys(each.sku for each in known if each.sku not in made):
            self.rows.add(line, {"sku": gone, "mode": "delete"})
        return fault
