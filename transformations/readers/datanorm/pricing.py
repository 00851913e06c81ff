"""Gives each article its price for one order unit, from its own record and from the price changes."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.trade_formats import USUAL_PRICE_TYPES, DatanormParams
from transformations.readers.datanorm.articles import Articles
from transformations.readers.datanorm.prices import LIST, NET, Prices, change_for, worked_out
from transformations.readers.datanorm.texts import Keyed, chosen, either, equal
from transformations.readers.standard import price_quantity_not_sent, several_prices
from transformations.table import arrays
from transformations.table.arrays import Mask, Text


@dataclass
class Pricing:
    articles: Articles
    changes: Prices
    params: DatanormParams
    quantities: Text  # each article's price quantity, as far as it is known
    doubts: list[tuple[Mask, Question]] = field(default_factory=list)

    def cells(self, groups: Text, discounts: Keyed, earlier_percent: Text) -> dict[str, Text]:
        stated = {*self.articles.prices.types.unique().to_pylist(), *self.changes.types.unique().to_pylist()}
        by_type = {kind: self._of_type(kind, self.params.several_prices or "latest") for kind in {*stated, LIST, NET}}
        price = price_type = arrays.repeated("", len(self.articles))
        for kind in self.params.price_types or USUAL_PRICE_TYPES:
            if kind in by_type:
                takes = arrays.filled(by_type[kind]) & ~arrays.filled(price)
                price, price_type = either(price, by_type[kind]), chosen(takes, kind, price_type)
                self._ask_among_several(kind, takes)
        if not self.params.price_types:
            self._ask_for_type({kind: by_type[kind] for kind in sorted(stated - {"", "on_request"})}, price)
        listed = change_for(self.articles.cells["sku"], self.changes, LIST, self.params.several_prices or "latest")
        groups = either(arrays.taken(self.changes.groups, listed), groups)
        is_same = ~arrays.filled(arrays.taken(self.changes.groups, listed))
        percent = either(arrays.taken(self.changes.percents, listed), discounts[groups])
        percent = either(percent, chosen(is_same, earlier_percent, ""))
        discounted = worked_out(by_type[LIST], "*", worked_out(worked_out("100", "-", percent), "/", "100"))
        return {
            "price": price,
            "price_type": price_type,
            "list_price": by_type[LIST],
            "net_price": either(by_type[NET], discounted),
            "discount_group": groups,
            "discount_percent": percent,
        }

    def ask_what_a_price_is_for(self, price: Text, price_type: Text) -> None:
        """Its quantity may be unknown, and tiers or surcharges may change what the article costs."""
        skus = self.articles.cells["sku"]
        unknown = arrays.filled(price) & ~arrays.filled(self.quantities) & (self.params.price_quantity is None)
        for kind in arrays.kept(price_type, unknown).unique().to_pylist():
            has_own = arrays.filled(self._of_type(kind, self.params.several_prices or "latest", unstated=""))
            unknown &= ~(has_own & equal(price_type, kind))
        if unknown.any():
            row = int(unknown.argmax())
            self.doubts.append((unknown, price_quantity_not_sent(skus[row].as_py(), price[row].as_py())))
        rows = self.articles.has_surcharges & ~self.articles.has_mode("delete")
        if self.params.surcharges is None and rows.any():
            shows = arrays.kept(price, rows & arrays.filled(price))[:3].to_pylist()
            answers = [
                Answer("base_price", Message("surcharges.base_price"), shows),
                Answer("reject", Message("surcharges.reject")),
            ]
            message = Message("surcharges", sku=skus[int(rows.argmax())].as_py())
            self.doubts.append((rows, Question(message, "surcharges", answers)))

    def _of_type(self, kind: str, choice: str, unstated: str | None = None) -> Text:
        """`unstated` is the price quantity where nothing gives one."""
        unstated = str(self.params.price_quantity or 1) if unstated is None else unstated
        own, changes = self.articles.prices, self.changes
        rows = change_for(own.skus, changes, kind, choice)
        rows[self.articles.has_mode("delete")] = -1
        amounts = either(arrays.taken(changes.amounts, rows), chosen(equal(own.types, kind), own.amounts, ""))
        return worked_out(
            amounts, "/", either(arrays.taken(changes.quantities, rows), either(self.quantities, unstated))
        )

    def _ask_among_several(self, kind: str, rows: Mask) -> None:
        skus = arrays.kept(self.changes.skus, equal(self.changes.types, kind))
        if self.params.several_prices or len(skus.unique()) == len(skus):
            return
        choices = {choice: self._of_type(kind, choice) for choice in ("lowest", "highest", "latest")}
        if (rows := rows & ~equal(choices["lowest"], choices["highest"])).any():
            row = int(rows.argmax())
            shows = {choice: prices[row].as_py() for choice, prices in choices.items()}
            self.doubts.append((rows, several_prices(self.articles.cells["sku"][row].as_py(), shows)))

    def _ask_for_type(self, by_type: dict[str, Text], price: Text) -> None:
        lacking = {kind: arrays.filled(own) & ~arrays.filled(price) for kind, own in by_type.items()}
        if not (others := {kind: rows for kind, rows in lacking.items() if rows.any()}):
            return
        answers = [
            Answer(
                [*USUAL_PRICE_TYPES, kind],
                Message("other_price_type.take", name=kind),
                arrays.kept(by_type[kind], rows)[:3].to_pylist(),
            )
            for kind, rows in others.items()
        ]
        rows = np.logical_or.reduce(list(others.values()))
        sku = self.articles.cells["sku"][int(rows.argmax())].as_py()
        answers.append(Answer(USUAL_PRICE_TYPES, Message("answer.no_price")))
        self.doubts.append((rows, Question(Message("other_price_type", sku=sku, names=others), "price_types", answers)))
