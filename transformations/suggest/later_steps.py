"""What the steps after a mapping ask of its columns, and what they do to them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from transformations.expressions.parser import parse_expression
from transformations.names import Names, fold
from transformations.options.classification import ClassificationStep
from transformations.options.pictures import LinkCheckStep, PicturesStep
from transformations.options.row_steps import ComputeStep, DeduplicateStep, FilterStep, LookupStep, VariantsStep
from transformations.options.steps import ExtractionStep, FieldType, MappingStep, NormalizationStep, Step
from transformations.options.transformations import Transformation
from transformations.plan import Plan


def needed_after(plan: Plan, start: int) -> Iterator[str]:
    """The columns that the steps from `start` on and the outputs ask for, and that no step in between makes."""
    made: set[str] = set()
    for step in plan.steps[start:]:
        if isinstance(step, MappingStep):
            return
        for needed, new in _uses(step):
            yield from (name for name in needed if fold(name) not in made)
            made.update(map(fold, new))
    for output in plan.outputs:
        yield from (name for name in output.params.sources if fold(name) not in made)


def _uses(step: Step) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """For each part of a step in turn, the columns that it reads and those that it makes."""
    match step:
        case NormalizationStep():
            yield [field.name for field in step.fields], []
            yield [field.unit_from for field in step.fields if field.unit_from], []
            yield from ((parse_expression(field.when).column_names(), []) for field in step.fields if field.when)
        case VariantsStep():
            yield [*step.by, *step.axes, *step.shared], [step.name]
        case ExtractionStep():
            yield from (([field.source], [field.name]) for field in step.fields)
        case ComputeStep():
            yield from ((parse_expression(field.expression).column_names(), [field.name]) for field in step.fields)
        case FilterStep():
            yield parse_expression(step.keep).column_names(), []
        case DeduplicateStep():
            yield step.columns, []
        case PicturesStep() | ClassificationStep():
            yield step.sources, [step.name]
        case LinkCheckStep():
            yield step.columns, []
        case LookupStep():
            yield list(step.on), step.take


def normalized(plan: Plan, start: int, name: str) -> tuple[FieldType | None, list[Transformation]]:
    """The type that the steps from `start` on give a column, and their transformations of it."""
    later = takewhile(lambda step: not isinstance(step, MappingStep), plan.steps[start:])
    steps = [step for step in later if isinstance(step, NormalizationStep)]
    fields = [field for step in steps for field in step.fields if fold(field.name) == fold(name)]
    changes = [entry for step in steps for entry in step.transformations]
    changes += [entry for field in fields for entry in field.transformations]
    return next((field.type for field in fields if field.type), None), changes


def is_scaled(target: str, plan: Plan) -> bool:
    """Whether a step multiplies it. The factor was chosen for one supplier's unit, and may be wrong for another's."""
    return any(_scales(step, target) for step in plan.steps)


def _scales(step: Step, target: str) -> bool:
    if isinstance(step, ComputeStep):
        scaling = (field.expression for field in step.fields if re.search(r"[*/]\s*10+\b", field.expression))
        return any(Names(parse_expression(expression).column_names()).find(target) for expression in scaling)
    if not isinstance(step, MappingStep | NormalizationStep):
        return False
    own = (entry for field in step.fields if fold(field.name) == fold(target) for entry in field.transformations)
    return any(entry.name == "multiply" for entry in (*step.transformations, *own))
