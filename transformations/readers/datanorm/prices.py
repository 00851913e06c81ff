"""The prices and discounts in article, price and discount records."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.readers.datanorm.records import Files, Records
from transformations.readers.datanorm.texts import Keyed, chosen, either, equal
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.supplied import positions
from transformations.values.decimals import calculate

LIST, NET = "net_list", "net_customer"
# The prices are all without tax. "Gross" and "net" mean before and after the customer's discount.
TYPES = Keyed(arrays.texts("123459"), arrays.texts([LIST, NET, "direct_delivery", "nrp", "guide", "on_request"]))
UNIT_CODES = Keyed(arrays.texts("0123"), arrays.texts(["1", "10", "100", "1000"]))
NUMBER = "^[0-9]{1,15}(?:[.,][0-9]{1,9})?$"


@dataclass(frozen=True)
class Prices:
    records: Records
    skus: Text
    types: Text
    quantities: Text  # empty where the record does not say
    amounts: Text  # empty for none, which a record writes as zero
    is_faulty: Mask
    groups: Text
    percents: Text

    @classmethod
    def of(cls, files: Files, records: Records, sku: Text, kind: Text, unit: Text, amount: Text, *more: Text) -> Prices:
        amounts = _number(amount, "100")
        amounts = chosen(equal(amounts, "0"), "", amounts)
        if files.version == "4":
            quantities = UNIT_CODES[unit]
        else:
            quantities = chosen(arrays.found(unit, "^[0-9]{1,9}$"), pc.ascii_ltrim(unit, "0"), "")
            quantities = chosen(arrays.found(unit, "^0+$"), "1", quantities)
        is_faulty = arrays.filled(amount) & ~arrays.found(amount, NUMBER)
        is_faulty |= arrays.filled(unit) & ~arrays.filled(quantities)
        is_faulty |= (arrays.filled(amounts) | arrays.found(kind, "[^0]")) & ~arrays.filled(TYPES[kind])
        return cls(records, sku, TYPES[kind], quantities, amounts, is_faulty, *more)


def _number(text: Text, divisor: str) -> Text:
    """A number has fixed decimal places, unless it is written with a mark. Anything else gives an empty cell."""
    has_mark = arrays.found(text, "[.,]", needing=".,")
    pointed = arrays.patched(text, has_mark, lambda own: pc.replace_substring(own, ",", "."))
    return worked_out(chosen(arrays.found(text, NUMBER), pointed, ""), "/", chosen(has_mark, "1", divisor))


def worked_out(left: Text | str, operator: str, right: Text | str) -> Text:
    """Empty wherever a side is."""
    length = len(right if isinstance(left, str) else left)
    sides = [arrays.repeated(side, length) if isinstance(side, str) else side for side in (left, right)]
    rows = arrays.filled(sides[0]) & arrays.filled(sides[1])
    empty = arrays.repeated("", length)
    if not rows.any():
        return empty
    return arrays.replaced(empty, rows, calculate(arrays.kept(sides[0], rows), operator, arrays.kept(sides[1], rows)))


def _share(kind: Text, value: Text) -> Text:
    """What is left of a price after a discount (1), a multiplier (2) or a surcharge (3)."""
    rate = worked_out(_number(value, "100"), "/", "100")
    share = chosen(equal(kind, "1"), worked_out("1", "-", rate), "")
    share = chosen(equal(kind, "2"), _number(value, "1000"), share)
    return chosen(equal(kind, "3"), worked_out("1", "+", rate), share)


def _percent(conditions: list[tuple[Text, Text]]) -> Text:
    """Several conditions apply one after the other."""
    share = _share(*conditions[0])
    for condition in conditions[1:]:
        if arrays.filled(condition[0]).any():
            further = _share(*condition)
            share = either(worked_out(share, "*", further), either(share, further))
    return worked_out(worked_out("1", "-", share), "*", "100")


def price_changes(files: Files) -> Prices:
    """Version 4 has up to three in a record, and leaves their price unit to the article."""
    records = files.of("P")
    if files.version == "5":
        # Some suppliers put a processing flag before the article number, as in version 4.
        has_flag = records.has(1, "A", "N", "P") & (records.counts > 6)
        entries = records.shifted(np.where(has_flag, 2, 1))
        none = arrays.repeated("", len(entries))
        return Prices.of(files, entries, entries[0], entries[1], entries[2], entries[3], entries[4], none)
    entries = records.repeated((2, 11, 20))
    files.refuse(records, arrays.filled(records[29]), "datanorm_damaged")
    files.refuse(entries, entries.counts < 3, "datanorm_damaged.short")
    group = chosen(equal(entries[3], "0"), entries[4], "")
    percent = _percent([(entries[position], entries[position + 1]) for position in (3, 5, 7)])
    none = arrays.repeated("", len(entries))
    return Prices.of(files, entries, entries[0], entries[1], none, entries[2], group, percent)


def discount_groups(files: Files) -> tuple[Records, Keyed, Keyed]:
    """Their records, and each group's discount in percent and its name."""
    records = files.of("R").shifted(2 if files.version == "4" else 1)
    return records, Keyed(records[0], _percent([(records[1], records[2])])), Keyed(records[0], records[3])


def change_for(skus: Text, changes: Prices, kind: str, choice: str) -> Index:
    """The position of each article's change of one type, or -1. `choice` decides among several."""
    own = np.flatnonzero(equal(changes.types, kind) & arrays.filled(changes.amounts))[::-1]
    if choice != "latest" and len(own):
        units = either(arrays.taken(changes.quantities, own), "1").cast(pa.float64())
        values = pc.divide(arrays.taken(changes.amounts, own).cast(pa.float64()), units).to_numpy()
        own = own[np.argsort(values if choice == "lowest" else -values, kind="stable")]
    return np.append(own, -1)[positions(skus, arrays.taken(changes.skus, own))]
