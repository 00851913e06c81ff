"""A project's steps as JSON: checking them, and replacing the saved ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.configuration.configured import ProblemError
from imports.projects.models import Project, Step
from transformations import ConfigError
from transformations.messages.errors import Problem
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.options.parsing import parse
from transformations.options.steps import STEP_TYPES
from transformations.suggest.mapped import pairs_in_step
from transformations.suggest.mappings import Pair


def parse_steps(steps: Sequence[Any]) -> list[Step]:
    """Unsaved rows. Raises ConfigError, with paths that begin at `steps`."""
    rows, problems = [], []
    for position, step in enumerate(steps):
        params = dict(step) if isinstance(step, dict) else {}
        row = Step(position=position, type=str(params.pop("type", "")), params=params)
        problems += [Problem(("steps", position, *found.path), found.message) for found in _problems(row)]
        rows.append(row)
    if problems:
        raise ConfigError(problems)
    return rows


def _problems(step: Step) -> list[Problem]:
    if step.type not in STEP_TYPES:
        hint = suggestion(step.type, list(STEP_TYPES))
        return [Problem(("type",), Message("unknown_step_type", name=step.type, suggestion=hint))]
    try:
        parse(STEP_TYPES[step.type], step.params)
    except ConfigError as error:
        return error.problems
    return []


@contextmanager
def numbering_steps() -> Iterator[None]:
    """Says what `parse_steps()` refuses as a page does, which counts steps from 1."""
    try:
        yield
    except ConfigError as error:
        raise ValidationError(
            [
                in_step(int(problem.path[1]) + 1, ProblemError(Problem(problem.path[2:], problem.message)))
                for problem in error.problems
            ]
        ) from None


def in_step(number: int, error: ValidationError) -> str:
    return _("Step {number}: {problem}").format(number=number, problem=" ".join(error.messages))


def replace_steps(project: Project, steps: Sequence[Step]) -> None:
    """Call it in a transaction."""
    project.steps.all().delete()
    project.steps.add(*steps, bulk=False)


def mappings_in(organization_id: int) -> list[Pair]:
    steps = Step.objects.filter(project__organization_id=organization_id, type="mapping").order_by("-pk")
    return [pair for step in steps for pair in pairs_in_step(step.params)]
