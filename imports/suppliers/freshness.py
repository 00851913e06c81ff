"""Tells whether a supplier's live articles are still what today's steps, lists and choices would make of them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from json import loads
from typing import Any, NamedTuple, Self

from django.db.models import prefetch_related_objects

from imports.configuration.history.documents import exact
from imports.configuration.steps import StepJson, steps_of
from imports.masterdata.choices import LastChanges, Sender
from imports.masterdata.models import MasterDataList
from imports.masterdata.references import lists_read_by
from imports.suppliers.models import Supplier
from transformations.options.merging import split_mapping
from transformations.options.steps import MappingStep

SEVERAL = "-"


class Remedy(StrEnum):
    RECOMPUTE = "recompute"
    DELIVER = "deliver"  # the key or the choice of the file's columns has changed, so only a whole file helps


class Recipe(NamedTuple):
    """Digests of what articles were made with: up to the values that are kept as supplied, and from there on."""

    choosing: str
    computing: str

    @classmethod
    def of(
        cls,
        key: list[str],
        steps: list[StepJson],
        own_steps: int,
        lists: Mapping[str, int | None],
        choices_changed: int,
    ) -> Self:
        chosen = _chosen_columns(exact(steps[0])) if own_steps and steps[0]["type"] == "mapping" else None
        return cls(_digest([key, chosen]), _digest([steps, lists, choices_changed]))

    @classmethod
    def stored(cls, text: str) -> Self:
        return cls(*text.partition(" ")[::2])

    def beside(self, other: Self) -> "Recipe":
        """For articles of which some were made with the other."""
        return Recipe(*(own if own == theirs else SEVERAL for own, theirs in zip(self, other, strict=True)))

    def __str__(self) -> str:
        return " ".join(self)


def out_of_date(suppliers: Iterable[Supplier]) -> dict[int, Remedy]:
    """By id, those whose steps or lists have changed since. The number of queries is constant."""
    supplying = [each for each in suppliers if each.live_id]
    prefetch_related_objects(supplying, "live")
    recipes, found = recipes_now(supplying), {}
    for supplier in supplying:
        if (then := Recipe.stored(supplier.live.made_with if supplier.live else "")) != (now := recipes[supplier.pk]):
            found[supplier.pk] = Remedy.RECOMPUTE if then.choosing == now.choosing else Remedy.DELIVER
    return found


def recipes_now(supplying: Sequence[Supplier]) -> dict[int, Recipe]:
    prefetch_related_objects(supplying, "steps", "project__steps")
    lists = MasterDataList.objects.filter(organization__in={each.organization_id for each in supplying}).order_by()
    live = {(owner, name): version for owner, name, version in lists.values_list("organization", "name", "live")}
    found, changes = {}, LastChanges({each.organization_id for each in supplying})
    for supplier in supplying:
        steps = (own := steps_of(supplier)) + steps_of(supplier.project)
        versions = {name: live.get((supplier.organization_id, name)) for name in lists_read_by(steps)}
        changed = changes.of(supplier.organization_id, versions, Sender(supplier.pk))
        versions = {name: version for name, version in versions.items() if version}  # examples may be yet to come
        found[supplier.pk] = Recipe.of(supplier.project.key, steps, len(own), versions, changed)
    return found


@lru_cache(maxsize=2000)
def _chosen_columns(mapping: str) -> str:
    step = MappingStep.model_validate(loads(mapping))
    fields = split_mapping(step)[0].fields
    return repr([step.keep_unmapped, sorted((each.name, each.source or "", repr(each.exceptions)) for each in fields)])


def _digest(value: Any) -> str:
    return hashlib.sha256(exact(value).encode()).hexdigest()[:30]
