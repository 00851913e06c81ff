"""Splits measures into their number and unit, and converts numbers between units without any loss."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import lcm

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.options.units import Unit
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.values import decimals
from transformations.values.numbers import EXPONENT, GROUPING, ByMark, mark_proofs

SPACE = "[ \u00a0\u202f\u2009]"
VULGAR = "[½¼¾⅛⅜⅝⅞]"
FRACTION = rf"(?:[0-9]{{1,4}}(?:{SPACE}|-))?[0-9]{{1,2}}[/⁄][0-9]{{1,2}}|(?:[0-9]{{1,4}}{SPACE}?)?{VULGAR}"
NUMBER = rf"[-+−]?(?:[0-9.,][0-9.,{GROUPING}]*)?[0-9]{EXPONENT}"
UNIT = r"1?/min|[^-–+±/⁄0-9.,\s\pZ\pN](?:[^0-9]*[^0-9\s])?(?:[0-9]{1,2}[^0-9]*)?"  # also m2 and H87
MEASURE = rf"^(?P<number>[0-9.,]+|{FRACTION}|{NUMBER}){SPACE}*(?P<unit>{UNIT})?$"
RANGE = r"(?i)[0-9][^0-9]{0,8}(?:[-–—/±~…]|\.\.|\b(?:bis|to)\b|à)\s*[-+−]?\s*[0-9]|^(?:[<>≤≥]|max|min|bis |ab |up to)"
HALVED = {"in", "ft", "yd", "lb", "oz", "kg", "l", "h", "t"}  # 3/4 mm or 1/2 V is more likely a choice of two
IS_FRACTION = f"[/⁄]|{VULGAR}"


def split(text: Text) -> tuple[Text, Text]:
    """Each measure's number and unit. Both are empty for any other text."""
    encoded = arrays.whole(text).dictionary_encode()
    parts = arrays.in_slices(lambda part: pc.extract_regex(arrays.trimmed(part), MEASURE), encoded.dictionary)
    number, unit = (pc.struct_field(parts, n).fill_null("").take(encoded.indices) for n in (0, 1))
    return number, unit


def measure_proofs(column: Column) -> tuple[ByMark, Mask]:
    """As `mark_proofs`, of numbers that a unit may follow."""
    with_unit = arrays.found(column.text, r"^[-+−]?[0-9][0-9.,]*\s*[^0-9.,\s]")

    def bare(text: Text) -> Text:
        number, _ = split(text)
        return pc.if_else(pc.equal(number, ""), text, number)

    return mark_proofs(column.with_text(arrays.patched(column.text, with_unit, bare)))


def from_fraction(spelt: str) -> str | None:
    """1 1/2 and ¾ as decimals. Only halves, quarters and so on are fractions: 12/24 is two numbers."""
    parts = re.findall("[0-9]+", re.sub(VULGAR, lambda sign: f" {unicodedata.normalize('NFKC', sign[0])}", spelt))
    *whole, above, below = map(int, parts)
    if below not in (2, 4, 8, 16, 32, 64) or above % 2 == 0 or (above > below and (whole or below != 4 or above > 7)):
        return None
    return decimals.written(sum(whole) + Decimal(above) / below)


def converted(numbers: Text, units: Sequence[Unit], index: Index, to: Unit) -> tuple[Text, Mask]:
    """Each number, which is in the unit at its index, in another unit. And those that never end, so were rounded."""
    terms = [_terms(*unit.conversion(to)) for unit in units]
    factors, shifts, divisors = ([each[part] for each in terms] for part in range(3))
    for operator, operands, idle in (("*", factors, "1"), ("+", shifts, "0")):
        if set(operands) - {idle}:
            numbers = decimals.calculate(numbers, operator, arrays.texts(operands).take(pa.array(index)))
    divided = np.array([divisor != "1" for divisor in divisors], bool)[index] & arrays.as_mask(numbers.is_valid())
    rounded = np.zeros(len(index), bool)
    if divided.any():
        dividends, below = arrays.kept(numbers, divided), arrays.texts(divisors).take(pa.array(index[divided]))
        quotients = decimals.calculate(dividends, "/", below)
        rounded[divided] = ~decimals.compare(decimals.calculate(quotients, "*", below), "==", dividends)
        numbers = arrays.replaced(numbers, divided, quotients)
    return decimals.shortest(numbers), rounded


def exact_factor(unit: Unit, to: Unit) -> Decimal | None:
    """If multiplying by a decimal is all that it takes."""
    factor, shift, divisor = _terms(*unit.conversion(to))
    return Decimal(factor) if (shift, divisor) == ("0", "1") else None


def _terms(factor: Fraction, shift: Fraction) -> tuple[str, str, str]:
    """Decimals that end, for (number * factor + shift) / divisor."""
    divisor = lcm(factor.denominator, shift.denominator)
    for prime in (2, 5):
        while divisor % prime == 0:
            divisor //= prime
    scaled = (term * divisor for term in (factor, shift))
    first, second = (decimals.written(decimals.WIDE.divide(term.numerator, term.denominator)) for term in scaled)
    return first, second, str(divisor)
