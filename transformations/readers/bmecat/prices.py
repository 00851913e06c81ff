"""A product's prices, each worked out for one order unit."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache

from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.bmecat.elements import Children, children, every, first, inside
from transformations.readers.bmecat.header import Header, period
from transformations.values.decimals import EXACT, quotient, written

PLAIN = re.compile(r"[+-]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?")
GROUPED = {mark: re.compile(rf"-?[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+(?:[^{mark}0-9][0-9]+)?") for mark in ".,"}
DAY = re.compile(r"([0-9]{4}(?:-[0-9]{2}){0,2})(?:[T ].*|Z|(?<=-[0-9]{2}-[0-9]{2})[+-][0-9:]{5})?")
AS_WRITTEN = ("price_types", "prices", "price_currencies", "price_lower_bounds", "price_factors", "tax_rates")
ONE, UNTYPED = Decimal(1), "untyped"


class Unreadable(Exception):
    """Rejects one product, for a fault or with a question."""

    def __init__(self, reason: Message | Question) -> None:
        self.reason = reason


@dataclass(slots=True)
class Price:
    kind: str
    value: Decimal
    currency: str
    from_quantity: Decimal
    valid_from: str
    valid_until: str
    territories: list[str]
    tax_rate: str
    unit: str
    unit_factor: str

    def is_valid_on(self, day: str) -> bool:
        """A period may begin or end with a whole month or year."""
        return self.valid_from <= day and day[: len(self.valid_until)] <= self.valid_until

    def is_for(self, territory: str) -> bool:
        return territory in self.territories or territory.partition("-")[0] in self.territories

    @property
    def shown(self) -> str:
        return f"{plain(self.value)} {self.currency}".strip()

    def as_cells(self) -> dict[str, str]:
        return {
            "price": plain(self.value),
            "currency": self.currency,
            "price_type": self.kind,
            "from_quantity": plain(self.from_quantity),
            "valid_from": self.valid_from,
            "valid_until": self.valid_until,
            "territory": "|".join(self.territories),
            "tax_rate": self.tax_rate,
            "price_unit": self.unit,
            "price_unit_factor": self.unit_factor,
        }


def plain(value: Decimal) -> str:
    return written(EXACT.normalize(value))


@lru_cache(4096)
def number(text: str, element: str, mark: str | None) -> Decimal:
    """The standard's mark is the point. A comma is one too, wherever it cannot be grouping thousands."""
    spelt = text
    if "," in text and GROUPED[","].fullmatch(text) and (mark == "." or "." in text or text.count(",") > 1):
        spelt = text.replace(",", "")
    elif "," in text and GROUPED[","].fullmatch(text) and mark is None:
        readings = ((",", "comma", text.replace(",", ".")), (".", "point", text.replace(",", "")))
        answers = [Answer(value, Message(f"decimal_mark.{word}"), [shown]) for value, word, shown in readings]
        raise Unreadable(Question(Message("decimal_mark", name=element), "decimal_separator", answers))
    elif ("," in text or mark == ",") and GROUPED["."].fullmatch(text):
        spelt = text.replace(".", "")
    if not PLAIN.fullmatch(spelt := spelt.replace(",", ".")):
        raise Unreadable(Message("unreadable_price.number", name=element, value=text))
    return Decimal(spelt)


@lru_cache(1024)
def _day(text: str) -> str:
    if not text:
        return ""
    found = DAY.fullmatch(re.sub(r"^([0-9]{2})\.([0-9]{2})\.([0-9]{4})", r"\3-\2-\1", text))
    try:
        day = found[1] if found else date.fromisoformat(text).isoformat()
        date.fromisoformat(f"{day}-01-01"[:10])
    except ValueError:
        raise Unreadable(Message("unreadable_price.date", value=text)) from None
    return day


def stated_prices(product: Children) -> list[tuple[Children, str, Children]]:
    """Each with its period's elements and its type."""
    return [
        (details, price.get("price_type", "").strip().lower() or UNTYPED, children(price))
        for details in map(children, product.get("PRODUCT_PRICE_DETAILS", ()))
        for price in details.get("PRODUCT_PRICE", ())
    ]


def _tax_rate(price: Children) -> str:
    return first(price, "TAX") or "+".join(every(inside(price, "TAX_DETAILS"), "TAX"))


def as_written(stated: list[tuple[Children, str, Children]]) -> dict[str, str]:
    """All prices in the file's own spelling, joined and in step."""
    names = ("PRICE_AMOUNT", "PRICE_CURRENCY", "LOWER_BOUND", "PRICE_FACTOR")
    parts = [(kind, *[first(price, name) for name in names], _tax_rate(price)) for _, kind, price in stated]
    cells = {name: "|".join(own) for name, own in zip(AS_WRITTEN, zip(*parts, strict=True), strict=False) if any(own)}
    for kind in ("net_list", "net_customer"):
        cells[f"{kind}_price"] = "|".join([part[1] for part in parts if part[0] == kind and part[1]])
    return cells


def worked_out(stated: tuple[Children, str, Children], quantity: str, header: Header, mark: str | None) -> Price | None:
    """None for a price without an amount, such as one on request or by a formula."""
    details, kind, price = stated
    if not (amount := first(price, "PRICE_AMOUNT")) or kind == "on_request":
        return None
    value = number(amount, "PRICE_AMOUNT", mark)
    if factor := first(price, "PRICE_FACTOR") or header.price_factor:
        value = EXACT.multiply(value, number(factor, "PRICE_FACTOR", mark))
    base = inside(price, "PRICE_BASE")
    unit_factor = first(base, "PRICE_UNIT_FACTOR")
    given = ((quantity, "PRICE_QUANTITY"), (unit_factor, "PRICE_UNIT_FACTOR"))
    for units in (divisors := {number(text, name, mark) for text, name in given if text} - {ONE}):
        if len(divisors) > 1 or units <= 0 or (divided := quotient(value, units)) is None:
            texts = [text for text, _ in given if text]
            raise Unreadable(Message("unreadable_price.units", values=texts))
        value = divided
    start, end = period(details)
    return Price(
        kind,
        value,
        (first(price, "PRICE_CURRENCY") or header.currency).upper(),
        number(first(price, "LOWER_BOUND") or "1", "LOWER_BOUND", mark),
        _day(start or header.valid_from),
        _day(end or header.valid_until),
        header.territories_in(price),
        _tax_rate(price).replace(",", "."),
        first(base, "PRICE_UNIT"),
        unit_factor,
    )
