"""Finds a value among listed ones in any letter case, except where the case is what tells two values apart."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from transformations.names import fold
from transformations.table import arrays
from transformations.table.arrays import Text

WORD = re.compile(r"[^\W\d]+")
MILLI = re.compile("m(?:Wh?|VA?|Ω|Ω|Ohm|Pa|J|Nm?|Hz)")  # with a capital, each is a billion times as much
OTHER_UNITS = [{"mg", "Mg"}, *({f"{prefix}b", f"{prefix}B"} for prefix in "kKMGT")]


def look_up(text: Text, values: Mapping[str, str], *, match_case: bool = False) -> Text:
    """Each cell's entry in `values`, or null. An exact match wins, and surrounding space is ignored."""
    exact = {key.strip(): value for key, value in reversed(list(values.items()))}
    alike = defaultdict(list)
    for key in () if match_case else exact:
        alike[fold(key)].append(key)

    def find(cell: str) -> str | None:
        if not cell or cell.strip() in exact:
            return exact[cell.strip()] if cell else None
        keys = alike.get(fold(cell), [])
        found = {exact[key] for key in keys}
        return found.pop() if len(found) == 1 and not any(is_other_unit(cell, key) for key in keys) else None

    return arrays.each_distinct(text, find)


def is_other_unit(one: str, other: str) -> bool:
    return any(
        {a, b} in OTHER_UNITS or (a[0] != b[0] and MILLI.fullmatch(a if a[0] == "m" else b))
        for a, b in zip(WORD.findall(one), WORD.findall(other), strict=False)
    )
