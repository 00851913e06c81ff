"""Reads numbers in any usual spelling. The caller settles the decimal mark where a value has two readings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column, Writer
from transformations.values.decimals import has_point, without_exponent

# Codes that are also words or units in capitals (ALL, CUP, GEL, KGS, PEN, TOP…) are left out.
CURRENCY_CODES = (
    "AED AFN AMD AOA ARS AUD AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BWP BYN BZD CAD CDF CLP CNY COP CRC CVE "
    "CZK DJF DKK DOP DZD EGP ETB FJD GHS GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES "
    "KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LYD MAD MDL MGA MKD MMK MNT MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK "
    "NPR NZD OMR PAB PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SCR SDG SEK SGD SRD SYP SZL THB TJS TMT TND TRY TTD "
    "TWD TZS UAH UGX UYU UZS VES VND XAF XCD XOF XPF YER ZAR ZMW"
)
SIGNS = {"€": "EUR", "EURO": "EUR", "$": "USD", "US$": "USD", "£": "GBP", "ZŁ": "PLN", "KČ": "CZK"}
# Only the commonest count in any letter case: "30 Sek" is a time.
CURRENCY = rf"(?:(?i:US\$|\p{{Sc}}|zł|kč|euro?|usd|gbp|chf)|{CURRENCY_CODES.replace(' ', '|')})"
GROUPING = " \u00a0\u202f\u2009'’"
SPACE = "[ \u00a0\u202f\u2009]*"
EXPONENT = "(?:[eE][-+]?[0-9]{1,2})?"
DRESSED = (
    rf"^(?P<sign>[-+−]?)(?:(?P<before>{CURRENCY}){SPACE}(?P<inner>[-+−]?))?"
    rf"(?P<digits>(?:[0-9.,][0-9.,{GROUPING}]*)?[0-9]{EXPONENT})"
    rf"(?P<tail>[.,][-–—]{{1,2}}|-)?{SPACE}(?P<after>{CURRENCY})?$"
)
LEAD = "[1-9][0-9]{0,2}"
WHOLE = rf"(?:[0-9]+|{LEAD}(?:[{GROUPING}][0-9]{{3}})+)"
BEYOND_DOUBT = r"^-?(?:0|[1-9][0-9]*)(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?$"
CODE = r"^-?0[0-9]|^[0-9]+[eE][0-9]+$"
NOT_A_NUMBER, WHOLE_NUMBER, POINT, COMMA, POINT_OR_GROUP, COMMA_OR_GROUP = range(6)

ByMark = Mapping[str, Mask]
# From the rows that prove each mark, and those that hold it in doubt, to the rows to read with it as the decimal mark.
Marks = Callable[[ByMark, ByMark], ByMark]


def _proves(mark: str, group: str) -> str:
    grouped = f"{LEAD}[{group}][0-9]{{3}}"
    with_mark = rf"(?:{WHOLE}?|{grouped}(?:[{group}][0-9]{{3}})*)[{mark}][0-9]+{EXPONENT}"
    return rf"^-?(?:{with_mark}|{grouped}(?:[{group}][0-9]{{3}})+)$"


# Each shape, its pattern, and the marks without which no text has it. A later shape overrides an earlier one.
SHAPES = (
    (WHOLE_NUMBER, rf"^-?{WHOLE}{EXPONENT}$", ""),
    (POINT, _proves(".", ","), ".,"),
    (COMMA, _proves(",", "."), ".,"),
    (POINT_OR_GROUP, rf"^-?{LEAD}\.[0-9]{{3}}$", "."),
    (COMMA_OR_GROUP, rf"^-?{LEAD},[0-9]{{3}}$", ","),
)


class Scan(NamedTuple):
    digits: Text  # with any sign
    currency: Text
    shape: arrays.Index
    is_plain: bool  # the digits need no respelling


@dataclass(frozen=True)
class Numbers:
    values: Text  # plain decimals, with their trailing zeros; null for anything else
    ambiguous: Mask
    priced: Mask  # a currency stood beside the number
    mixed: Mask  # …but the column has several
    currencies: frozenset[str]

    @property
    def valid(self) -> Mask:
        return arrays.as_mask(self.values.is_valid())


def read_numbers(
    column: Column, marks: Marks, all_currencies: Callable[[set[str]], frozenset[str]], *, codes: bool = False
) -> Numbers:
    """`codes` lets 007 and 12E3 count as numbers, for a field that is declared to hold numbers."""
    digits, currency, shape, is_plain = _scanned(column, codes)
    from_number = column.rows_of(Writer.KNOWN_NUMBER)
    for doubtful, sure in ((POINT_OR_GROUP, POINT), (COMMA_OR_GROUP, COMMA)):
        shape[from_number & (shape == doubtful)] = sure
    settled = marks(_proofs(shape), {".": shape == POINT_OR_GROUP, ",": shape == COMMA_OR_GROUP})
    with_point, with_comma = (settled.get(mark, np.zeros(len(shape), bool)) for mark in ".,")
    ambiguous = (shape >= POINT_OR_GROUP) & ~with_point & ~with_comma
    priced = arrays.filled(currency) & (shape != NOT_A_NUMBER)
    spellings = pc.unique(arrays.kept(currency, priced)).to_pylist()
    codes_of = {sign: SIGNS.get(sign.upper(), sign.upper()) for sign in spellings}
    currencies = all_currencies(set(codes_of.values()))
    usual = [sign for sign, code in codes_of.items() if currencies <= {code}]
    mixed = priced & ~ambiguous & ~arrays.as_mask(pc.is_in(currency, arrays.texts(usual))) if spellings else priced
    unread = (shape == NOT_A_NUMBER) | ambiguous | mixed

    values, by_comma = digits, (shape == COMMA) | with_comma
    if not is_plain or unread.any():
        values = arrays.in_slices(_plain, digits, pa.array(by_comma), pa.array(unread))
    return Numbers(values, ambiguous, priced, mixed, currencies)


def mark_proofs(column: Column) -> tuple[ByMark, Mask]:
    """The rows that prove each decimal mark, and those that hold a number at all. Codes are none."""
    shape = _scanned(column, codes=False).shape
    return _proofs(shape), shape != NOT_A_NUMBER


def _proofs(shape: arrays.Index) -> ByMark:
    return {".": shape == POINT, ",": shape == COMMA}


def looks_numeric(column: Column) -> Mask:
    """Has a number's shape, even if it is a code, in doubt, or in one of several currencies."""
    return _scanned(column, codes=True).shape != NOT_A_NUMBER


