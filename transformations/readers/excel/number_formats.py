"""What a cell's number format says about its value: that it is a code, a date, or an amount of some kind."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.readers.cell_parts import currency_code
from transformations.table import arrays
from transformations.table.arrays import Text

TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|(?i:general)|[Ee][-+]|[Ss][.,]0+|.', re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[0-9]+)\]")
COMPARE = {
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "<>": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "=": np.equal,
}
SYMBOL = re.compile(r"\[\$([^\]-]+)(?:-([0-9A-Fa-f]+))?")
GROUPED_BY_HAND = re.compile(r"#+(?:[\s'’.,]###)*[\s'’.,]##[#0]")
DOLLARS = {0x0C09: "AUD", 0x1009: "CAD", 0x0C0C: "CAD", 0x1409: "NZD", 0x080A: "MXN", 0x1004: "SGD"}  # by locale
# The formats that a file need not spell out, as far as they matter here.
BUILT_IN = {
    **dict.fromkeys([*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys([5, 6, 7, 8, 42, 44], "$0"),
}


@dataclass(frozen=True)
class CodeMask:
    """000-000 has the literals "", "-" and "" around groups of 3 and 3 digits."""

    literals: tuple[str, ...]
    widths: tuple[int, ...]
    least_digits: int
    condition: tuple[str, int] | None = None

    def holds_for(self, numbers: NDArray[np.float64]) -> arrays.Mask:
        if self.condition is None:
            return np.ones(len(numbers), bool)
        return np.asarray(COMPARE[self.condition[0]](numbers, self.condition[1]))

    def shown(self, whole_numbers: Text) -> Text:
        digits = pc.ascii_lpad(pc.ascii_ltrim(whole_numbers, "-"), self.least_digits, "0")
        parts = [self.literals[-1]]
        for width, literal in zip(self.widths[:0:-1], self.literals[-2:0:-1], strict=True):
            parts[:0] = literal, pc.utf8_slice_codeunits(digits, -width)
            digits = pc.utf8_slice_codeunits(digits, 0, -width)
        sign = pc.if_else(pc.starts_with(whole_numbers, "-"), "-", "")
        return arrays.trimmed(arrays.joined(sign, self.literals[0], digits, *parts))


@dataclass(frozen=True)
class NumberFormat:
    masks: tuple[CodeMask, ...] = ()  # the first whose condition holds applies
    currency: str = ""
    is_date: bool = False  # or a time of day, but no duration
    passes_for_date: bool = False  # the loader takes unquoted letters, as in 0.0 kg, for a date's
    unit: str = ""

    @property
    def sign(self) -> str:
        """What an amount is counted in. Amounts with different signs must not pass for plain numbers."""
        return self.currency or self.unit


@lru_cache(maxsize=1000)
def number_format(code: str) -> NumberFormat:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    first = sections[0]
    has_letters = any(len(token) == 1 and token.isalpha() for token in first)
    if not any(token.lower() in ("0", "#", "?", "general") for token in first):
        return NumberFormat(is_date=has_letters and not re.search(r"(?i)\[(h+|m+|s+)\]", code))
    if currency := _currency(first):
        return NumberFormat(currency=currency, passes_for_date=has_letters)
    masks = []
    for section in sections:
        if mask := _mask(section):
            masks.append(mask)
        if not mask or not mask.condition:
            break
    return NumberFormat(tuple(masks), passes_for_date=has_letters, unit="" if masks else _unit(first))


def _unit(tokens: list[str]) -> str:
    last = max(n for n, token in enumerate(tokens) if token.lower() in ("0", "#", "?", "general"))
    shown = "".join(map(_literal, tokens[last + 1 :])).strip(" .,\u00a0")
    return shown if any(map(str.isalpha, shown)) else ""


def _literal(token: str) -> str:
    """Padding, colours and locales show nothing."""
    return "" if token[0] in "_*[" else token.strip('"') if token[0] == '"' else token[-1]


def _currency(tokens: list[str]) -> str:
    for symbol in filter(None, map(SYMBOL.match, tokens)):
        dollar = DOLLARS.get(int(symbol[2] or "0", 16)) if symbol[1] == "$" else None
        return dollar or currency_code(symbol[1]) or symbol[1].strip()
    shown = "".join(" " if token.lower() in ("#", "?", "general") else _literal(token) for token in tokens)
    return next(filter(None, map(currency_code, re.split(r"[\s0-9.,()/+-]+", shown))), "")


def _mask(tokens: list[str]) -> CodeMask | None:
    literals, groups = [""], list[str]()
    for token in tokens:
        if token.lower() in (".", ",", "%", "?", "@", "e+", "e-", "general"):
            return None
        if token not in ("0", "#"):
            literals[-1] += _literal(token)
        elif groups and not literals[-1]:
            groups[-1] += token
        else:
            groups.append(token)
            literals.append("")
    least = len("".join(groups).lstrip("#"))
    inner = "".join(group + literal for group, literal in zip(groups, [*literals[1:-1], ""], strict=False))
    has_unit = re.match(r"\s+\S|\s*[%°]", literals[-1])
    if not groups or has_unit or GROUPED_BY_HAND.fullmatch(inner):
        return None
    # "M"0 and "ART-"0 name something, where "approx. "0 and "Ø"0 only describe a quantity.
    if least < 2 and len(groups) == 1 and not re.fullmatch(r"[A-Z][A-Z0-9]*[-_/]?", literals[0]):
        return None
    condition = next(((found[1], int(found[2])) for found in map(CONDITION.match, tokens) if found), None)
    return CodeMask(tuple(literals), tuple(map(len, groups)), least, condition)
