"""Reads the changes that guards hold: finds some of them, and names exactly those that a person saw.

An article is decided as a whole, so a filter finds it only if all of its held values fit.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.catalogue import spread
from transformations.catalogue.naming import readable, shown
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.supplied import is_among
from transformations.table.table import Table

SEARCH_WORDS = 8
# A general change is one that most articles share to within so many points. Past LIKELY, it may well be a slip.
ALIKE, LIKELY, FEWEST = 2, 50, 3


@dataclass(frozen=True)
class Filter:
    fields: str = ""  # one of `HeldChanges.field_counts()`
    lowest: float | None = None
    highest: float | None = None
    bar: int | None = None
    search: str = ""


@dataclass(frozen=True)
class HeldArticle:
    token: str  # stands for this article with these values
    article: str
    title: str
    sheet: str
    row: str
    changes: list[dict[str, str]]  # each with its column, old, new and percent

    @property
    def key(self) -> str:
        return unquote(self.token.partition(":")[2])


class HeldChanges:
    """Every array has a value for each article, and a mask chooses among those."""

    def __init__(self, trips: Table, titles: Text | None = None) -> None:
        """`titles` has one for each trip."""
        codes = arrays.as_index(arrays.whole(trips.columns["key"].text).dictionary_encode().indices)
        order = np.argsort(codes, kind="stable")
        self._trips, codes = trips.take(order), codes[order]
        self._starts = starts = arrays.run_starts(codes)
        self.keys, self.decisions = (arrays.taken(self._text(name), starts) for name in ("key", "decision"))
        self.titles = arrays.repeated("", len(starts)) if titles is None else arrays.taken(titles, order[starts])
        self.fields = arrays.join_runs(self._text("column"), starts, ", ")
        percent = spread.as_floats(self._text("percent"))
        if len(tiny := np.flatnonzero(percent == 0)):  # rounding has taken their sign
            old, new = (spread.values_of(self._trips.columns[name].take(tiny)) for name in ("old", "new"))
            percent[tiny] = np.copysign(0, np.nan_to_num(new - old))
        severity = spread.severity(percent)
        worst = np.lexsort((-severity, codes))[starts]
        self.severity, self.bars = severity[worst], spread.bars_of(percent[worst])
        self.lowest, self.highest = (extreme.reduceat(percent, starts) for extreme in (np.minimum, np.maximum))

    def __len__(self) -> int:
        return len(self._starts)

    def _text(self, name: str) -> Text:
        return self._trips.columns[name].text

    def matching(self, wanted: Filter | None) -> Mask:
        found = np.full(len(self), wanted is not None)
        if wanted is None:
            return found
        if wanted.fields:
            found &= arrays.as_mask(pc.equal(self.fields, wanted.fields))
        if wanted.lowest is not None:
            found &= self.lowest >= wanted.lowest
        if wanted.highest is not None:
            found &= self.highest <= wanted.highest
        if wanted.bar is not None:
            found &= self.bars == wanted.bar
        if words := wanted.search.split()[:SEARCH_WORDS]:
            values = arrays.joined(self._text("old"), self._text("new"), separator="\n")
            values = arrays.join_runs(values, self._starts, "\n")
            text = arrays.joined(readable(self.keys), self.titles, values, separator="\n")
            for word in words:
                found &= arrays.as_mask(pc.match_substring(text, word, ignore_case=True))
        return found

    def field_counts(self) -> list[tuple[str, int]]:
        """Each combination of fields that some article is held for."""
        return sorted((row["values"], row["counts"]) for row in pc.value_counts(self.fields).to_pylist())

    def bar_counts(self, among: Mask) -> list[int]:
        return spread.counts_of(self.bars[among])

    def span(self, among: Mask) -> tuple[float, float] | None:
        """The lowest and the highest percentage."""
        measured = among & ~np.isnan(self.lowest)
        return (float(self.lowest[measured].min()), float(self.highest[measured].max())) if measured.any() else None

    def general_change(self) -> Filter | None:
        """Finds the rise or fall that most articles share, if there is one."""
        measured = np.sort(self.highest[~np.isnan(self.highest)])
        if not len(measured) or abs(middle := measured[len(measured) // 2]) > LIKELY:
            return None
        alike = self.matching(Filter(lowest=middle - ALIKE, highest=middle + ALIKE))
        if alike.sum() < max(FEWEST, len(self) / 2) or (span := self.span(alike)) is None or span[0] * span[1] < 0:
            return None
        return Filter(lowest=span[0], highest=span[1])

    def page(self, among: Mask, offset: int, limit: int) -> list[HeldArticle]:
        """The largest changes first."""
        places = np.flatnonzero(among)
        places = places[np.argsort(-self.severity[places], kind="stable")][offset:][:limit]
        starts, ends = self._starts[places], np.append(self._starts[1:], len(self._trips))[places]
        rows = np.concatenate([np.empty(0, np.int64), *map(np.arange, starts, ends)])
        cells = {name: shown(arrays.taken(self._text(name), rows)) for name in ("column", "old", "new", "percent")}
        changes = (dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True))
        names = (shown(readable(arrays.taken(self.keys, places))), shown(arrays.taken(self.titles, places)))
        where = (shown(arrays.taken(self._text(name), starts)) for name in ("sheet", "row"))
        return [
            HeldArticle(token, article, title, sheet, row, [next(changes) for _ in range(count)])
            for token, article, title, sheet, row, count in zip(
                self._tokens(places), *names, *where, ends - starts, strict=True
            )
        ]

    def fingerprint(self, among: Mask) -> str:
        """The same only for the same articles with the same old and new values."""
        decisions = arrays.whole(arrays.kept(self.decisions, among))
        digest = hashlib.sha256(arrays.as_index(pc.binary_length(decisions)).tobytes())
        digest.update(arrays.raw_view(decisions))
        return digest.hexdigest()

    def named_by(self, tokens: Sequence[str]) -> Mask:
        """A token of values that have changed since names nothing."""
        keys = arrays.texts([unquote(token.partition(":")[2]) for token in tokens])
        places, wanted = np.flatnonzero(is_among(self.keys, keys)), set(tokens)
        found = np.zeros(len(self), bool)
        found[places] = [token in wanted for token in self._tokens(places)]
        return found

    def decisions_of(self, among: Mask) -> Text:
        return arrays.kept(self.decisions, among)

    def _tokens(self, places: Index) -> list[str]:
        decisions = arrays.taken(self.decisions, places).cast(pa.binary()).to_pylist()
        return [
            f"{hashlib.sha256(decision).hexdigest()[:24]}:{quote(key)}"
            for decision, key in zip(decisions, arrays.taken(self.keys, places).to_pylist(), strict=True)
        ]
