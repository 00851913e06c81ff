"""What the names of columns and elements give away, by the patterns in meanings.toml."""

from __future__ import annotations

import re

from transformations.values.meanings import pattern, words_of

RECORD, FEATURE, NAME, VALUE = map(pattern, ("RECORD", "FEATURE", "NAME", "VALUE"))
SENDER, SENDER_NAME, KIND = map(pattern, ("SENDER", "SENDER_NAME", "KIND"))
OWN_CODE, BARCODE, ANY_CODE = map(pattern, ("OWN_CODE", "ANY_BARCODE", "ANY_CODE"))
# What one delivery has for every item, and the next for none.
OPTIONAL = re.compile("(?i)ean|gtin|upc|barcode|image|bild|pic|url|link|note|remark|sale|promo|aktion|discount|rabatt")


def words(name: str) -> list[str]:
    """Lower case and without accents, split at punctuation and where camelCase has a hump."""
    return [part for word in words_of(name) for part in re.findall(r"[^\W\d_]+|\d+", word)]


def ends_in(kind: re.Pattern[str], name: str) -> bool:
    last = [word for word in words(name) if not word.isdigit()][-1:]
    return any(map(kind.fullmatch, last))


def mentions(kind: re.Pattern[str], name: str) -> bool:
    return any(map(kind.fullmatch, words(name)))


def key_rank(name: str) -> int:
    """How strongly a name says that its column identifies a row, from 0 to 3."""
    whole = "".join(words(name.rpartition("/")[2]))
    return 3 if OWN_CODE.fullmatch(whole) else 2 if BARCODE.fullmatch(whole) else int(ends_in(ANY_CODE, name))
