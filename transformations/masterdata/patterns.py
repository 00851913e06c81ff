"""File name patterns: fixed, with *, with date placeholders, or re: and a regular expression."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from transformations.expressions.pattern import compiled
from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.table import arrays
from transformations.values.patterns import Matcher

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
        return compiled(pattern.removeprefix("re:"))
    pieces = re.split(r"(%[YmdHMS]|\*)", re.sub(r"\*+", "*", pattern.strip()))
    if "/" in pattern:
        raise Invalid(Message("transformer.folder"))
    if "*" in pieces and PLACEHOLDERS.keys() & set(pieces):
        raise Invalid(Message("transformer.star_and_date"))
    first, *others = (
        "".join(PLACEHOLDERS.get(piece) or re.escape(piece) for piece in group)
        for is_star, group in groupby(pieces, "*".__eq__)
        if not is_star
    )
    # Atomic groups never backtrack, so many stars cost no more than one.
    rest = "".join(f"(?>.*?{text})" for text in others[:-1]) + "".join(f".*{text}" for text in others[-1:])
    return re.compile(first + rest, re.IGNORECASE)


def date_in(pattern: str, name: str) -> tuple[int, ...] | None:
    """From the year down, if the name fits a pattern that has a year. Without one, January would be before December."""
    if pattern.startswith("re:") or "%Y" not in pattern:
        return None
    pattern, name = (unicodedata.normalize("NFC", text) for text in (pattern.strip(), name))
    pieces = re.split("(%[YmdHMS])", pattern)
    written = "".join(f"({PLACEHOLDERS[piece]})" if piece in PLACEHOLDERS else re.escape(piece) for piece in pieces)
    if not (found := re.fullmatch(written, name, re.IGNORECASE)):
        return None
    parts = dict(zip(pieces[1::2], found.groups(), strict=True))  # of a period, its end counts
    return tuple(int(parts.get(placeholder, 0)) for placeholder in PLACEHOLDERS)


def matching_names(pattern: str, names: Sequence[str]) -> list[str]:
    """Raises Refusal for a pattern that runs away; like every user's regex, it belongs in a worker."""
    # macOS spells ö as o with a combining mark.
    wanted, *given = (unicodedata.normalize("NFC", text) for text in (pattern, *names))
    matches = Matcher(compile_name_pattern(wanted)).search(arrays.texts(given), whole_value=True)
    return [name for name, match in zip(names, matches, strict=True) if match]
