"""The fields that a project expects of every supplier."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from transformations.names import Names, fold
from transformations.options.steps import MappingStep, NormalizationStep
from transformations.plan import Plan
from transformations.suggest.header_units import unit_of_field
from transformations.suggest.later_steps import needed_after
from transformations.suggest.mapped import pairs_in_columns


@dataclass
class LayoutField:
    name: str
    type: str | None = None
    is_required: bool = False
    is_listed: bool = False  # by a normalization step, which adds it if the supplier has no such field
    default: str | None = None
    options: list[str] = field(default_factory=list)
    unit: dict[str, Any] | None = None  # that a supplier's values are converted to


def layout_fields(plan: Plan, key: Sequence[str]) -> list[LayoutField]:
    """`plan` has the project's steps and outputs. What a step makes, such as a computed price, is not expected."""
    needed = list(needed_after(plan, 0))
    mapping = next((step for step in plan.steps if isinstance(step, MappingStep) and step.fields), None)
    taken = dict(pairs_in_columns({each.name: each.source or each.name for each in mapping.fields})) if mapping else {}
    made = Names(field_names([step.model_dump() for step in plan.steps]))
    fields: dict[str, LayoutField] = {}
    for name in (*(name for name in key if not made.find(name)), *needed, *taken.values()):
        fields.setdefault(fold(name), LayoutField(name, unit=unit_of_field(name, None)))
    sources = {fold(name): fold(source) for name, source in taken.items()}
    for listed in (each for step in plan.steps if isinstance(step, NormalizationStep) for each in step.fields):
        if known := fields.get(sources.get(fold(listed.name), fold(listed.name))):
            known.type, known.options = known.type or listed.type, known.options or list(listed.options)
            known.default = known.default if listed.default is None else str(listed.default)
            known.is_required |= listed.is_always_needed and known.default is None
            if listed.unit and known.type == "measure" and not (known.unit or {}).get("is_measure"):
                known.unit = unit_of_field(listed.name, listed.unit)
            known.is_listed = mapping is None
    for name in key:
        if known := fields.get(sources.get(fold(name), fold(name))):
            known.is_required = known.default is None
    return list(fields.values())


def field_names(steps: Sequence[Mapping[str, Any]]) -> list[str]:
    """Every field that the steps name, whether they read or make it."""
    named = (each for step in steps for each in ([step] if "name" in step else step.get("fields", [])))
    return list(dict.fromkeys(each["name"] for each in named))
