"""Turns a correction into a `map_values` entry, and proves on its row that the entry gives the same result."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.corrections import Corrections, Edit
from transformations.plan import Plan
from transformations.review.trial import Trial, try_row
from transformations.table.column import Anchor
from transformations.table.pages import LONGEST_VALUE
from transformations.table.reference import References
from transformations.table.table import Table
from transformations.values.dates import both_orders

Steps = list[dict[str, Any]]
POSITION = re.compile(r":\d+(?=[a-z]*:\w+(?:@|$))")  # of a transformation, in the name of a convention
DOUBTFUL_NUMBER = re.compile(r"(\D*[0-9]{1,3})[.,]([0-9]{3})(\D*)")
EMPTY = Message("cannot_remember.empty")
STILL_WRONG = Message("cannot_remember.still_wrong")
NOT_THE_VALUE = Message("cannot_remember.not_the_value")
STEPS_CHANGED = Message("cannot_remember.steps_changed")
NO_PLACE = Message("cannot_remember.no_place")


@dataclass(frozen=True)
class Remembered:
    position: int  # of the step; for a supplier it may be a new one, after its others
    step: dict[str, Any]  # with the new entry
    fields: list[str]


class _Later(Trial):
    """Reads numbers and dates as the job did, although a new `map_values` shifts the transformations after it."""

    def settled(self, convention: str, evidence: Iterable[str], sheet: str = "") -> frozenset[str]:
        return super().settled(POSITION.sub("", convention), evidence, sheet)


def remember(row: Table, plan: Plan, steps: Steps, supplied: str, references: References | None = None) -> Remembered:
    """`plan` is the job's, and its last edit is the fix. `steps` are the project's or list's now. Raises Refusal."""
    fix = plan.corrections.edits[-1]
    cell, as_supplied = Anchor(fix.step, fix.column), fix.model_copy(update={"value": supplied})
    if not supplied.strip():
        raise Refusal(EMPTY)
    if len(supplied) > LONGEST_VALUE:
        raise Refusal(Message("cannot_remember.too_long", limit=LONGEST_VALUE))
    if [step["type"] for step in steps] != [step.type for step in plan.steps]:
        raise Refusal(STEPS_CHANGED)
    shown = try_row(row, plan, references)
    if shown.reasons_at(cell):
        raise Refusal(STILL_WRONG)
    attempt = partial(_try, row, plan, shown.references)
    unfixed = attempt(_without_expressions([step.model_dump() for step in plan.steps]), as_supplied)
    if not unfixed.reasons_at(cell):
        raise Refusal(NOT_THE_VALUE)
    if (cell, "unknown_value") in unfixed.codes_by_cell:
        raise Refusal(Message("cannot_remember.unknown_value"))  # a hidden mapping would overrule later choices
    fixed = attempt(steps, fix)
    if fixed.values_from(cell) != shown.values_from(cell) or fixed.reasons_at(cell):
        raise Refusal(STEPS_CHANGED)
    spellings, stages = _spellings(fix.value), fixed.tables[len(plan.stages_before_steps) :]
    own = steps[: plan.articles.own_steps] if plan.articles else steps
    for found in (each for value in spellings for each in _candidates(own, stages, cell, supplied, value)):
        mapped = attempt([*steps[: found.position], found.step, *steps[found.position + 1 :]], as_supplied)
        if (mapped.values, mapped.reasons) == (fixed.values, fixed.reasons):
            return found
    if plan.articles and len(own) < len(steps) and not any(_candidates(own, stages, cell, supplied, "")):
        reached = fixed.tables[len(plan.stages_before_steps) + len(own) - 1 :][:1]
        if names := [name for table in reached for name, column in table.columns.items() if column.anchor == cell]:
            added = {"type": "normalization", "fields": [{"name": name} for name in names]}
            return remember(row, _with_own_step(plan, added), [*own, added, *steps[len(own) :]], supplied, references)
    raise Refusal(NO_PLACE)


def _with_own_step(plan: Plan, step: dict[str, Any]) -> Plan:
    """After the supplier's last one. Corrections and conventions go by their stage's position, so later ones move."""
    assert plan.articles
    own = plan.articles.own_steps
    first_moved = own + len(plan.stages_before_steps)

    def moved(position: int) -> int:
        return position + (position >= first_moved)

    edits = [edit.model_copy(update={"step": moved(edit.step)}) for edit in plan.corrections.edits]
    conventions = {
        re.sub(r"^\d+(?=:)", lambda found: str(moved(int(found[0]))), name): answer
        for name, answer in plan.corrections.conventions.items()
    }
    changes = {
        "steps": [*plan.steps[:own], *Plan.parse({"steps": [step]}).steps, *plan.steps[own:]],
        "articles": plan.articles.model_copy(update={"own_steps": own + 1}),
        "corrections": Corrections(edits=edits, conventions=conventions),
    }
    return plan.model_copy(update=changes)


def _spellings(typed: str) -> list[str]:
    """No file's marks apply to a stored value, so 9.999 fails as a number, and is then stored with what it meant."""
    if number := DOUBTFUL_NUMBER.fullmatch(typed):
        return [typed, number.expand(r"\1\2\3"), number.expand(r"\1.\g<2>0\3")]
    return [typed, *both_orders(typed)]


def _try(row: Table, plan: Plan, references: References, steps: Steps, last: Edit) -> Trial:
    known = {POSITION.sub("", name): answer for name, answer in reversed(plan.corrections.conventions.items())}
    edits = [edit.model_dump() for edit in (*plan.corrections.edits, last)]
    later = Plan.parse({"steps": steps, "corrections": {"edits": edits, "conventions": known}})
    later = plan.model_copy(update={"steps": later.steps, "corrections": later.corrections})
    try:
        return _Later(corrections=later.corrections, references=references).follow(row, later)
    except Refusal:
        raise Refusal(STEPS_CHANGED) from None


def _without_expressions(steps: Steps) -> Steps:
    for field in (field for step in steps for field in step.get("fields", []) if "rules" in field):
        field["rules"] = [rule for rule in field["rules"] if rule["name"] != "expression"]
    return steps


def _candidates(steps: Steps, stages: list[Table], cell: Anchor, supplied: str, value: str) -> Iterator[Remembered]:
    """At the head of the first fields that take the cell: in their `map_values` if they start with one, else before."""
    for position, (step, table) in enumerate(zip(steps, stages, strict=False)):
        fed = {name for name, column in table.columns.items() if column.anchor == cell}
        names = [field["name"] for field in step.get("fields", []) if field["name"] in fed]
        if names and step["type"] in ("mapping", "normalization"):
            for merge in (True, False):
                changed = deepcopy(step)
                for field in changed["fields"]:
                    if field["name"] in names:
                        field["transformations"] = _with_entry(field.get("transformations", []), supplied, value, merge)
                yield Remembered(position, changed, names)
            return


def _with_entry(transformations: Steps, supplied: str, value: str, merge: bool) -> Steps:
    """Letter case matters: m may be wrong where M is right."""
    entries = {}
    if (
        merge
        and transformations
        and transformations[0]["name"] == "map_values"
        and transformations[0].get("match_case")
    ):
        entries, transformations = transformations[0]["values"], transformations[1:]
    return [
        {"name": "map_values", "values": {**entries, supplied.strip(): value}, "match_case": True},
        *transformations,
    ]
