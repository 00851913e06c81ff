"""The codes by which one product is recognized in several suppliers' articles."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.assortment import Assortment
from transformations.catalogue.layout import Layout
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.table import Table

LONGEST = 100  # bytes
IGNORED = " \xa0-"
# What suppliers write where they have no number, as it is spelt here.
NO_NUMBER = arrays.texts(["0", "00", "000", "?", ".", "X", "NA", "N/A", "N.A.", "K.A.", "NONE", "NULL", "OHNE", "#N/A"])


@dataclass(frozen=True)
class Codes:
    """Each is spelt so that equal ones are equal texts, and is empty where an article has none."""

    gtin: Text
    number: Text
    manufacturer: Text

    @classmethod
    def of(cls, table: Table, layout: Layout) -> Codes:
        none = arrays.repeated("", len(table))
        gtin, number, manufacturer = (
            arrays.whole(table.columns[name].text) if name else none
            for name in (layout.gtin, layout.number, layout.manufacturer)
        )
        return cls(_by_value(gtin), _plainly(number), arrays.on_distinct(manufacturer, _plainly))

    @classmethod
    def read(cls, assortment: Assortment, layout: Layout) -> Codes:
        with assortment.stored() as stored:
            return cls.of(stored.only(code_columns(layout)), layout)

    def matching(self, gtin: str, number: str, manufacturer: str) -> tuple[Mask, Mask]:
        """The rows with this GTIN, and those with this number, unless both name a manufacturer and these differ."""
        same_gtin = arrays.as_mask(pc.equal(self.gtin, gtin)) & bool(gtin)
        same_number = arrays.as_mask(pc.equal(self.number, number)) & bool(number)
        if manufacturer and same_number.any():
            same_number &= arrays.as_mask(pc.is_in(self.manufacturer, arrays.texts([manufacturer, ""])))
        return same_gtin, same_number


def may_match(assortment: Assortment, layout: Layout, gtin: str, number: str) -> Index:
    """The rows that are worth a closer look. For most suppliers, one pass over the raw bytes shows that none is."""
    wanted = {name: code for name, code in ((layout.gtin, gtin), (layout.number, number)) if name and code}
    with assortment.stored() as stored:
        table = stored.only(list(wanted))
    found = np.zeros(len(table), bool)
    for name, code in wanted.items():
        text = table.columns[name].text
        if not code.isascii() or code.encode() in arrays.raw_bytes(text).translate(None, IGNORED.encode()).upper():
            spelt = f"[{IGNORED}]*".join(rf"\x{{{ord(character):x}}}" for character in code)
            found |= arrays.found(text, f"(?i)^[0{IGNORED}]*{spelt}[{IGNORED}]*$")
    return np.flatnonzero(found)


def code_columns(layout: Layout) -> list[str]:
    return list(filter(None, (layout.gtin, layout.number, layout.manufacturer)))


def _by_value(gtin: Text) -> Text:
    digits = _without(gtin, " ")
    length = arrays.as_index(pc.binary_length(digits))
    is_gtin = arrays.as_mask(pc.ascii_is_decimal(digits)) & (length >= 8) & (length <= 14)
    return _only(is_gtin, pc.ascii_ltrim(digits, "0"))


def _plainly(text: Text) -> Text:
    plain = _without(text, IGNORED)
    plain = pc.ascii_upper(plain) if arrays.raw_bytes(plain).isascii() else pc.utf8_upper(plain)
    is_short = arrays.as_index(pc.binary_length(plain)) <= LONGEST
    return _only(is_short & ~arrays.as_mask(pc.is_in(plain, NO_NUMBER)), plain)


def _without(text: Text, characters: str) -> Text:
    raw = arrays.raw_bytes(text)
    for character in characters:
        if character.encode() in raw:
            text = pc.replace_substring(text, character, "")
    return text


def _only(rows: Mask, text: Text) -> Text:
    return text if rows.all() else pc.if_else(rows, text, "")
