"""How names of columns and sheets are matched, made distinct and quoted in messages."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Container, Iterable

QUOTED_LENGTH = 80
CONTROL_CHARACTER = r"[\x00-\x1f\x7f-\x9f]"


def fold(name: str) -> str:
    """Equal for spellings that differ in letter case, white space or Unicode composition."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


class Names:
    """Finds a name among those of a file; an exact match wins."""

    def __init__(self, names: Iterable[str]) -> None:
        self.exact = dict.fromkeys(names)
        self.folded = {fold(name): name for name in reversed(self.exact)}

    def find(self, *spellings: str) -> str | None:
        for spelling in spellings:
            if spelling.strip() in self.exact:
                return spelling.strip()
            if spelling in self.exact:
                return spelling
            if (found := self.folded.get(fold(spelling))) is not None:
                return found
        return None


def distinct(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def column_letters(index: int) -> str:
    """0 is A, 26 is AA."""
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def quote(text: object) -> str:
    """Users' text in a message: short, and on one line."""
    shown = str(text)
    if len(shown) > QUOTED_LENGTH:
        shown = shown[:QUOTED_LENGTH] + "…"
    shown = re.sub(CONTROL_CHARACTER, " ", shown)
    return f'"{shown.encode(errors="replace").decode()}"'


def is_similar(name: str, other: str) -> bool:
    from rapidfuzz import fuzz

    return fuzz.WRatio(name, other, processor=fold) >= 85


def nearest(name: str, names: Collection[str]) -> str | None:
    from rapidfuzz import fuzz, process

    match = process.extractOne(name, list(names), scorer=fuzz.WRatio, processor=fold, score_cutoff=65)
    return match[0] if match else None
