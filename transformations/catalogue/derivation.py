"""Follows a plan's steps to tell which supplied values each field of an article is made of, and how."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from transformations.expressions.column import parse_column_expression
from transformations.expressions.parser import parse_expression
from transformations.names import fold
from transformations.options.classification import ClassificationStep
from transformations.options.pictures import PicturesStep
from transformations.options.row_steps import ComputeStep, LookupStep, VariantsStep
from transformations.options.steps import ExtractionStep, MappingStep, NormalizationStep
from transformations.plan import Plan


@dataclass(frozen=True)
class Derivation:
    # supplied, fixed, combined, computed, looked_up, extracted, or step: one that says no more about itself
    kind: str
    inputs: tuple[str, ...] = ()  # the names of the supplied values
    detail: str = ""  # the expression, or the list's name
    if_empty: Derivation | None = None


Known = dict[str, Derivation]  # by folded name
BY_A_STEP = Derivation("step")


def derivations(plan: Plan, supplied: Sequence[str]) -> Known:
    known = {fold(name): Derivation("supplied", (name,)) for name in supplied}
    for step in (stage.step for stage in plan.stages):
        if isinstance(step, MappingStep) and step.fields:
            known = (known if step.keep_unmapped else {}) | dict(_mapped(step, known))
        elif isinstance(step, ComputeStep):
            for field in step.fields:
                inputs = _inputs(parse_expression(field.expression).column_names(), known)
                made, earlier = Derivation("computed", inputs, field.expression), known.get(fold(field.name))
                known[fold(field.name)] = replace(earlier, if_empty=made) if field.only_empty and earlier else made
        elif isinstance(step, LookupStep):
            made = Derivation("looked_up", _inputs(step.on, known), step.list_name)
            known |= dict.fromkeys(map(fold, step.take), made)
        elif isinstance(step, ClassificationStep):
            made, earlier = Derivation("step", _inputs(step.sources, known)), known.get(fold(step.name))
            known[fold(step.name)] = replace(earlier, if_empty=made) if earlier else made
        elif isinstance(step, PicturesStep):
            known[fold(step.name)] = Derivation("step", _inputs(step.sources, known))
        elif isinstance(step, ExtractionStep):
            known |= {fold(each.name): Derivation("extracted", _inputs([each.source], known)) for each in step.fields}
        elif isinstance(step, VariantsStep):
            known[fold(step.name)] = Derivation("combined", _inputs(step.by, known))
        elif isinstance(step, NormalizationStep):
            for each in (each for each in step.fields if each.unit_from):
                known[fold(each.name)] = Derivation("combined", _inputs([each.name, str(each.unit_from)], known))
    return known


def _mapped(step: MappingStep, known: Known) -> Iterator[tuple[str, Derivation]]:
    for field in step.fields:
        source = parse_column_expression(field.source or "PASS")
        if source.kind == "template":
            yield fold(field.name), Derivation("combined", _inputs(source.columns, known))
        elif source.kind == "text":
            yield fold(field.name), Derivation("fixed")
        else:
            names = map(fold, (*(source.columns or [field.name]), *field.aliases))
            yield fold(field.name), next((known[name] for name in names if name in known), BY_A_STEP)


def _inputs(names: Iterable[str], known: Known) -> tuple[str, ...]:
    return tuple(dict.fromkeys(own for name in names for own in known.get(fold(name), BY_A_STEP).inputs))
