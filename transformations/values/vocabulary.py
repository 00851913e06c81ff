"""The values that a list allows, and every spelling that stands for one of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from transformations.names import fold
from transformations.options.from_lists import Choices, OptionsFrom
from transformations.table.reference import Reference
from transformations.values.choices import is_other_unit

JOINER = "|"
SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue"}
_SPELLING_OUT = str.maketrans(SPELT_OUT)
Codes = tuple[str, ...]


class Vocabulary:
    def __init__(
        self, codes: Sequence[str], synonyms: Iterable[tuple[str, str]] = (), listed: Vocabulary | None = None
    ) -> None:
        """`synonyms` are pairs of a spelling and its code. What is not found here is looked for in `listed`."""
        self.listed = listed
        self.records: dict[str, int] = listed.records if listed else {}
        for record, code in enumerate(codes):
            if code:
                self.records.setdefault(code, record)
        meant: dict[str, dict[str, None]] = defaultdict(dict)
        for spelling, code in synonyms:
            meant[spelling][code] = None
        # A code always means itself, so that a value can pass through two steps.
        self.spellings = {spelling: tuple(own) for spelling, own in meant.items() if spelling}
        self.spellings |= {code: (code,) for code in codes if code}
        self._alike: dict[str, list[str]] = defaultdict(list)
        for spelling in self.spellings:
            self._alike[loosely(spelling)].append(spelling)

    @classmethod
    def of(cls, reference: Reference, source: OptionsFrom) -> Vocabulary:
        def build() -> Vocabulary:
            codes = trimmed_column(reference, source.column, source.list_name)
            columns = (trimmed_column(reference, name, source.list_name) for name in source.synonyms)
            return cls(codes, (pair for cells in columns for pair in synonyms_in(cells, codes)))

        return reference.built(("vocabulary", source.column, *source.synonyms), build)

    def with_choices(self, choices: Sequence[Choices]) -> Vocabulary:
        """People's choices come before the list, unless their code has left it."""
        allowed = {"", *self.records, *(code for each in choices for code in each.added)}
        chosen: dict[str, str] = {}
        for each in choices:  # a later one overrules an earlier one
            valid = {value.strip(): code for value, code in each.values.items() if code in allowed}
            overruled = set(map(loosely, valid))
            chosen = {value: code for value, code in chosen.items() if loosely(value) not in overruled} | valid
        return Vocabulary((), chosen.items(), self) if chosen else self

    def all_spellings(self) -> list[str]:
        return [*self.spellings, *(self.listed.spellings if self.listed else ())]

    def find(self, value: str) -> Codes:
        """The codes that a value may mean. With several, nobody can tell which."""
        return self.find_own(value) or (self.listed.find(value) if self.listed else ())

    def find_own(self, value: str) -> Codes:
        if exact := self.spellings.get(value):
            return exact
        alike = [each for each in self._alike.get(loosely(value), ()) if not is_other_unit(value, each)]
        own = [each for each in alike if each in self.records and not self.listed]
        return tuple(dict.fromkeys(code for each in own or alike for code in self.spellings[each]))


def trimmed_column(reference: Reference, column: str, list_name: str) -> list[str]:
    return [cell.strip() for cell in reference.column(reference.name_of(column, list_name)).text.to_pylist()]


def synonyms_in(cells: Sequence[str], codes: Sequence[str]) -> Iterator[tuple[str, str]]:
    for cell, code in zip(cells, codes, strict=True):
        if cell and code:
            yield from ((spelling.strip(), code) for spelling in cell.split(JOINER))


def loosely(spelling: str) -> str:
    """Old systems write grün as GRUEN."""
    return fold(spelling).translate(_SPELLING_OUT)
