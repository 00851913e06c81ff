"""File name patterns: fixed, with *, with date placeholders, or re: and a regular expression."""

from __future__ import annotations

import re
from collections.abc import Sequence

from transformations import arrays
from transformations.errors import Invalid
from transformations.expressions.pattern import checked_pattern
from transformations.values.patterns import search

MINUTES = "[0-5][0-9]"
PLACEHOLDERS = {
    "%Y": "[0-9]{4}",
    "%m": "(?:0[1-9]|1[0-2])",
    "%d": "(?:0[1-9]|[12][0-9]|3[01])",
    "%H": "(?:[01][0-9]|2[0-3])",
    "%M": MINUTES,
    "%S": MINUTES,
}


def compile_name_pattern(pattern: str) -> re.Pattern[str]:
    """Letter case is ignored, except in a regular expression."""
    if pattern.startswith("re:"):
        return re.compile(checked_pattern(pattern.removeprefix("re:")))
    pieces = re.split(r"(%[YmdHMS]|\*)", re.sub(r"\*+", "*", pattern.strip()))
    if "/" in pattern:
        raise Invalid("A pattern is a file's name, without a folder.")
    if "*" in pieces and PLACEHOLDERS.keys() & set(pieces):
        raise Invalid("* and date placeholders cannot be combined. Use one of them, or re: and a regular expression.")
    return re.compile("".join(".*" if p == "*" else PLACEHOLDERS.get(p) or re.escape(p) for p in pieces), re.IGNORECASE)


def matching_names(pattern: str, names: Sequence[str]) -> list[str]:
    """Raises Refusal for a pattern that runs away; like every user's regex, it belongs in a worker."""
    matches = search(arrays.texts(names), compile_name_pattern(pattern), whole_value=True)
    return [name for name, match in zip(names, matches, strict=True) if match]
