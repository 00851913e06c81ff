"""The units in units.toml, and which of them a spelling means.

Suppliers write KG, Zoll and MTR, and never parsecs. A table of trade's units reads those, and loads at once.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message

ZEROS = {"°C": Fraction("273.15"), "°F": Fraction("459.67") * 5 / 9}  # in kelvins


@dataclass(frozen=True)
class Unit:
    symbol: str
    kind: str
    size: Fraction
    symbols: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()

    def conversion(self, to: Unit) -> tuple[Fraction, Fraction]:
        """What to multiply a number of this unit by, and what to add then."""
        return self.size / to.size, (ZEROS.get(self.symbol, 0) - ZEROS.get(to.symbol, 0)) / to.size


UNCLEAR = Unit("", "", Fraction(0))  # stands for a spelling that may mean several amounts


def find_unit(spelling: str, kind: str | None = None) -> Unit | None:
    """Knowing the kind that is wanted settles more: in a torque, nm is Nm. The answer may be of another kind."""
    if spelling[:1] + spelling[-1:] in ("()", "[]"):
        spelling = spelling[1:-1]
    return _find(_plain(spelling), kind) if len(spelling) < 40 else None


def unit_named(spelling: str) -> Unit:
    """For a spelling that a configuration's check has let pass."""
    unit = find_unit(spelling)
    assert unit is not None
    return unit


@cache
def units() -> list[Unit]:
    return [
        Unit(
            symbol,
            kind,
            Fraction(size),
            *(tuple(filter(None, text.split("|"))) for text in (f"{symbol}|{more}", *rest)),
        )
        for kind, own in _data()["kinds"].items()
        for symbol, (size, more, *rest) in own.items()
    ]


def with_plurals(word: str) -> Iterator[str]:
    """French puts the s on both words, and English on either."""
    first, space, last = word.partition(" ")
    yield from (word, f"{word}s", *([f"{first}s {last}", f"{first}s {last}s"] if space else ()))


@lru_cache(maxsize=4096)
def _find(spelling: str, kind: str | None) -> Unit | None:
    exact, loose = _spellings()
    same, alike = exact.get(spelling, []), loose.get(_loose(spelling), [])
    has_own_case = not (spelling.islower() or spelling.isupper())
    for found in (
        [e for e in same if e[0] == kind],
        same * has_own_case,
        [e for e in alike if e[0] == kind],
        same,
        alike,
    ):
        # MHZ is plain enough, though mHz is not.
        sure = {unit for _, unit in found if unit is not UNCLEAR}
        if found:
            return sure.pop() if len(sure) == 1 else UNCLEAR
    return None


@cache
def _spellings() -> tuple[dict[str, list[tuple[str, Unit]]], ...]:
    exact: dict[str, list[tuple[str, Unit]]] = {}
    loose: dict[str, list[tuple[str, Unit]]] = {}
    unclear = [(kind, UNCLEAR, spelt, ()) for kind, spelt in _data()["unclear"].items()]
    for kind, unit, symbols, others in (*((u.kind, u, u.symbols, (*u.words, *u.codes)) for u in units()), *unclear):
        for symbol in symbols:
            exact.setdefault(_plain(symbol), []).append((kind, unit))
        plurals = (plural for word in unit.words for plural in with_plurals(word))
        for spelling in {_loose(_plain(each)) for each in (*symbols, *others, *plurals)}:
            loose.setdefault(spelling, []).append((kind, unit))
    for unit in units():  # MWH and MPA are codes for the larger units, and mwh may be either
        for code in unit.codes:
            exact.setdefault(code, [(unit.kind, unit)])
    return exact, loose


def _plain(spelling: str) -> str:
    """m², m2 and m^2 are one, as are the several signs for micro, ohm and degree."""
    spelling = unicodedata.normalize("NFKC", spelling.replace("º", "°").replace("˚", "°")).replace("−", "-")
    return "".join(spelling.replace("^", "").replace(".", "").split())


def _loose(spelling: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", spelling.casefold()) if not unicodedata.combining(c))


@cache
def _data() -> dict[str, Any]:
    import tomllib
    from importlib.resources import files

    return tomllib.loads(files(__package__).joinpath("units.toml").read_text("utf-8"))


def _known(spelling: str) -> str:
    if (unit := find_unit(spelling)) is None or unit is UNCLEAR:
        raise Invalid(Message("unknown_unit" if unit is None else "unknown_unit.unclear", unit=spelling))
    return spelling


UnitName = Annotated[str, AfterValidator(_known)]
