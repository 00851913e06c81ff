"""The functions of the expression language that tidy their first argument's text."""

from __future__ import annotations

import re
from collections.abc import Callable

import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.keys import first_rows, group_codes
from transformations.values import case

LISTED_VALUE = re.compile(r"""(?:'([^']*)'|"([^"]*)"|([^,\s][^,]*))""")


def _without_leading_zeros(text: Text) -> Text:
    """One zero stays where nothing else would, or before a mark: 0.5 must not become .5, nor 0-1 become -1."""
    stripped = pc.ascii_ltrim(text, "0")
    needs_zero = pc.and_(pc.starts_with(text, "0"), pc.match_substring_regex(stripped, r"^(?:[^\pL\pN]|$)"))
    return pc.if_else(needs_zero, arrays.joined("0", stripped), stripped)


def _union(first: Text, second: Text) -> Text:
    """Values compare exactly, since mg is not Mg."""
    codes = group_codes([first, second], len(first))
    pairs = zip(*(arrays.taken(text, first_rows(codes)).to_pylist() for text in (first, second)), strict=True)
    return arrays.taken(arrays.texts(["|".join(dict.fromkeys(_values(a) + _values(b))) for a, b in pairs]), codes)


def _values(cell: str) -> list[str]:
    """From A|B or ['A', 'B']."""
    cell = cell.strip()
    listed = cell.startswith("[") and cell.endswith("]")
    parts = map("".join, LISTED_VALUE.findall(cell[1:-1])) if listed else cell.split("|")
    return [value for part in parts if (value := part.strip())]


TEXT_FUNCTIONS: dict[str, Callable[..., Text]] = {
    "lower": case.lower,
    "upper": case.upper,
    "strip": arrays.trimmed,
    "strip_zeros": _without_leading_zeros,
    "union": _union,
}
