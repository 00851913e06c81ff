"""For each kind of step: the function that applies it, and what it needs of the whole table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from importlib import import_module
from typing import Any

from transformations.context import Context
from transformations.expressions.parser import parse_expression
from transformations.options.classification import ClassificationStep
from transformations.options.pictures import LinkCheckStep, PicturesStep
from transformations.options.row_steps import ComputeStep, DeduplicateStep, FilterStep, LookupStep, VariantsStep
from transformations.options.rules import Unique
from transformations.options.stage import Merging, Stage, Target
from transformations.options.steps import ExtractionStep, MappingStep, NormalizationStep
from transformations.table.table import Table


class Needs(IntEnum):
    ROW = 0  # nothing but the row
    EVIDENCE = 1  # what all rows prove about numbers and dates; once that is settled, nothing but the row
    KEY = 2  # the other rows, or its own place among them


@dataclass(frozen=True)
class StepKind:
    function: str  # in this package, and imported when a run first has such a step
    needs: Callable[[Any], Needs]
    tries_stages: bool = False  # the function also takes `apply_stage`

    @cached_property
    def apply(self) -> Callable[[Table, Any, Context], Table]:
        module, name = self.function.split(".")
        function = getattr(import_module(f"{__package__}.{module}"), name)
        return partial(function, apply_stage=apply_stage) if self.tries_stages else function


def _for_expressions(*expressions: str) -> Needs:
    return Needs.KEY if any(parse_expression(text).has("row_number") for text in expressions) else Needs.EVIDENCE


def _for_rules(step: NormalizationStep) -> Needs:
    rules = [rule for field in step.fields for rule in (*field.rules, *field.warnings)]
    if any(isinstance(rule, Unique) for rule in rules):
        return Needs.KEY
    conditions = (field.when for field in step.fields if field.when)
    return _for_expressions(*conditions, *(rule.expression for rule in rules if hasattr(rule, "expression")))


KINDS: dict[type, StepKind] = {
    MappingStep: StepKind("mapping.apply_mapping", lambda step: Needs.EVIDENCE),
    NormalizationStep: StepKind("normalization.apply_normalization", _for_rules),
    ExtractionStep: StepKind("extraction.apply_extraction", lambda step: Needs.ROW),
    ComputeStep: StepKind(
        "compute.apply_compute", lambda step: _for_expressions(*(field.expression for field in step.fields))
    ),
    FilterStep: StepKind("filter.apply_filter", lambda step: _for_expressions(step.keep)),
    DeduplicateStep: StepKind("duplicates.apply_deduplicate", lambda step: Needs.KEY),
    LookupStep: StepKind("lookup.apply_lookup", lambda step: Needs.ROW),
    ClassificationStep: StepKind("classification.apply_classification", lambda step: Needs.ROW),
    PicturesStep: StepKind("pictures.apply_pictures", lambda step: Needs.KEY),
    LinkCheckStep: StepKind("pictures.apply_link_check", lambda step: Needs.ROW),
    VariantsStep: StepKind("variants.apply_variants", lambda step: Needs.KEY, tries_stages=True),
    Merging: StepKind("merging.apply_merging", lambda step: Needs.EVIDENCE, tries_stages=True),
    Target: StepKind("target.fit_target", lambda target: Needs.KEY if target.key else Needs.ROW),
}


def apply_stage(table: Table, stage: Stage, context: Context) -> Table:
    return KINDS[type(stage.step)].apply(table, stage.step, context)


def needs(stage: Stage) -> Needs:
    return KINDS[type(stage.step)].needs(stage.step)
