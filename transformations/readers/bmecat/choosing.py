"""Which of a product's prices is its price: by country, currency, type, day and tier. What stays open is asked."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.trade_formats import USUAL_PRICE_TYPES, BmecatParams
from transformations.readers.bmecat.header import Header
from transformations.readers.bmecat.prices import Price, Unreadable, plain
from transformations.readers.standard import several_prices

ELSEWHERE = "OTHER"  # as a territory, it takes the prices that name none
MOST_ANSWERS = 50
TYPE_COLUMNS = {"net_list": "list_price", "net_customer": "net_price"}


@dataclass
class Chooser:
    params: BmecatParams
    header: Header
    day: str

    def rows(self, sku: str, prices: Sequence[Price]) -> list[Price]:
        if self.params.rows == "prices":
            return [price for price in prices if self._is_asked_for(price)]
        chosen = self._by_territory(sku, prices)
        return [chosen] if chosen else []

    def beside(self, sku: str, prices: Sequence[Price], chosen: Price) -> dict[str, str]:
        """The list price and the customer's price beside the chosen one. One that is in doubt stays empty."""
        cells = {}
        for kind, column in TYPE_COLUMNS.items():
            own: Price | None = chosen if chosen.kind == kind else None
            if not own and self.params.rows == "products" and any(price.kind == kind for price in prices):
                with suppress(Unreadable):
                    only = self.params.model_copy(update={"price_types": [kind], "currency": chosen.currency or None})
                    own = replace(self, params=only)._by_territory(sku, prices)
            cells[column] = plain(own.value) if own else ""
        return cells

    def _is_asked_for(self, price: Price) -> bool:
        params = self.params
        return (
            (not params.price_types or price.kind in params.price_types)
            and (not params.valid_on or price.is_valid_on(params.valid_on))
            and (not params.territory or not price.territories or price.is_for(params.territory))
            and params.currency in (None, price.currency)
        )

    def _by_territory(self, sku: str, prices: Sequence[Price]) -> Price | None:
        named, own = [code for price in prices for code in price.territories], self.header.territories
        if not named:
            return self._by_currency(sku, prices)
        if self.params.territory:
            codes = [self.params.territory]
        elif own and any(not price.territories or any(map(price.is_for, own)) for price in prices):
            codes = own
        else:
            codes = list(dict.fromkeys([*named, ELSEWHERE]))
        results = {}
        for code in codes:
            special = [price for price in prices if price.is_for(code)]
            # A country's own price stands in for the general one of its type, while it lasts.
            replaced = {(price.kind, price.from_quantity) for price in special if price.is_valid_on(self.day)}
            general = [p for p in prices if not p.territories and (p.kind, p.from_quantity) not in replaced]
            results[code] = self._by_currency(sku, special + general)
        if own and not self.params.territory and codes != own and any(results.values()):
            raise Unreadable(_only_abroad(sku, own[0], results))
        return _agreed(sku, "territory", results)

    def _by_currency(self, sku: str, prices: Sequence[Price]) -> Price | None:
        if self.params.currency:
            return self._by_type(sku, [price for price in prices if price.currency in (self.params.currency, "")])
        codes = dict.fromkeys([price.currency for price in prices])
        if len(codes) < 2:
            return self._by_type(sku, prices)
        usable = [price for price in prices if price.kind in self._kinds and price.is_valid_on(self.day)] or prices
        codes = dict.fromkeys([price.currency for price in usable])
        wanted = [own] if (own := self.header.currency.upper()) in codes else [code for code in codes if code]
        results = {code: self._by_type(sku, [p for p in prices if p.currency in (code, "")]) for code in wanted or [""]}
        return _agreed(sku, "currency", results)

    @property
    def _kinds(self) -> list[str]:
        return self.params.price_types or USUAL_PRICE_TYPES

    def _by_type(self, sku: str, prices: Sequence[Price]) -> Price | None:
        kinds = self._kinds
        wanted = [price for price in prices if price.kind in kinds]
        if not wanted:
            if self.params.price_types or not prices:
                return None
            raise Unreadable(_other_types(sku, prices))
        valid = [price for price in wanted if price.is_valid_on(self.day)] or self._out_of_date(sku, wanted)
        if len(valid) < 2:
            return valid[0] if valid else None
        best = min((kinds.index(price.kind), price.from_quantity) for price in valid)
        return self._one_of(sku, [price for price in valid if (kinds.index(price.kind), price.from_quantity) == best])

    def _out_of_date(self, sku: str, prices: Sequence[Price]) -> list[Price]:
        """The prices that expired last, or else those that start first."""
        if ends := [price.valid_until for price in prices if price.valid_from <= self.day]:
            nearest = [price for price in prices if price.valid_until == max(ends)]
            key, when = "price_out_of_date", max(ends)
        else:
            key, when = "price_out_of_date.later", min(price.valid_from for price in prices)
            nearest = [price for price in prices if price.valid_from == when]
        if self.params.out_of_date or self.params.valid_on:
            return nearest if self.params.out_of_date == "nearest" else []
        answers = [
            Answer("nearest", Message("price_out_of_date.nearest"), [price.shown for price in nearest[:3]]),
            Answer("empty", Message("answer.no_price")),
        ]
        raise Unreadable(Question(Message(key, sku=sku, day=when), "out_of_date", answers))

    def _one_of(self, sku: str, prices: Sequence[Price]) -> Price:
        if len({price.value for price in prices}) == 1:
            return prices[0]
        choices = {
            "lowest": min(prices, key=lambda price: price.value),
            "highest": max(prices, key=lambda price: price.value),
            "latest": max(reversed(prices), key=lambda price: price.valid_from),
        }
        if self.params.several_prices:
            return choices[self.params.several_prices]
        raise Unreadable(several_prices(sku, {choice: price.shown for choice, price in choices.items()}))


def _agreed(sku: str, option: str, results: dict[str, Price | None]) -> Price | None:
    found = {code: price for code, price in results.items() if price}
    if len({price.shown for price in found.values()}) < 2:
        return next(iter(found.values()), None)
    raise Unreadable(Question(Message(f"price_by_{option}", sku=sku), option, _answers(results)))


def _answers(results: dict[str, Price | None]) -> list[Answer]:
    return [
        Answer(
            code, Message("answer.elsewhere" if code == ELSEWHERE else "answer.prices_for", code=code), [price.shown]
        )
        for code, price in results.items()
        if price
    ][:MOST_ANSWERS]


def _only_abroad(sku: str, home: str, results: dict[str, Price | None]) -> Question:
    answers = [*_answers(results), Answer(home, Message("answer.prices_for", code=home))]
    return Question(Message("price_by_territory.abroad", sku=sku, code=home), "territory", answers)


def _other_types(sku: str, prices: Sequence[Price]) -> Question:
    others = {price.kind: price.shown for price in reversed(prices)}
    answers = [
        Answer([*USUAL_PRICE_TYPES, kind], Message("other_price_type.take", name=kind), [shown])
        for kind, shown in reversed(others.items())
    ]
    answers = [*answers[:MOST_ANSWERS], Answer(USUAL_PRICE_TYPES, Message("answer.no_price"))]
    return Question(Message("other_price_type", sku=sku, names=list(others)), "price_types", answers)