def _scanned(column: Column, codes: bool) -> Scan:
    known = pa.array(column.numbers)
    scans = arrays.slices(lambda text, flags: _scan(text, arrays.as_mask(flags), codes), column.text, known)
    digits, currency, shapes, are_plain = zip(*scans, strict=True)
    return Scan(arrays.concat(digits), arrays.concat(currency), np.concatenate(shapes), all(are_plain))


def _scan(text: Text, known: Mask, codes: bool) -> Scan:
    shape, currency = np.where(known, WHOLE_NUMBER, NOT_A_NUMBER).astype(np.int8), arrays.repeated("", len(text))
    # Most columns hold only plain numbers that leave no doubt, and one pass shows that.
    plain = known if known.all() else known | arrays.found(text, BEYOND_DOUBT)
    if (plain | ~arrays.filled(text)).all():
        shape[plain] = WHOLE_NUMBER
        shape[has_point(text) & ~known] = POINT
        return Scan(text, currency, shape, not known.any())
    digits = arrays.trimmed(text)
    dressed = arrays.filled(digits) & ~arrays.found(digits, r"^-?[0-9.,]+$")
    if dressed.any():
        bare, beside = _undressed(arrays.kept(digits, dressed))
        digits, currency = arrays.replaced(digits, dressed, bare), arrays.replaced(currency, dressed, beside)
    for kind, pattern, needed in SHAPES:
        if not needed or arrays.may_hold(digits, needed):
            shape[arrays.found(digits, pattern) & ~known] = kind
    if not codes:
        shape[arrays.found(digits, CODE) & ~known] = NOT_A_NUMBER
    return Scan(digits, currency, shape, False)


def _undressed(text: Text) -> tuple[Text, Text]:
    """Each value's digits with any minus in front, and its currency. What is no number comes out unreadable."""
    parts = pc.extract_regex(text, DRESSED)
    sign, before, inner, bare, tail, after = (pc.struct_field(parts, n).fill_null("") for n in range(6))
    if arrays.filled(tail).any():
        # SAP's "12,50-" is negative, but "12-" may be a code or an open range. The dash of "12,-" means no cents.
        behind = pc.and_(pc.equal(tail, "-"), pc.match_substring_regex(bare, "[.,]"))
        sign = arrays.joined(sign, pc.if_else(behind, "-", ""))
        bare = arrays.joined(bare, pc.if_else(behind, "", pc.replace_substring_regex(tail, "([.,]).+", r"\10")))
    sign = pc.replace_substring(arrays.joined(sign, inner), "−", "-")
    bare = pc.if_else(pc.or_(pc.equal(before, ""), pc.equal(after, "")), bare, "")
    currency = pc.if_else(pc.equal(before, ""), after, before)
    return arrays.joined(pc.if_else(pc.equal(sign, "+"), "", sign), bare), currency


def _plain(digits: Text, by_comma: pa.Array, unread: pa.Array) -> Text:
    if unread.true_count:
        digits = pc.if_else(unread, pa.scalar(None, pa.string()), digits)
    if by_comma.true_count:
        swapped = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
        digits = pc.if_else(by_comma, swapped, digits)
    for mark in "," + GROUPING:
        if arrays.may_hold(digits, mark):
            digits = pc.replace_substring(digits, mark, "")
    return arrays.patched(digits, arrays.found(digits, r"[eE]|^-?(?:0[0-9]|\.)"), without_exponent)
