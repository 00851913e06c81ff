"""A year or a month in the name of a sheet or column, which will be another in the next delivery."""

from __future__ import annotations

import re

from transformations.names import fold

DATE_MARK = "{date}"
MONTH = (
    "jan(?:uary?|vier)?|f[eé]vrier|feb(?:ruary?)?|m[aä]r(?:ch|z|s)?|maerz|mrz|apr(?:il)?|avril|ma[iy]|jun[ei]?|juin|"
    "jul[iy]?|juillet|aug(?:ust)?|ao[uû]t|sept?(?:ember|embre)?|o[ck]t(?:ober|obre)?|nov(?:ember|embre)?|"
    "d[eé][cz](?:ember|embre)?"
)
YEAR = r"(?:19|20)\d\d"
FIGURES = rf"\d\d?[./-]\d\d?[./-](?:{YEAR}|\d\d)|(?:\d\d?[./-])?{YEAR}(?:[._/-]?\d\d){{0,2}}"
WORDS = rf"(?:\d\d?\.? ?)?(?:{MONTH})(?:\.? ?\d\d(?!\d))?|q[1-4]|(?:kw|cw|week) ?\d+"
PART = rf"(?<!\d)(?:{FIGURES})(?!\d)|(?<![^\W\d_])(?:{WORDS})(?:{YEAR})?(?![^\W_])"
DATE = rf"(?i)(?:{PART})(?:[ ._/-]*(?:{PART}))*"


def undated(name: str) -> str:
    """ "Price Jan 2027" is "Price {date}"."""
    return re.sub(DATE, DATE_MARK, name)


def is_dated(name: str) -> bool:
    return re.search(DATE, name) is not None


def same_but_for_date(name: str, other: str) -> bool:
    return fold(undated(name)) == fold(undated(other))


def without_date(name: str) -> str:
    """ "Price (from Jan 2027)" is "Price (from)"."""
    rest = re.sub(r"\(\s*\)|\s+(?=\))", "", undated(name).replace(DATE_MARK, ""))
    return " ".join(rest.split()).strip(" _-/.,:")
