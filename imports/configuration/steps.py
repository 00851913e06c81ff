"""The ordered steps of a project or list: their rows, checking them as JSON, and replacing the saved ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from imports.configuration.configured import Configured, ProblemError
from imports.configuration.editor.wording import spelt_out
from transformations import ConfigError
from transformations.messages.errors import Problem
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.options.parsing import parse
from transformations.options.steps import STEP_TYPES

StepJson = dict[str, Any]
# Higher apps add what a step may name in its organization, such as a list. Each takes that id and the step.
CHECKS_ON_SAVING: list[Callable[[int, StepJson], list[Problem]]] = []


def step_types() -> dict[str, str]:
    """A function, so that a new type needs no migration."""
    return {name: pgettext("option", spelt_out(name)) for name in STEP_TYPES}


class OrderedStep(Configured):
    """A subclass adds the foreign key to its owner, with the related name `steps`."""

    position = models.PositiveIntegerField(gettext_lazy("position"), default=0)
    type = models.CharField(
        gettext_lazy("type"),
        max_length=20,
        choices=step_types,
        help_text=gettext_lazy(
            "Mapping chooses and renames columns. Normalization cleans and checks values. "
            "Extraction takes new columns out of free text."
        ),
    )

    option_models = STEP_TYPES
    type_field = "type"
    owner_field: ClassVar[str]

    class Meta:
        abstract = True
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.get_type_display()

    def clean(self) -> None:
        organization_id = getattr(self.owner, "organization_id", None)
        if organization_id and (problems := _problems_on_saving(organization_id, self.as_json())):
            model = STEP_TYPES.get(self.type)
            raise ValidationError({"params": [ProblemError(problem, model, self.params) for problem in problems]})

    @property
    def owner(self) -> Any:
        return getattr(self, self.owner_field, None)

    def as_json(self) -> StepJson:
        return {"type": self.type, **self.params}


def steps_of(owner: Any) -> list[StepJson]:
    return [step.as_json() for step in owner.steps.all()] if owner and owner.pk else []


def parse_steps(steps: Sequence[Any]) -> list[StepJson]:
    """Raises ConfigError, with paths that begin at `steps`."""
    parsed = [{**step, "type": str(step.get("type", ""))} if isinstance(step, dict) else {"type": ""} for step in steps]
    _check_each(parsed, _problems)
    return parsed


def replace_steps(owner: Any, steps: Sequence[StepJson]) -> None:
    """Call it in a transaction, with parsed steps. Raises ConfigError if one names what does not exist."""
    _check_each(steps, lambda step: _problems_on_saving(owner.organization_id, step))
    owner.steps.all().delete()
    for position, step in enumerate(steps):
        owner.steps.create(position=position, type=step["type"], params=_params(step))


def _check_each(steps: Sequence[StepJson], check: Callable[[StepJson], list[Problem]]) -> None:
    found = [(position, problem) for position, step in enumerate(steps) for problem in check(step)]
    if found:
        raise ConfigError([Problem(("steps", position, *each.path), each.message) for position, each in found])


def _params(step: StepJson) -> dict[str, Any]:
    return {key: value for key, value in step.items() if key != "type"}


def _problems_on_saving(organization_id: int, step: StepJson) -> list[Problem]:
    return [problem for check in CHECKS_ON_SAVING for problem in check(organization_id, step)]


def _problems(step: StepJson) -> list[Problem]:
    if step["type"] not in STEP_TYPES:
        hint = suggestion(step["type"], list(STEP_TYPES))
        return [Problem(("type",), Message("unknown_step_type", name=step["type"], suggestion=hint))]
    try:
        parse(STEP_TYPES[step["type"]], _params(step))
    except ConfigError as error:
        return error.problems
    return []


@contextmanager
def numbering_steps(steps: Sequence[Any]) -> Iterator[None]:
    """Says what is refused in these steps as a page does, which counts them from 1. The API still gets each path."""
    try:
        yield
    except ConfigError as error:
        raise ValidationError([_in_its_step(problem, steps) for problem in error.problems]) from None


def _in_its_step(problem: Problem, steps: Sequence[Any]) -> ProblemError:
    position = int(problem.path[1])
    step = steps[position] if isinstance(steps[position], dict) else {}
    error = ProblemError(Problem(problem.path[2:], problem.message), STEP_TYPES.get(str(step.get("type"))), step)
    error.problem, error.message = problem, in_step(position + 1, error)
    return error


def in_step(number: int, error: ValidationError) -> str:
    return _("Step {number}: {problem}").format(number=number, problem=" ".join(error.messages))
