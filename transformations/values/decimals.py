"""Exact arithmetic on columns of plain decimals such as -1234.50. Null stands for "not a number"."""

from __future__ import annotations

import decimal
from collections.abc import Callable
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text

EXACT = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP, Emax=decimal.MAX_EMAX)
FIFTEEN_DIGITS = decimal.Context(prec=15, rounding=decimal.ROUND_HALF_UP, Emax=decimal.MAX_EMAX)
ARROW_DIGITS = 38
WIDE = decimal.Context(prec=ARROW_DIGITS, rounding=decimal.ROUND_DOWN, Emax=decimal.MAX_EMAX)
OPERATIONS = {"+": (pc.add, EXACT.add), "-": (pc.subtract, EXACT.subtract), "*": (pc.multiply, EXACT.multiply)}


def written(number: Decimal) -> str:
    return f"{number.copy_abs() if number.is_zero() else number:f}"


def constant(number: float, length: int) -> Text:
    return arrays.repeated(written(Decimal(str(number))), length)


def has_point(numbers: Text) -> Mask:
    return arrays.where(lambda part: pc.match_substring(part, "."), numbers)


def longer_than(numbers: Text, digits: int) -> Mask:
    long = arrays.as_mask(pc.greater(pc.binary_length(numbers), digits))
    if long.any():
        own = arrays.kept(numbers, long)
        marks = has_point(own).astype(int) + arrays.as_mask(pc.starts_with(own, "-"))
        long = long.copy()
        long[long.copy()] = arrays.as_index(pc.binary_length(own)) - marks > digits
    return long


def shortest(numbers: Text) -> Text:
    """Without trailing zeros."""

    def trim(padded: Text) -> Text:
        short = pc.if_else(pc.match_substring(padded, "."), pc.ascii_rtrim(pc.ascii_rtrim(padded, "0"), "."), padded)
        return pc.if_else(pc.equal(short, "-0"), "0", short)

    return arrays.patched(numbers, arrays.as_mask(pc.ends_with(numbers, "0")), trim)


def calculate(left: Text, operator: str, right: Text) -> Text:
    """Division by zero gives null."""

    def work(a: Text, b: Text) -> Text:
        if operator == "/":
            return _divided(a, b)
        kernel, exact = OPERATIONS[operator]
        (whole_a, scale_a), (whole_b, scale_b) = _digits(a), _digits(b)
        if whole_a + scale_a + whole_b + scale_b + 1 > ARROW_DIGITS:
            return shortest(_in_python(exact, a, b))
        result = kernel(
            a.cast(pa.decimal128(whole_a + scale_a, scale_a)), b.cast(pa.decimal128(whole_b + scale_b, scale_b))
        )
        return shortest(_as_text(result))

    return arrays.in_slices(work, left, right)


def _divided(left: Text, right: Text) -> Text:
    """Dividing by 100, 8 or 0.25 is multiplying, which is exact and needs no Python for each row."""
    reciprocals = arrays.each_distinct(right, _reciprocal)
    exact = calculate(left, "*", reciprocals)
    if not (others := arrays.as_mask(reciprocals.is_null())).any():
        return exact
    operands = (arrays.kept(side, others) for side in (left, right))
    return arrays.replaced(exact, others, shortest(_in_python(quotient, *operands)))


def quotient(dividend: Decimal, divisor: Decimal) -> Decimal | None:
    """Only one that does not end is rounded."""
    if not divisor:
        return None
    full = WIDE.divide(dividend, divisor)
    return full if EXACT.multiply(full, divisor) == dividend else FIFTEEN_DIGITS.plus(full)


def _reciprocal(number: str) -> str | None:
    digits = number.replace(".", "").strip("-0")
    if not 0 < len(digits) <= 6 or 10**20 % int(digits):
        return None
    return written(FIFTEEN_DIGITS.divide(1, Decimal(number)))


def rounded(numbers: Text, decimals: int) -> Text:
    def work(part: Text) -> Text:
        whole, scale = _digits(part)
        scale = max(scale, decimals)
        if whole + 1 + scale > ARROW_DIGITS:
            return _in_python(lambda number: EXACT.quantize(number, Decimal(1).scaleb(-decimals)), part)
        result = pc.round(part.cast(pa.decimal128(ARROW_DIGITS, scale)), decimals, "half_towards_infinity")
        return _as_text(result.cast(pa.decimal128(ARROW_DIGITS, decimals)))

    return arrays.in_slices(work, numbers)


def compare(left: Text, operator: str, right: Text) -> Mask:
    """False wherever a side is not a number."""
    difference = calculate(left, "-", right)
    valid = arrays.as_mask(difference.is_valid())
    below, equal = arrays.as_mask(pc.starts_with(difference, "-")), arrays.as_mask(pc.equal(difference, "0"))
    return {"<": below, "<=": below | equal, "==": equal, ">": valid & ~below & ~equal, ">=": valid & ~below}[operator]


def _digits(numbers: Text) -> tuple[int, int]:
    """Upper bounds for the digits before and after the point."""
    length, point = pc.binary_length(numbers), pc.find_substring(numbers, ".")
    whole = pc.if_else(pc.less(point, 0), length, point)
    return pc.max(whole).as_py() or 1, max((pc.max(pc.subtract(length, whole)).as_py() or 0) - 1, 0)


def _as_text(numbers: pa.Array) -> Text:
    text = numbers.cast(pa.string())
    if not arrays.may_hold(text, "E"):
        return text
    return arrays.patched(text, arrays.as_mask(pc.match_substring(text, "E")), without_exponent)


def without_exponent(numbers: Text) -> Text:
    return arrays.each_distinct(numbers, lambda number: written(Decimal(number)))


def _in_python(operation: Callable[..., Decimal | None], *operands: Text) -> Text:
    def work(values: str) -> str | None:
        result = operation(*map(Decimal, values.split()))
        return None if result is None else written(result)

    return arrays.each_distinct(arrays.joined(*operands, separator=" "), work)
