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
    """Each distinct value is tested once for all columns, of which a catalogue has thousands."""
    samples = [_spread(column.text) for column in table.columns.values()]
    encoded = arrays.whole(arrays.trimmed(arrays.concat(samples))).dictionary_encode()
    values, facts = encoded.dictionary.to_pylist(), _facts(encoded.dictionary)
    kinds, found, is_filled = list(facts), np.array(list(facts.values())).T, arrays.filled(encoded.dictionary)
    traits, codes = {}, np.split(arrays.as_index(encoded.indices), np.cumsum(list(map(len, samples))))
    for name, sample in zip(table.columns, codes, strict=False):
        if not len(own := sample[is_filled[sample]]):
            traits[name] = Traits([], frozenset(), None)
            continue
        distinct = list(dict.fromkeys(own.tolist()))
        share = dict(zip(kinds, found[own].mean(axis=0).tolist(), strict=True))
        # A GTIN that repeats is not this row's own.
        share["ean"] = (
            facts["ean"][distinct].mean() if len(distinct) >= max(PROOF_VALUES, len(own) * PROOF_SHARE) else 0
        )
        traits[name] = _traits([values[code] for code in distinct], share)
    return traits


def _spread(text: arrays.Text) -> arrays.Text:
    """Filled cells from all over the column, since a file's first rows are often all of one sort."""
    rows = np.flatnonzero(arrays.filled(text))
    chosen = rows[np.linspace(0, len(rows) - 1, min(len(rows), SAMPLE_ROWS)).astype(np.int64)]
    return arrays.whole(arrays.taken(text, chosen))


def _facts(text: arrays.Text) -> dict[str, arrays.Mask]:
    values: list[str] = text.to_pylist()
    tests: dict[str, Callable[[str], object]] = {
        "measure": re.compile(r"[\d.,]+ ?(?:%|[a-z]{1,2})").fullmatch,
        "short": lambda value: len(value) <= 4 and not value.isdigit(),
        "code": lambda value: len(value) >= 8,
        "gtin": re.compile(r"\d{8,14}").fullmatch,  # Excel drops leading zeros
        "date": DATE.match,
        "email": EMAIL.fullmatch,
        "like_iban": re.compile(r"[A-Za-z]{2}\d\d").match,
        "iban": _is_iban,
        "currency": CURRENCY_CODES.fullmatch,
        "unit": UNITS.fullmatch,
        **{f"sure_{kind}": spelt.fullmatch for kind, spelt in SURE_SPELLINGS.items()},
    }
    return {kind: np.fromiter(map(bool, map(test, values)), bool, len(values)) for kind, test in tests.items()} | {
        "numeric": looks_numeric(Column(text)),
        "price": read_numbers(Column(text), lambda proofs, doubtful: doubtful, frozenset).priced,
        # Eight digits are more often a date or an article number.
        "ean": check_gtins(text)[1] & np.array([len(value) > 8 for value in values], bool),
    }


def _traits(values: list[str], share: dict[str, float]) -> Traits:
    """`values` are distinct, and `share` says of how many cells each fact holds."""
    possible = {kind: share[kind] for kind in ("code", "gtin", "date", "email")} | {
        "number": max(share["numeric"], share["measure"]),
        "words": 1 - share["numeric"],
        "label": 1 - share["numeric"],
        "currency": share["short"],
        "iban": share["like_iban"],
    }
    proofs = {key: share[key] for key in ("ean", "iban", "email", "price", "currency")}
    # M and L are also sizes, and one code alone may be any code.
    proofs["unit"] = share["unit"] if sum(len(value) > 1 for value in values) > 1 else 0
    return Traits(
        [value[:SHOWN_LENGTH] for value in values[:SHOWN_VALUES]],
        frozenset(kind for kind, found in possible.items() if found >= 0.5),
        next((key for key, found in proofs.items() if found >= PROOF_SHARE), None),
        next((kind for kind in SURE_SPELLINGS if share[f"sure_{kind}"] >= PROOF_SHARE), None),
    )


def _is_iban(value: str) -> bool:
    code = value.replace(" ", "")
    if not re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", code):
        return False
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1
