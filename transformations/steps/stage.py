"""A stage of the pipeline, and the stage for each kind of step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from transformations.options.steps import Step
from transformations.steps.extraction import apply_extraction
from transformations.steps.mapping import apply_mapping
from transformations.steps.normalization import apply_normalization
from transformations.table.table import Table

APPLY: dict[str, Callable[..., Table]] = {
    "mapping": apply_mapping,
    "normalization": apply_normalization,
    "extraction": apply_extraction,
}


@dataclass(frozen=True)
class Stage:
    name: str
    apply: Callable[..., Table]  # takes the table, and the context by keyword


def step_stage(number: int, step: Step) -> Stage:
    return Stage(f"Step {number}: {step.type}", partial(APPLY[step.type], step=step))
