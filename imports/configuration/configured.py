"""What formats and steps share: JSON options, checked against the engine's model for their type."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import BaseModel

from imports.columns import JSONTextField
from transformations.messages.errors import ConfigError, JsonPath, Problem
from transformations.options.parsing import parse


class ProblemError(ValidationError):
    """A form shows its text; the API gives its path and message apart."""

    def __init__(self, problem: Problem, shown_under: JsonPath = ()) -> None:
        shown = Problem((*shown_under, *problem.path), problem.message)
        # A message may quote half of a character, which no page can hold.
        super().__init__(str(shown).encode(errors="backslashreplace").decode())
        self.problem = problem


@contextmanager
def checking(field: str) -> Iterator[None]:
    """Turns the engine's refusal of some options into that field's errors, each with its path."""
    try:
        yield
    except ConfigError as error:
        raise ValidationError({field: [ProblemError(problem) for problem in error.problems]}) from error


class Configured(models.Model):
    """`full_clean()` is the one validation, for the admin, the API and commands alike."""

    params = JSONTextField("options", default=dict, blank=True)

    option_models: ClassVar[Mapping[str, type[BaseModel]]]
    type_field: ClassVar[str]

    class Meta:
        abstract = True

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        super().clean_fields(exclude)
        if {"params", self.type_field} & set(exclude or ()):
            return  # a form excludes the fields that it has already found wrong
        with checking("params"):
            parse(self.option_models[getattr(self, self.type_field)], self.params)

    def as_json(self) -> dict[str, Any]:
        """This row's part of a plan."""
        raise NotImplementedError
