"""Reads numbers in any usual spelling. The decimal mark is decided once for the column, never guessed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Mask, Text
from transformations.table import Column
from transformations.values.decimals import has_point, without_exponent

# Codes that are also words or units (ALL, CUP, KGS, PEN, TOP…) are left out.
CURRENCY_CODES = (
    "AED ARS AUD BAM BDT BGN BHD BRL BYN CAD CHF CLP CNY COP CZK DKK DZD EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JOD "
    "JPY KES KRW KWD KZT LKR MAD MDL MKD MXN MYR NGN NOK NZD OMR PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TRY "
    "TWD UAH USD UYU VND XAF XOF XPF ZAR"
)
SIGNS = {"€": "EUR", "$": "USD", "US$": "USD", "£": "GBP", "ZŁ": "PLN", "KČ": "CZK"}
CURRENCY = rf"(?i:US\$|\p{{Sc}}|zł|kč|{CURRENCY_CODES.replace(' ', '|')})"
GROUPING = " \u00a0\u202f\u2009'’"
SPACE = "[ \u00a0\u202f\u2009]*"
EXPONENT = "(?:[eE][-+]?[0-9]{1,2})?"
DRESSED = (
    rf"^(?P<sign>[-+−]?)(?:(?P<before>{CURRENCY}){SPACE}(?P<inner>[-+−]?))?"
    rf"(?P<digits>(?:[0-9.,][0-9.,{GROUPING}]*)?[0-9]{EXPONENT}){SPACE}(?P<after>{CURRENCY})?$"
)
LEAD = "[1-9][0-9]{0,2}"
WHOLE = rf"(?:[0-9]+|{LEAD}(?:[{GROUPING}][0-9]{{3}})+)"
BEYOND_DOUBT = r"^-?(?:0|[1-9][0-9]*)(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?$"
CODE = r"^-?0[0-9]|^[0-9]+[eE][0-9]+$"
NOT_A_NUMBER, WHOLE_NUMBER, POINT, COMMA, POINT_OR_GROUP, COMMA_OR_GROUP = range(6)

Settle = Callable[[str, Iterable[str]], frozenset[str]]


def _proves(mark: str, group: str) -> str:
    grouped = f"{LEAD}[{group}][0-9]{{3}}"
    with_mark = rf"(?:{WHOLE}?|{grouped}(?:[{group}][0-9]{{3}})*)[{mark}][0-9]+{EXPONENT}"
    return rf"^-?(?:{with_mark}|{grouped}(?:[{group}][0-9]{{3}})+)$"


# A later shape overrides an earlier one.
SHAPES = {
    ".": [(POINT, _proves(".", ",")), (COMMA, _proves(",", ".")), (POINT_OR_GROUP, rf"^-?{LEAD}\.[0-9]{{3}}$")],
    ",": [(POINT, _proves(".", ",")), (COMMA, _proves(",", ".")), (COMMA_OR_GROUP, rf"^-?{LEAD},[0-9]{{3}}$")],
}


@dataclass(frozen=True)
class Numbers:
    values: Text  # plain decimals, with their trailing zeros; null for anything else
    ambiguous: Mask
    assumed: Mask  # like 1.000, read as a decimal for want of evidence
    priced: Mask  # a currency stood beside the number
    mixed: Mask  # …but the column has several
    currencies: frozenset[str]
    marks: frozenset[str]

    @property
    def valid(self) -> Mask:
        return arrays.as_mask(self.values.is_valid())


def read_numbers(
    column: Column, settle: Settle, *, separator: str | None = None, integer: bool = False, codes: bool = False
) -> Numbers:
    """`codes` lets 007 and 12E3 count as numbers, for a field that is declared to hold numbers."""
    known = column.numbers
    scans = arrays.slices(lambda text, flags: _scan(text, arrays.as_mask(flags), codes), column.text, pa.array(known))
    digits, currency = (arrays.concat([scan[part] for scan in scans]) for part in (0, 1))
    shape = np.concatenate([scan[2] for scan in scans])

    proved = {mark for mark, kind in ((".", POINT), (",", COMMA)) if (shape[column.is_evidence] == kind).any()}
    marks = settle("mark", proved | column.decimal_marks)
    mark = separator or (next(iter(marks)) if len(marks) == 1 else None)
    assumed = (shape == POINT_OR_GROUP) & (mark is None and not marks and not integer)
    ambiguous = (shape >= POINT_OR_GROUP) & (mark is None) & ~assumed

    priced = arrays.filled(currency) & (shape != NOT_A_NUMBER)
    spellings = pc.unique(arrays.kept(currency, priced)).to_pylist()
    currencies = settle("currency", {SIGNS.get(sign.upper(), sign.upper()) for sign in spellings})
    usual = [sign for sign in spellings if currencies <= {SIGNS.get(sign.upper(), sign.upper())}]
    mixed = priced & ~ambiguous & ~arrays.as_mask(pc.is_in(currency, arrays.texts(usual))) if spellings else priced
    unread = (shape == NOT_A_NUMBER) | ambiguous | mixed

    by_comma = (shape == COMMA) | ((shape >= POINT_OR_GROUP) & (mark == ","))
    values = arrays.in_slices(_plain, digits, pa.array(by_comma), pa.array(unread))
    return Numbers(values, ambiguous, assumed, priced, mixed, currencies, marks)


def looks_numeric(column: Column) -> Mask:
    """Also true for an ambiguous value: a regex that ate its comma would hide the doubt."""
    scans = arrays.slices(
        lambda text, flags: _scan(text, arrays.as_mask(flags), True)[2], column.text, pa.array(column.numbers)
    )
    return np.concatenate(scans) != NOT_A_NUMBER


def _scan(text: Text, known: Mask, codes: bool) -> tuple[Text, Text, arrays.Index]:
    """Each value's sign and digits, its currency, and its shape."""
    shape, currency = np.where(known, WHOLE_NUMBER, NOT_A_NUMBER), arrays.repeated("", len(text))
    # Most columns hold only plain numbers that leave no doubt, and one pass shows that.
    plain = known if known.all() else known | arrays.found(text, BEYOND_DOUBT)
    if (plain | ~arrays.filled(text)).all():
        shape[plain] = WHOLE_NUMBER
        shape[has_point(text) & ~known] = POINT
        return text, currency, shape
    digits = arrays.trimmed(text)
    dressed = arrays.filled(digits) & ~arrays.found(digits, r"^-?[0-9.,]+$")
    if dressed.any():
        parts = pc.extract_regex(arrays.kept(digits, dressed), DRESSED)
        sign, before, inner, bare, after = (pc.struct_field(parts, n).fill_null("") for n in range(5))
        sign = pc.replace_substring(arrays.joined(sign, inner), "−", "-")
        sign = pc.if_else(pc.equal(sign, "+"), "", sign)
        bare = pc.if_else(pc.or_(pc.equal(before, ""), pc.equal(after, "")), bare, "")
        digits = arrays.replaced(digits, dressed, arrays.joined(sign, bare))
        currency = arrays.replaced(currency, dressed, pc.if_else(pc.equal(before, ""), after, before))
    raw = arrays.raw_bytes(digits)
    tests = dict(
        [(WHOLE_NUMBER, rf"^-?{WHOLE}{EXPONENT}$"), *(t for m in ".," if m.encode() in raw for t in SHAPES[m])]
    )
    for kind in sorted(tests):
        shape[arrays.found(digits, tests[kind]) & ~known] = kind
    if not codes:
        shape[arrays.found(digits, CODE) & ~known] = NOT_A_NUMBER
    return digits, currency, shape


def _plain(digits: Text, by_comma: pa.Array, unread: pa.Array) -> Text:
    if unread.true_count:
        digits = pc.if_else(unread, pa.scalar(None, pa.string()), digits)
    if by_comma.true_count:
        swapped = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
        digits = pc.if_else(by_comma, swapped, digits)
    raw = arrays.raw_bytes(digits)
    for mark in "," + GROUPING:
        if mark.encode() in raw:
            digits = pc.replace_substring(digits, mark, "")
    return arrays.patched(digits, arrays.found(digits, r"[eE]|^-?(?:0[0-9]|\.)"), without_exponent)
