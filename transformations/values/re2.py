"""Rewrites a Python pattern for Arrow's RE2, where both are sure to agree, and says on which texts they may not."""

from __future__ import annotations

import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

# Up to here, and in the general punctuation and currency blocks, classes are spelt out from Python's own answers.
COMMON = "".join(map(chr, [*range(0x250), *range(0x2000, 0x20C0), 0x2122]))
UNCOMMON = r"[^\x00-\x{24f}\x{2000}-\x{20bf}\x{2122}]"
NON_ASCII = r"[^\x00-\x7f]"
CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}
LONGEST_PATTERN = 50_000


@dataclass(frozen=True)
class Translation:
    pattern: str
    differs_on: str  # finds the texts that must go to Python instead, none of which is one line of ASCII
    matches_nothing: bool  # the two engines step over empty matches differently


class _Untranslatable(Exception):
    pass


def translate(pattern: re.Pattern[str]) -> Translation | None:
    writer = _Writer(pattern.flags)
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parser.parse(pattern.pattern, pattern.flags)
        written = writer.sequence(parsed)
        if len(written) > LONGEST_PATTERN:
            return None
        pc.match_substring_regex(pa.array([""]), written)
    except (_Untranslatable, RecursionError, pa.ArrowInvalid):
        return None
    return Translation(written, "|".join(sorted(writer.differs_on)), parsed.getwidth()[0] == 0)


def translate_substitution(substitution: str) -> str | None:
    """Plain text and \\1 to \\9 mean the same to both."""
    return substitution if re.fullmatch(r"(?:[^\\]|\\[1-9](?![0-9]))*", substitution) else None


def _code(point: int) -> str:
    return rf"\x{{{point:x}}}"


class _Writer:
    def __init__(self, flags: int) -> None:
        self.flags = flags
        self.differs_on: set[str] = set()

    def sequence(self, items: Any) -> str:
        return "".join(self.item(str(kind), argument) for kind, argument in items)

    def item(self, kind: str, argument: Any) -> str:
        match kind:
            case "LITERAL":
                return self.characters([("LITERAL", argument)])
            case "NOT_LITERAL":
                return self.characters([("NEGATE", None), ("LITERAL", argument)])
            case "IN":
                return self.characters(argument)
            case "ANY":
                return "(?s:.)" if self.flags & re.DOTALL else r"[^\n]"
            case "BRANCH":
                return f"(?:{'|'.join(map(self.sequence, argument[1]))})"
            case "SUBPATTERN" if not (argument[1] or argument[2]):
                return f"({f'?P<g{argument[0]}>' if argument[0] else '?:'}{self.sequence(argument[3])})"
            case "MAX_REPEAT" | "MIN_REPEAT" if argument[2].getwidth()[0] > 0:
                least, most, body = argument
                bounds = f"{{{least},{'' if most == _parser.MAXREPEAT else most}}}"
                return f"(?:{self.sequence(body)}){bounds}{'?' if kind == 'MIN_REPEAT' else ''}"
            case "AT":
                return self.anchor(str(argument))
        raise _Untranslatable

    def anchor(self, place: str) -> str:
        multiline = self.flags & re.MULTILINE
        match place:
            case "AT_BEGINNING" | "AT_END" if multiline:
                return "(?m:^)" if place == "AT_BEGINNING" else "(?m:$)"
            case "AT_BEGINNING" | "AT_BEGINNING_STRING":
                return r"\A"
            case "AT_END":
                self.differs_on.add(r"\n\z")
                return r"\z"
            case "AT_END_STRING":
                return r"\z"
            case "AT_BOUNDARY":
                self.differs_on.add(NON_ASCII)
                return r"\b"
        raise _Untranslatable

    def characters(self, members: Any) -> str:
        """A class, written in each engine's syntax; where its meaning depends on Unicode, Python decides."""
        python, direct = "", ""
        by_unicode = bool(self.flags & re.IGNORECASE)
        for kind, argument in members:
            if str(kind) == "CATEGORY":
                python += CATEGORIES[str(argument).removeprefix("CATEGORY_")]
                by_unicode = True
            elif str(kind) == "NEGATE":
                python, direct = "^", "^"
            else:
                low, high = argument if str(kind) == "RANGE" else (argument, argument)
                python += rf"\U{low:08x}-\U{high:08x}"
                direct += f"{_code(low)}-{_code(high)}"
        if not by_unicode:
            return f"[{direct}]"
        self.differs_on.add(UNCOMMON)
        return _spelt_out(python, self.flags)


@lru_cache(maxsize=1024)
def _spelt_out(members: str, flags: int) -> str:
    """The common characters that Python finds in a class."""
    ranges: list[list[int]] = []
    for point in map(ord, re.findall(f"[{members}]", COMMON, flags)):
        if ranges and ranges[-1][1] == point - 1:
            ranges[-1][1] = point
        else:
            ranges.append([point, point])
    if not ranges:
        raise _Untranslatable
    return f"[{''.join(_code(low) if low == high else f'{_code(low)}-{_code(high)}' for low, high in ranges)}]"
