"""Finds the columns of a table that hold names and their values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from transformations.names import fold
from transformations.options.formats import NUMBER_MARK
from transformations.readers.header import numbered
from transformations.suggest.formats.choices import Pair
from transformations.suggest.formats.evidence import NUMBER_OR_DATE, Profile, key_candidates
from transformations.suggest.formats.words import FEATURE, NAME, VALUE, ends_in, mentions


def numbered_patterns(names: Collection[str]) -> list[str]:
    """Attribute{n}, where there are Attribute1 and Attribute2."""
    patterns = Counter(re.sub(r"[0-9]+", NUMBER_MARK, name) for name in names if NUMBER_MARK not in name)
    return [pattern for pattern, count in patterns.items() if count > 1 and pattern.count(NUMBER_MARK) == 1]


def columns_of(pairs: Sequence[Pair], names: Collection[str]) -> set[str]:
    sides = [side for pair in pairs for side in (pair.name_from, pair.value_from)]
    patterns = [numbered(side) for side in sides if NUMBER_MARK in side]
    return {name for name in names if name in sides or any(pattern.fullmatch(fold(name)) for pattern in patterns)}


def propose_pairs(columns: Profile) -> list[Pair]:
    patterns = numbered_patterns(columns)
    for pair in _by_name(patterns):
        names, values = ([name for name in columns if numbered(side).fullmatch(fold(name))] for side in _sides(pair))
        if len(names) == len(values) and all(map(partial(_names_every_value, columns), names, values)):
            return [pair]
    listed = [name for name in columns if columns[name].filled and NUMBER_MARK not in name]
    three = [Pair(name_from=listed[1], value_from=listed[2])] if len(listed) == 3 else []
    return [pair for pair in (*_by_name(listed), *three) if _is_long_form(pair, columns, pair not in three)][:1]


def _names_every_value(columns: Profile, name_from: str, value_from: str) -> bool:
    """A value without a name would be left out."""
    return all(
        name or not value for name, value in zip(columns[name_from].cells, columns[value_from].cells, strict=True)
    )


def _sides(pair: Pair) -> tuple[str, str]:
    return pair.name_from, pair.value_from


def _by_name(names: Sequence[str]) -> list[Pair]:
    """Each column called a value, with the nearest column before it that is called a name."""
    found: list[Pair] = []
    holder = None
    for name in names:
        plain = name.replace(NUMBER_MARK, " ")
        if ends_in(VALUE, plain):
            found += [Pair(name_from=holder, value_from=name)] if holder else []
        elif ends_in(NAME, plain) or ends_in(FEATURE, plain):
            holder = name
    return found


def subject_of(columns: Profile, pairs: Sequence[Pair]) -> str | None:
    """The column that says what the pairs describe."""
    used = columns_of(pairs, columns)
    others = {name: values for name, values in columns.items() if name not in used}
    return next(iter(key_candidates(others) or others), None)


def _is_long_form(pair: Pair, columns: Profile, is_named: bool) -> bool:
    """Whether there is a row for each subject and name."""
    subject, names = subject_of(columns, [pair]), columns[pair.name_from]
    if subject is None or names.mostly(NUMBER_OR_DATE) or not _names_every_value(columns, *_sides(pair)):
        return False
    if mentions(FEATURE, pair.name_from) and ends_in(VALUE, pair.value_from):
        return True
    subjects, rows = columns[subject], len(names.cells)
    combinations = len(set(zip(subjects.cells, names.cells, strict=True)))
    recurring = 0.8 if is_named or ends_in(VALUE, pair.value_from) else 0.5
    return max(len(subjects.distinct), len(names.distinct)) <= recurring * rows and combinations >= 0.9 * rows


def varying_with_pairs(columns: Profile, pairs: Sequence[Pair]) -> list[str]:
    """Columns such as a unit, which differ from pair to pair and would keep a subject's rows apart."""
    subject = subject_of(columns, pairs)
    if subject is None or not any(NUMBER_MARK not in pair.name_from for pair in pairs):
        return []
    subjects, used = columns[subject].cells, columns_of(pairs, columns)
    count = len(set(subjects))
    return [
        name
        for name, values in columns.items()
        if name not in used and len(set(zip(subjects, values.cells, strict=True))) > 1.2 * count
    ]
