"""What cells and columns look like: the evidence that tells names and remarks from articles."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from itertools import zip_longest

CURRENCY = "[€$£]|EUR|USD|GBP|CHF"
FIGURE = re.compile(rf"(?:(?:{CURRENCY})\s?)?[-+]?[0-9](?:[0-9.,'\s]*[0-9]|[.,]-)?(?:\s?(?:{CURRENCY}|%))?")
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+)?|[0-9]{1,2}[./][0-9]{1,2}[./](?:[0-9]{2}){1,2}")
LETTER_CODE = re.compile("[A-Z0-9][-A-Z0-9_./]*")
WORD = re.compile(r"[^\W\d_]+")
# Words that headers are made of, in English, German and French.
NAME_WORD = re.compile(
    "sku|ean|gtin|upc|mpn|id|nr|no|num|number|code|ref|r[ée]f[ée]rence|art|artnr|articles?|items?|produ[ck]te?s?|produit"
    "|names?|nom|title|titel|description|d[ée]signation|libell[ée]|label|prices?|prix|tarif|cost|uvp|rrp|vk|ek|qty"
    "|quantity|quantit[ée]|qt[ée]|units?|unit[ée]|uom|ve|vpe|pack|weight|poids|sizes?|taille|colou?rs?|couleur|brand"
    "|marque|marke|category|cat[ée]gorie|kategorie|stock|bestand|discount|rabatt|remise|currency|währung|devise|date"
    "|datum|value|wert|valeur|length|width|height|länge|breite|höhe|grösse|farbe|hersteller|manufacturer|supplier"
    "|lieferant|fournisseur|model|modell|attribute|merkmal|artikel|tags|group|percent"
    r"|\w*(?:nummer|preis|bezeichnung|beschreibung|menge|einheit|gewicht|gruppe|name)|artikelnr|kurztext"
)
QUALIFIER = re.compile("net|netto|gross|brutto|list|per|pro|in|de|of|ht|ttc|eur|usd|kg|g|mm|cm|part|sales|unitaire")


class Kind(Enum):
    EMPTY, FIGURE, DATE, CODE, TEXT = range(5)
    __hash__ = object.__hash__  # Enum's own is Python code, and kinds are counted for each cell


VALUE_KINDS = (Kind.FIGURE, Kind.DATE, Kind.CODE)


@lru_cache(4096)
def kind_of(cell: str) -> Kind:
    cell = cell.strip()
    if not cell:
        return Kind.EMPTY
    if DATE.fullmatch(cell):
        return Kind.DATE
    if FIGURE.fullmatch(cell):
        return Kind.FIGURE
    if len(cell) > 40 or not re.search("[0-9]", cell):
        return Kind.TEXT
    is_phrase = " " in cell and any(len(word) > 3 for word in WORD.findall(cell))
    return Kind.TEXT if is_phrase else Kind.CODE


def is_figure(cell: str) -> bool:
    return kind_of(cell) in (Kind.FIGURE, Kind.DATE)


def column_kind(cells: Iterable[str]) -> Kind:
    """What most of the filled cells are. Article numbers may mix plain figures with codes."""
    counts = Counter(map(kind_of, cells))
    most = 0.6 * (counts.total() - counts[Kind.EMPTY])
    if not most:
        return Kind.EMPTY
    usual = next((kind for kind in VALUE_KINDS if counts[kind] >= most), Kind.TEXT)
    return Kind.CODE if usual is Kind.TEXT and counts[Kind.FIGURE] + counts[Kind.CODE] >= most else usual


def column_kinds(rows: Sequence[Sequence[str]], width: int = 0) -> list[Kind]:
    kinds = [column_kind(cells) for cells in zip_longest(*rows, fillvalue="")]
    return kinds + [Kind.EMPTY] * (width - len(kinds))


def is_column_name(cell: str) -> bool:
    words = WORD.findall(cell[:60].casefold())
    names = sum(bool(NAME_WORD.fullmatch(word)) for word in words)
    return (
        names > 0
        and kind_of(cell) is Kind.TEXT
        and names + sum(map(bool, map(QUALIFIER.fullmatch, words))) >= len(words)
    )


def stands_over_values(cells: Sequence[str], kinds: Sequence[Kind]) -> int:
    """How many of these cells are words above a column of figures, dates or codes."""
    return sum(kind_of(cell) is Kind.TEXT and kind in VALUE_KINDS for cell, kind in zip(cells, kinds, strict=False))


def count_filled(cells: Iterable[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def in_a_line(cells: Iterable[str]) -> str:
    return " | ".join(cell.strip() for cell in cells if cell.strip())
