"""The fields that a project's steps expect of every supplier."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from transformations.names import Names
from transformations.plan import Plan
from transformations.suggest.later_steps import needed_after


@dataclass
class LayoutField:
    name: str
    type: str | None = None
    is_required: bool = False
    default: Any = None
    options: list[str] = field(default_factory=list)


def layout_fields(steps: Sequence[Mapping[str, Any]], key: Sequence[str] = ()) -> list[LayoutField]:
    """Those that a step makes, such as a computed price, are not among them."""
    typed = [each for step in steps if step["type"] == "normalization" for each in step.get("fields", [])]
    names = needed_after(Plan.parse({"steps": list(steps)}), 0)
    fields = {name: LayoutField(name) for name in [*(name for name in key if not Names(names).find(name)), *names]}
    for each in typed:
        if name := Names(fields).find(each["name"]):
            known = fields[name]
            known.type = known.type or each.get("type")
            known.options = known.options or each.get("options", [])
            known.default = each.get("default", known.default)
            known.is_required |= each.get("requirement_level") == "required" and known.default is None
    for name in key:
        fields[Names(fields).find(name) or name].is_required = True
    return list(fields.values())


def field_names(steps: Sequence[Mapping[str, Any]]) -> list[str]:
    """Every field that the steps name, whether they read or make it."""
    return list(dict.fromkeys(each["name"] for step in steps for each in step.get("fields", [])))
