"""What relies on a row, for the page that asks whether to delete it. Apps register theirs in a module `uses`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

SHOWN = 10


@dataclass(frozen=True)
class Use:
    consequence: str  # of deleting, as a sentence that introduces the rows
    rows: QuerySet[Any] | list[Any]

    def count(self) -> int:
        return len(self.rows) if isinstance(self.rows, list) else self.rows.count()

    def first_rows(self) -> list[Any]:
        return list(self.rows[:SHOWN])


Finder = Callable[[Any], Use]
_finders: dict[type, list[Finder]] = defaultdict(list)


def use_of(model: type) -> Callable[[Finder], Finder]:
    def register(finder: Finder) -> Finder:
        _finders[model].append(finder)
        return finder

    return register


def uses(row: Any) -> Iterable[Use]:
    return (find(row) for find in _finders[type(row)])
