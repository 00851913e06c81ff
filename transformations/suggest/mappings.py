"""Proposes a source column for each target. Where there is doubt it proposes none, and names the candidates."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.units import unit_named
from transformations.suggest.header_units import split_name, unit_of_column
from transformations.suggest.traits import Traits, traits_of
from transformations.table.table import Table
from transformations.values.meanings import (
    CURRENCIES,
    LANGUAGES,
    NameMeaning,
    read_edition,
    read_name,
    spelling,
    words_of,
)

Pair = tuple[str, str]  # a target, and the column that was once mapped to it

# From the strongest evidence to the weakest.
STRENGTHS = ("same_name", "earlier", "synonym", "earlier_synonym", "other_unit", "edition", "near", "values")
VAGUE = ("price", "weight", "unit")
# Values cannot tell an article's GTIN from its carton's, or its price from a surcharge. Such words in the name do.
SOMETHING_ELSE = re.compile(
    r"pack|karton|carton|colis|case|box|outer|inner|gln|iln|parent|child|success|nachfolg|ersatz|replac|related|zubehor"
    r"|access|ship|versand|fracht|charge|zuschlag|pfand|deposit|tax|total|summe|rabatt|discount|remise|cost|kost"
    r"|purchas|einkauf|achat|weight|gewicht|poids|content|inhalt|leng|lang|dimens"
    r"|\b(?:pal|vpe|ve\b|alt|old|port|fee|eco|ek\b)"
)


@dataclass
class Suggestion:
    target: str
    source: str | None = None
    reason: str = ""
    candidates: list[str] = field(default_factory=list)  # worth a look, but too doubtful to propose


@dataclass(frozen=True)
class Source:
    name: str
    spelling: str
    reading: NameMeaning
    traits: Traits
    is_edition: bool  # its name has a date or a running number besides

    @classmethod
    def of(cls, name: str, traits: Traits) -> Source:
        whole = read_name(name)
        return cls(name, spelling(name), whole if whole.meaning else read_edition(name), traits, not whole.meaning)

    @property
    def key(self) -> str | None:
        return self.reading.meaning.key if self.reading.meaning else None

    def is_called(self, target: str) -> bool:
        return fold(self.name) == fold(target) or self.spelling == spelling(target) != ""

    @property
    def proved(self) -> str | None:
        """The meaning that the values give a column whose name says nothing."""
        if self.key or SOMETHING_ELSE.search(" ".join(words_of(self.name))):
            return None
        return self.traits.proved


class Suggester:
    def __init__(
        self,
        table: Table,
        earlier: Sequence[Pair] = (),
        so_far: Mapping[str, str] | None = None,
        units: Mapping[str, Mapping[str, Any] | None] | None = None,
    ) -> None:
        """`so_far` has the column that a target takes from other files, and `units` what it can be converted to."""
        self.so_far, self.units = so_far or {}, units or {}
        self.sources = [Source.of(name, traits) for name, traits in traits_of(table).items()]
        self.present = {source.key for source in self.sources if source.traits.samples}
        self.has_rows = len(table) > 0
        self.earlier = list(earlier)
        self.earlier_targets: dict[str, list[str]] = {}
        for target, column in self.earlier:
            self.earlier_targets.setdefault(fold(column), []).append(target)

    def suggest(self, targets: Sequence[str], taken: Sequence[str] = ()) -> list[Suggestion]:
        """No column is proposed twice, nor one that is `taken` already."""
        suggestions = [Suggestion(target) for target in targets]
        evidence = {target: list(self._evidence(target)) for target in targets}
        used, undecided = set(taken), list(suggestions)
        for strength in STRENGTHS:
            claims = {
                open_.target: [s for found, s in evidence[open_.target] if found == strength and s.name not in used]
                for open_ in undecided
            }
            claimed = Counter(source.name for sources in claims.values() for source in sources)
            for suggestion in undecided:
                sources = claims[suggestion.target]
                if len(sources) == 1 and claimed[sources[0].name] == 1:
                    suggestion.source = sources[0].name
                    suggestion.reason = Message(f"proposed.{sources[0].proved if strength == 'values' else strength}")
                else:
                    suggestion.candidates = [source.name for source in sources]
            used.update(claimed)
            undecided = [suggestion for suggestion in undecided if not claims[suggestion.target]]
        chosen = {*taken, *(suggestion.source for suggestion in suggestions)}
        for suggestion in undecided:
            suggestion.candidates = [name for name in self._doubtful(suggestion.target) if name not in chosen]
            empty = [s.name for s in self.sources if s.is_called(suggestion.target) and s.name not in chosen]
            if empty and not suggestion.candidates:
                suggestion.source, suggestion.reason = empty[0], Message("proposed.empty")
        return suggestions

    def usual_targets(self) -> list[str]:
        """Targets for a mapping that has none yet: the organization's own names where it has some, else ours."""
        own_names = {read_name(target, as_target=True): target for target, _ in reversed(self.earlier)}
        targets: dict[object, str] = {}
        for source in self.sources:
            key = "sku" if source.key == "id" else source.key or source.proved
            if self.has_rows and not source.traits.samples:
                continue
            if earlier := self.earlier_targets.get(fold(source.name)):
                name = earlier[0]
            elif key:
                name = "_".join(filter(None, [key, source.reading.qualifier]))
                name = own_names.get(read_name(name), name)
            else:
                continue
            reading = read_name(name, as_target=True)
            targets.setdefault(reading if reading.meaning else fold(name), name)
        return list(targets.values())

    def empty_twins(self, name: str) -> list[str]:
        """The empty columns that mean the same, such as `ean` beside `gtin`. Another file may fill those instead."""
        if not (reading := read_name(name)).meaning:
            return []
        twins = (s for s in self.sources if s.reading == reading and not s.is_edition)
        return [twin.name for twin in twins if not twin.traits.samples and twin.name != name]

    def as_json(self, suggestions: Sequence[Suggestion]) -> dict[str, Any]:
        return {
            "targets": [asdict(suggestion) for suggestion in suggestions],
            "columns": [{"name": source.name, "samples": source.traits.samples} for source in self.sources],
        }

    def wanted(self, target: str) -> NameMeaning:
        """A vague target means what it has taken so far: a `price` from "Nettopreis" is a net price."""
        named, taken = read_name(target, as_target=True), read_name(self.so_far.get(target, ""))
        return taken if taken.meaning and (named.meaning is None or named.meaning.key in VAGUE) else named

    def _evidence(self, target: str) -> Iterator[tuple[str, Source]]:
        wanted, unit = self.wanted(target), self.units.get(target)
        for source in self.sources:
            earlier = self.earlier_targets.get(fold(source.name), [])
            if source.is_called(target) and (source.traits.samples or not self.has_rows):
                yield "same_name", source
            elif not _could_hold(source, wanted):
                continue
            elif fold(target) in map(fold, earlier):
                yield "earlier", source
            elif unit and unit_of_column(source.name, unit) and (strength := _but_for_units(target, source, unit)):
                yield strength, source
            elif wanted.meaning is None or not _same_qualifier(wanted, source.reading):
                continue
            elif source.key == wanted.meaning.key:
                yield "edition" if source.is_edition else "synonym", source
            elif not source.key and {read_name(name, as_target=True) for name in earlier} == {wanted}:
                yield "earlier_synonym", source
            elif source.key in self._nearest(wanted):
                yield "near", source
            elif source.proved == wanted.meaning.key and not earlier:
                yield "values", source

    def _nearest(self, wanted: NameMeaning) -> tuple[str, ...]:
        """The first of the target's stand-ins that the file has. Among several kinds of price, none is first."""
        otherwise = wanted.meaning.otherwise if wanted.meaning else ()
        if wanted.meaning and wanted.meaning.key == "price":
            return otherwise
        return next(((key,) for key in otherwise if key in self.present), ())

    def _doubtful(self, target: str) -> list[str]:
        wanted = self.wanted(target)
        if wanted.meaning is None:
            return []
        related = {wanted.meaning.key, *wanted.meaning.otherwise, *wanted.meaning.maybe}
        return [s.name for s in self.sources if (s.key or s.proved) in related and _could_hold(s, wanted)]


def _but_for_units(target: str, source: Source, unit: Mapping[str, Any]) -> str | None:
    """A column in the field's own unit comes before one that has to be converted."""
    kind = unit_named(unit["symbol"]).kind
    ours, (theirs, own_unit) = split_name(target, kind)[0], split_name(source.name, kind)
    meaning = read_name(ours, as_target=True).meaning
    is_alike = spelling(ours) == spelling(theirs) or (meaning and meaning == read_name(theirs).meaning)
    if not (is_alike and own_unit and "number" in source.traits.could_be):
        return None
    return "synonym" if own_unit.symbol == unit["symbol"] else "other_unit"


def _could_hold(source: Source, wanted: NameMeaning) -> bool:
    needed = wanted.meaning.values if wanted.meaning else None
    return bool(source.traits.samples) and (needed is None or needed in source.traits.could_be)


def _same_qualifier(wanted: NameMeaning, found: NameMeaning) -> bool:
    """Grams are not kilograms. A target that names no currency or language takes any, but not a price in cents."""
    if wanted.qualifier or found.qualifier in ("", *CURRENCIES.values(), *LANGUAGES.values()):
        return wanted.qualifier in ("", found.qualifier)
    return bool(found.meaning and "price" not in found.meaning.key)
