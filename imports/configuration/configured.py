"""What formats and steps share: JSON options, checked against the engine's model for their type."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel

from imports.columns import JSONTextField
from imports.configuration.editor.outline import in_form_words
from transformations.messages.errors import ConfigError, Problem
from transformations.options.parsing import parse


class ProblemError(ValidationError):
    """A form shows its text, which has the form's words if `model` is given. The API gives `problem`, with its path."""

    def __init__(self, problem: Problem, model: type[BaseModel] | None = None, data: Any = None) -> None:
        self.problem = problem
        place, self.in_form = in_form_words(problem, model, data) if model else (problem.location, problem)
        shown = f"{place}: {self.in_form.message}" if place else str(self.in_form.message)
        # A message may quote half of a character, which no page can hold.
        super().__init__(shown.encode(errors="backslashreplace").decode())


@contextmanager
def checking(field: str, model: type[BaseModel] | None = None, data: Any = None) -> Iterator[None]:
    """Turns the engine's refusal of `data`, the options of that model, into the field's errors."""
    try:
        yield
    except ConfigError as error:
        raise ValidationError({field: [ProblemError(problem, model, data) for problem in error.problems]}) from error


class Configured(models.Model):
    """`full_clean()` is the one validation, for the admin, the API and commands alike."""

    params = JSONTextField(_("options"), default=dict, blank=True)

    option_models: ClassVar[Mapping[str, type[BaseModel]]]
    type_field: ClassVar[str]

    class Meta:
        abstract = True

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        super().clean_fields(exclude)
        if {"params", self.type_field} & set(exclude or ()):
            return  # a form excludes the fields that it has already found wrong
        model = self.option_models[getattr(self, self.type_field)]
        with checking("params", model, self.params):
            parse(model, self.params)

    def as_json(self) -> dict[str, Any]:
        """This row's part of a plan."""
        raise NotImplementedError
