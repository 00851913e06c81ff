"""The variants that a project's steps make, as the catalogue and the outputs for shops know them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from transformations.names import fold
from transformations.options.outputs import CsvOutput, OutputParams
from transformations.options.row_steps import VariantsStep
from transformations.options.shops import Axis
from transformations.options.steps import MappingStep


def final_name(name: str, later: Iterable[object]) -> str:
    for step in (step for step in later if isinstance(step, MappingStep)):
        name = next((field.name for field in step.fields if fold(field.source or field.name) == fold(name)), name)
    return name


def variants_in(steps: Sequence[object]) -> tuple[str, list[str]] | None:
    """The result's column with the parent's code, and its axes."""
    for position, step in reversed(list(enumerate(steps))):
        if isinstance(step, VariantsStep):
            parent, *axes = (final_name(name, steps[position + 1 :]) for name in (step.name, *step.axes))
            return parent, axes
    return None


def with_variants(params: OutputParams, steps: Sequence[object]) -> OutputParams:
    """A shop's layout that names no variants takes the step's. Akeneo needs its product models set up first."""
    shop = params.shop if isinstance(params, CsvOutput) else None
    if not shop or shop.is_akeneo or shop.parent or shop.axes:
        return params
    parent, axes = variants_in(steps) or ("", [])
    own = {"parent": parent, "axes": [Axis.model_construct(name=name) for name in axes]}
    return params.model_copy(update={"shop": shop.model_copy(update=own)}) if axes else params
