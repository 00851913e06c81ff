"""What a table's values show: which column identifies a row, and which columns two sheets share."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from transformations.names import fold
from transformations.suggest.formats.words import key_rank
from transformations.table import arrays
from transformations.table.table import Table

NUMBER_OR_DATE = re.compile(r"[-+€$£]? ?\d[\d.,:/' T-]*(?: ?(?:[€$£%]|EUR|USD|GBP|CHF))?")
CODE = re.compile(r"(?!-?\d+[.,]\d\d?\Z)(?!\d{4}-\d\d-\d\d)(?!https?:)[^\s|]{1,40}(?: [^\s|]{1,10}){0,3}")
LINK_COLUMNS = 25  # keys stand near the left edge, or have a telling name


@dataclass
class Values:
    """One column's values, trimmed as keys are."""

    text: arrays.Text

    @cached_property
    def cells(self) -> list[str]:
        return list(arrays.trimmed(self.text).to_pylist())

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def distinct(self) -> frozenset[str]:
        return frozenset(self.filled)

    @property
    def is_unique(self) -> bool:
        return len(self.distinct) == len(self.filled) > 0

    @property
    def is_mostly_unique(self) -> bool:
        """A short list may have one repeat too."""
        return len(self.distinct) >= 0.9 * len(self.cells) > 0 or len(self.distinct) >= max(len(self.cells) - 1, 3)

    @property
    def seldom_repeats(self) -> bool:
        return len(self.filled) - len(self.distinct) <= max(len(self.filled) // 10, len(self.distinct) > 1)

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        first = self.filled[:200]
        return sum(1 for value in first if pattern.fullmatch(value)) >= 0.9 * len(first) > 0


Profile = Mapping[str, Values]


def profile(table: Table) -> dict[str, Values]:
    return {name: Values(column.text) for name, column in table.columns.items()}


def key_candidates(columns: Profile) -> list[str]:
    """The columns that hold codes by their name or their place, the likeliest first. They may well repeat."""
    first = next(iter(columns), None)
    ranked = sorted((name for name in columns if key_rank(name) or name == first), key=key_rank, reverse=True)
    return [
        name
        for name in ranked
        if columns[name].mostly(CODE) and (key_rank(name) or all(map(_has_digit, columns[name].filled[:200])))
    ]


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def propose_key(columns: Profile) -> list[str]:
    """A wrong key rejects good rows, so a column that is unique by chance in a few rows is not enough."""
    for name in key_candidates(columns):
        values = columns[name]
        is_telling = key_rank(name) > 1 or len(values.cells) >= (3 if name == next(iter(columns)) else 20)
        if is_telling and values.is_unique and values.is_mostly_unique:
            return [name]
    return []


@dataclass(frozen=True)
class Link:
    main: str
    own: str


def find_link(main: Profile, own: Profile, *, is_sample: bool) -> Link | None:
    """The two columns whose values meet. Samples of two long sheets may not meet at all, so there a name is enough."""
    scored = []
    main_names, own_names = _linkable(main), _linkable(own)
    for left in main_names:
        for right in own_names:
            a, b, same_name = main[left], own[right], fold(left) == fold(right)
            if not (a.is_mostly_unique or b.is_mostly_unique):
                continue
            shared, rank = a.distinct & b.distinct, max(key_rank(left), key_rank(right))
            share = len(shared) / min(len(a.distinct), len(b.distinct))
            if same_name:
                meets = (share >= 0.5 and (rank > 0 or len(shared) > 1)) or (is_sample and rank > 1)
            else:
                # Small numbers meet by chance.
                meets = share >= 0.5 and sum(len(value) > 3 or not value.isdigit() for value in shared) >= 3
            if meets:
                scored.append(((a.is_mostly_unique, same_name, rank, share), Link(left, right)))
    return max(scored, key=lambda entry: entry[0])[1] if scored else None


def _linkable(columns: Profile) -> Sequence[str]:
    near = [name for position, name in enumerate(columns) if position < LINK_COLUMNS or key_rank(name) > 1]
    return [name for name in near[: 2 * LINK_COLUMNS] if columns[name].mostly(CODE)]
