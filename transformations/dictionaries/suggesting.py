"""Suggests an option for an unknown value, and says nothing where two fit or the likeness may mislead."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from transformations.names import fold

SHORTEST_MISSPELT = 5  # blau and blas are both words
SHORTEST_PART = 3  # of a compound: Brot is not rot
ENDINGS = ("s", "es", "e", "n", "en", "er", "he", "te", "x")
# With one of these, a value that names an option is most likely something else.
OPPOSING = re.compile(
    r"\b(not?|non|nicht|kein\w*|ohne|without|sans|for|fur|pour|and|und|et|with|mit|avec|faux|imitation|simili)\b"
    r"|(frei|free|optik|look|effect|imitat)\b|\bkunst(?!stoff)|\b(un|anti|nicht|edel)(?=\w{5})|\bstainless\b"
)
SEVERAL = re.compile(r"[/+&,;]")
STANDARD_CLASS = re.compile(r"(?i)EC\d{6}|\d\d-\d\d-\d\d-\d\d")


def is_own_code(value: str) -> bool:
    """One supplier's 10 or WG-B need not be another's, but an ETIM or ECLASS class is the same for all."""
    return not STANDARD_CLASS.fullmatch(value) and not re.search(r"[^\W\d_]{4}|^[^\W\d_]{3}$", value)


class Suggester:
    def __init__(self, spellings: Mapping[str, Sequence[str]], *, is_tree: bool) -> None:
        self.is_tree = is_tree
        self.codes: dict[str, set[str]] = defaultdict(set)
        for spelling, codes in spellings.items():
            if not (is_tree and ">" in spelling):  # a path's last part is there by itself
                self.codes[_plain(spelling)].update(codes)
        self.plain = list(self.codes)

    def suggest(self, value: str) -> str | None:
        if self.is_tree:
            value = re.split(r">|\||\\| / ", value.rstrip(">|\\/ "))[-1].strip()
        if is_own_code(value):
            return None
        plain = _plain(value)
        ways = [self._respelt, self._misspelt]
        if not SEVERAL.search(value) and not OPPOSING.search(plain):
            ways.append(self._contained)
        for way in ways:
            if codes := {code for spelling in way(plain) for code in self.codes.get(spelling, ())}:
                return codes.pop() if len(codes) == 1 else None
        return None

    def _respelt(self, plain: str) -> Iterable[str]:
        same = [each for each in (plain, plain.replace(" ", "")) if each in self.codes]
        return same or [*_stems(plain), *(plain + ending for ending in ENDINGS if len(plain) > SHORTEST_PART)]

    def _misspelt(self, plain: str) -> Iterator[str]:
        """One slip, in a long word that has no digits, and not in its first letter: Mutter is not Futter."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        for spelling, *_ in process.extract(plain, self.plain, scorer=OSA.distance, score_cutoff=1, limit=None):
            differing = set(plain.split()) ^ set(spelling.split())
            is_slip = len({word[0] for word in differing}) == 1 and all(map(str.isalpha, differing))
            if is_slip and max(map(len, differing)) >= SHORTEST_MISSPELT:
                yield spelling

    def _contained(self, plain: str) -> Iterator[str]:
        """As words of it, or as the end of a compound. A category must be its last word: a cable tie is no cable."""
        words = plain.split()[-12:]
        spans = [(start, end) for end in range(1, len(words) + 1) for start in range(end)]
        found = [(start, end) for start, end in spans if " ".join(words[start:end]) in self.codes]
        for start, end in found:
            is_inside = any(a <= start and end <= b and (a, b) != (start, end) for a, b in found)
            phrase = " ".join(words[start:end])
            if not is_inside and not is_own_code(phrase) and (end == len(words) or not self.is_tree):
                yield phrase
        for word in words[-1:] if self.is_tree else words:
            cuts = range(SHORTEST_PART, min(len(word), 40) - SHORTEST_PART + 1)
            cut = next((cut for cut in cuts if word[cut:] in self.codes and word[cut:].isalpha()), 0)
            if cut and word not in self.codes:
                yield from [word[cut:]] if self.is_tree else [word[:cut], word[cut:]]


def _stems(plain: str) -> Iterator[str]:
    stems = (plain.removesuffix(ending) for ending in ENDINGS if plain.endswith(ending))
    return (stem for stem in stems if len(stem.rpartition(" ")[2]) >= SHORTEST_PART)


def _plain(text: str) -> str:
    """Lower-case words without accents. A mark between digits stays, since 1.5 is not 15."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", fold(text)) if not unicodedata.combining(each))
    return " ".join(re.findall(r"\d+(?:[.,/]\d+)+|[^\W_]+\+*", letters))
