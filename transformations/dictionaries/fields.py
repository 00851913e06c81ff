"""Which of the steps' fields take their values from a list."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transformations.names import fold
from transformations.options.from_lists import Choices
from transformations.values.tree import CODE
from transformations.values.vocabulary import JOINER


@dataclass(frozen=True)
class ListedField:
    name: str
    list_name: str
    column: str
    synonyms: tuple[str, ...] = ()
    is_tree: bool = False

    def reads(self, list_name: str, column: str) -> bool:
        return (self.list_name, fold(self.column)) == (list_name, fold(column))


def listed_fields(steps: Iterable[Mapping[str, Any]]) -> Iterator[ListedField]:
    for field in (field for step in steps if step["type"] == "normalization" for field in step.get("fields", ())):
        if field.get("type") == "category":
            yield ListedField(field["name"], field["tree"], CODE, is_tree=True)
        elif source := field.get("options_from"):
            yield ListedField(field["name"], source["list"], source["column"], tuple(source.get("synonyms", ())))


def choices_behind(
    field: ListedField, choices: Sequence[Choices], supplied: Iterable[str], result: str
) -> list[tuple[str, str]]:
    """Each supplied value, or part of one, that a choice has turned into a part of the result, with its option."""
    own = (each.values for each in choices if field.reads(each.list_name, each.column))
    chosen = {fold(value): option for values in own for value, option in values.items()}
    parts = dict.fromkeys(part.strip() for cell in supplied for part in (cell, *re.split("[|;,/\n]", cell)))
    return [(part, chosen[fold(part)]) for part in parts if chosen.get(fold(part)) in ("", *result.split(JOINER))]
