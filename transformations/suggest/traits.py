"""What a column's values say about it: check digits, prices, units and the like."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from transformations.options.steps import FieldType
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.values.gtin import check_gtins
from transformations.values.numbers import looks_numeric, read_numbers

SAMPLE_ROWS, SHOWN_VALUES, SHOWN_LENGTH = 300, 3, 80
PROOF_SHARE = 0.9
PROOF_VALUES = 3  # one number in ten has a right check digit by chance

UNITS = re.compile(
    "c62|h87|pce|pcs?|pieces?|pièces?|ea|each|stk?|stck|stück|kgm?|mtr|ltr|set|pa?ck|pak|pk|box|bx|karton|carton"
    "|rolle|roll|rouleau|paar|pair|paire|pal|palette|m|l",
    re.IGNORECASE,
)
CURRENCY_CODES = re.compile("EUR|USD|GBP|CHF|PLN|CZK|SEK|DKK|NOK|HUF|CAD|AUD|JPY|CNY|[€$£]")
EMAIL = re.compile(r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)+")
DATE = re.compile(r"\d{1,4}[-./ ]\w{1,9}[-./ ]\d{2,4}|\d{8}$")
# Codes can look like 100.1180, 1.2.10 or 20270102, but hardly like these.
SURE_SPELLINGS: dict[FieldType, re.Pattern[str]] = {
    "number": re.compile(r"-?(?:0|[1-9][\d. ]*),\d\d"),
    "date": re.compile(r"(?:19|20)\d\d-[01]\d-[0-3]\d|[0-3]?\d([./])[0-3]?\d\1(?:19|20)\d\d"),
}


@dataclass(frozen=True)
class Traits:
    samples: list[str]
    could_be: frozenset[str]  # the kinds of value that the column does not rule out
    proved: str | None  # the key of the meaning that the values alone point to
    type: FieldType | None = None  # the one that the values leave no doubt about


def traits_of(table: Table) -> dict[str, Traits]:
    return {name: _traits(_spread(column.text)) for name, column in table.columns.items()}


def _spread(text: arrays.Text) -> arrays.Text:
    """Filled cells from all over the column, since a file's first rows are often all of one sort."""
    rows = np.flatnonzero(arrays.filled(text))
    return arrays.taken(text, rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE_ROWS)).astype(np.int64)])


def _traits(text: arrays.Text) -> Traits:
    filled = [value for value in arrays.trimmed(text).to_pylist() if value]
    values = list(dict.fromkeys(filled))
    if not values:
        return Traits([], frozenset(), None)

    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in filled) / len(filled)

    column = Column(arrays.texts(filled))
    numeric, email, iban = looks_numeric(column).mean(), share(EMAIL.fullmatch), share(_is_iban)
    shares = {
        "number": max(numeric, share(lambda value: re.fullmatch(r"[\d.,]+ ?(?:%|[a-z]{1,2})", value))),
        "words": 1 - numeric,
        "label": 1 - numeric,
        "currency": share(lambda value: len(value) <= 4 and not value.isdigit()),
        "code": share(lambda value: len(value) >= 8),
        "gtin": share(lambda value: re.fullmatch(r"\d{8,14}", value)),  # Excel drops leading zeros
        "date": share(DATE.match),
        "email": email,
        "iban": share(lambda value: re.match(r"[A-Za-z]{2}\d\d", value)),
    }
    # Eight digits are more often a date or an article number, and a GTIN that repeats is not this row's own.
    gtins = check_gtins(arrays.texts(values))[1] & np.array([len(value) > 8 for value in values])
    proofs = {
        "ean": gtins.mean() if len(values) >= max(PROOF_VALUES, len(filled) * PROOF_SHARE) else 0,
        "iban": iban,
        "email": email,
        "price": read_numbers(column, lambda proofs, doubtful: doubtful, frozenset).priced.mean(),
        "currency": share(CURRENCY_CODES.fullmatch),
        # M and L are also sizes, and one code alone may be any code.
        "unit": share(UNITS.fullmatch) if sum(len(value) > 1 for value in values) > 1 else 0,
    }
    return Traits(
        [value[:SHOWN_LENGTH] for value in values[:SHOWN_VALUES]],
        frozenset(kind for kind, found in shares.items() if found >= 0.5),
        next((key for key, found in proofs.items() if found >= PROOF_SHARE), None),
        next((kind for kind, spelt in SURE_SPELLINGS.items() if share(spelt.fullmatch) >= PROOF_SHARE), None),
    )


def _is_iban(value: str) -> bool:
    code = value.replace(" ", "")
    if not re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", code):
        return False
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1
