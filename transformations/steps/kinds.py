"""For each kind of step: the function that applies it, and what it needs of the whole table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from transformations.context import Context
from transformations.expressions.parser import parse_expression
from transformations.options.classification import ClassificationStep
from transformations.options.pictures import LinkCheckStep, PicturesStep
from transformations.options.row_steps import ComputeStep, DeduplicateStep, FilterStep, LookupStep, VariantsStep
from transformations.options.rules import Unique
from transformations.options.stage import Merging, Stage, Target
from transformations.options.steps import ExtractionStep, MappingStep, NormalizationStep
from transformations.steps.classification import apply_classification
from transformations.steps.compute import apply_compute
from transformations.steps.duplicates import apply_deduplicate
from transformations.steps.extraction import apply_extraction
from transformations.steps.filter import apply_filter
from transformations.steps.lookup import apply_lookup
from transformations.steps.mapping import apply_mapping
from transformations.steps.merging import apply_merging
from transformations.steps.normalization import apply_normalization
from transformations.steps.pictures import apply_link_check, apply_pictures
from transformations.steps.target import fit_target
from transformations.steps.variants import apply_variants
from transformations.table.table import Table


class Needs(IntEnum):
    ROW = 0  # nothing but the row
    EVIDENCE = 1  # what all rows prove about numbers and dates; once that is settled, nothing but the row
    KEY = 2  # the other rows, or its own place among them


@dataclass(frozen=True)
class StepKind:
    apply: Callable[[Table, Any, Context], Table]
    needs: Callable[[Any], Needs]


def _for_expressions(*expressions: str) -> Needs:
    return Needs.KEY if any(parse_expression(text).has("row_number") for text in expressions) else Needs.EVIDENCE


def _for_rules(step: NormalizationStep) -> Needs:
    rules = [rule for field in step.fields for rule in (*field.rules, *field.warnings)]
    if any(isinstance(rule, Unique) for rule in rules):
        return Needs.KEY
    conditions = (field.when for field in step.fields if field.when)
    return _for_expressions(*conditions, *(rule.expression for rule in rules if hasattr(rule, "expression")))


KINDS: dict[type, StepKind] = {
    MappingStep: StepKind(apply_mapping, lambda step: Needs.EVIDENCE),
    NormalizationStep: StepKind(apply_normalization, _for_rules),
    ExtractionStep: StepKind(apply_extraction, lambda step: Needs.ROW),
    ComputeStep: StepKind(apply_compute, lambda step: _for_expressions(*(field.expression for field in step.fields))),
    FilterStep: StepKind(apply_filter, lambda step: _for_expressions(step.keep)),
    DeduplicateStep: StepKind(apply_deduplicate, lambda step: Needs.KEY),
    LookupStep: StepKind(apply_lookup, lambda step: Needs.ROW),
    ClassificationStep: StepKind(apply_classification, lambda step: Needs.ROW),
    PicturesStep: StepKind(apply_pictures, lambda step: Needs.KEY),
    LinkCheckStep: StepKind(apply_link_check, lambda step: Needs.ROW),
    VariantsStep: StepKind(
        lambda table, step, context: apply_variants(table, step, context, apply_stage), lambda step: Needs.KEY
    ),
    Merging: StepKind(
        lambda table, step, context: apply_merging(table, step, context, apply_stage), lambda step: Needs.EVIDENCE
    ),
    Target: StepKind(fit_target, lambda target: Needs.KEY if target.key else Needs.ROW),
}


def apply_stage(table: Table, stage: Stage, context: Context) -> Table:
    return KINDS[type(stage.step)].apply(table, stage.step, context)


def needs(stage: Stage) -> Needs:
    return KINDS[type(stage.step)].needs(stage.step)
