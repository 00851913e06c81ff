"""What an organization's saved configuration maps from which column. Suggestions learn from it."""

from collections.abc import Callable, Iterable

from transformations.suggest.mappings import Pair

# Each app that keeps mappings adds a function of the organization's id, which gives its newest ones first.
KEEPERS: list[Callable[[int], Iterable[Pair]]] = []


def earlier_mappings(organization_id: int) -> list[Pair]:
    return list(dict.fromkeys(pair for pairs_of in KEEPERS for pair in pairs_of(organization_id)))
