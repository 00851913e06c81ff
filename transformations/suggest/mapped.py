"""Suggestions for a project's mapping step or a list's columns, and what saved mappings teach for the next file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from transformations.expressions.column import parse_column_expression
from transformations.masterdata.schemas import SCHEMAS
from transformations.names import Names, fold
from transformations.options.steps import ExtractionStep, MappedField, MappingStep, Step
from transformations.plan import Plan
from transformations.suggest.mappings import Pair, Suggester, Suggestion
from transformations.suggest.meanings import read_name
from transformations.table.table import Table

# After one of these the target is no longer the column itself: grams made from kilograms, say.
RESHAPING = {"multiply", "regex", "set_value"}


def pairs_in_step(step: Mapping[str, Any]) -> Iterator[Pair]:
    for field in step.get("fields", []):
        if not any(entry["name"] in RESHAPING for entry in field.get("transformations", [])):
            yield from pairs_in_columns({field["name"]: field.get("from") or field["name"]})
            yield from ((field["name"], alias) for alias in field.get("aliases", []))


def pairs_in_columns(columns: Mapping[str, str | None]) -> Iterator[Pair]:
    for target, expression in columns.items():
        if (source := parse_column_expression(expression or "")).kind == "column":
            yield target, source.columns[0]


def mapping_position(steps: Sequence[Step]) -> int | None:
    return next((position for position, step in enumerate(steps) if isinstance(step, MappingStep)), None)


def suggest_for_project(table: Table, plan: Plan, earlier: Sequence[Pair]) -> dict[str, Any]:
    """`table` is what reaches the plan's first mapping step, or the file as read if a mapping is yet to be put first.

    Each target has a `role`: a `field` of that step, `needed` further on, or `optional`.
    """
    position = mapping_position(plan.steps)
    mapping = MappingStep() if position is None else plan.steps[position]
    assert isinstance(mapping, MappingStep)
    so_far = {field.name: field.source or field.name for field in mapping.fields}
    suggester = Suggester(table, earlier, so_far)
    settled = {field.name: found for field in mapping.fields if (found := _settled(field, table.names))}
    roles = {field.name: "field" for field in mapping.fields}
    for name in _needed_after(plan, -1 if position is None else position):
        if not Names(roles).find(name) and not (mapping.keep_unmapped and table.names.find(name)):
            roles[name] = "needed"

    taken = [found.source for found in settled.values() if found.source]
    suggestions = suggester.suggest([name for name in roles if name not in settled], taken)
    for found in suggestions:
        if found.source and _is_scaled(found.target, plan) and not _same_scale(found, so_far.get(found.target)):
            found.candidates = [found.source]
            found.source, found.reason = None, ""
    if not mapping.fields:
        taken += [name for found in suggestions for name in ([found.source] if found.source else found.candidates)]
        further = suggester.suggest([name for name in suggester.usual_targets() if not Names(roles).find(name)], taken)
        suggestions += (further := [found for found in further if found.source])
        roles |= {found.target: "optional" for found in further}
    by_target = settled | {found.target: found for found in suggestions}
    answer = suggester.as_json([by_target[name] for name in roles])
    for entry in answer["targets"]:
        entry |= {"role": roles[entry["target"]], "settled": entry["target"] in settled}
    return {**answer, "position": position}


def suggest_for_list(
    table: Table, list_type: str, config: Mapping[str, Any], earlier: Sequence[Pair]
) -> dict[str, Any]:
    """For the list's columns that are not mapped yet, or mapped to a column that this file lacks."""
    columns = config.get("columns") or {}
    sources = {target: parse_column_expression(expression or "") for target, expression in columns.items()}
    working = {
        target: [table.names.find(name) for name in source.columns]
        for target, source in sources.items()
        if source.kind not in ("column", "nothing") or table.names.find(*source.columns)
    }
    suggester = Suggester(table, earlier, dict(pairs_in_columns(columns)))
    open_targets = [target for target in SCHEMAS[list_type].columns if target not in working]
    found = suggester.suggest(open_targets, [name for names in working.values() for name in names if name])
    return suggester.as_json([suggestion for suggestion in found if suggestion.source or suggestion.candidates])


def _settled(field: MappedField, names: Names) -> Suggestion | None:
    """A field that already works on this file, or is more than one column, needs no proposal."""
    source = parse_column_expression(field.name if field.source is None else field.source)
    if source.kind not in ("column", "pass"):
        return Suggestion(field.name, None, f"Already set: {field.source}")
    found = names.find(*(source.columns or [field.name]), *field.aliases)
    return Suggestion(field.name, found, "Already mapped") if found else None


def _is_scaled(target: str, plan: Plan) -> bool:
    """Whether a step multiplies it. The factor was chosen for one supplier's unit, and may be wrong for another's."""
    return any(
        entry.name == "multiply"
        for step in plan.steps
        if not isinstance(step, ExtractionStep)
        for owner in (step, *(field for field in step.fields if fold(field.name) == fold(target)))
        for entry in owner.transformations
    )


def _same_scale(found: Suggestion, so_far: str | None) -> bool:
    reading = read_name(found.source or "")
    if so_far is None:
        return not reading.qualifier
    return reading.meaning is not None and reading == read_name(so_far)


def _needed_after(plan: Plan, position: int) -> Iterator[str]:
    """The columns that the later steps and the outputs ask for, and that no step in between makes."""
    made: set[str] = set()
    for step in plan.steps[position + 1 :]:
        if isinstance(step, MappingStep):
            return
        for field in step.fields:
            needed = getattr(field, "source", field.name)
            if fold(needed) not in made:
                yield needed
            if isinstance(step, ExtractionStep):
                made.add(fold(field.name))
    for output in plan.outputs:
        needed_names = (column.source or column.name for column in output.params.columns)
        yield from (name for name in needed_names if fold(name) not in made)
