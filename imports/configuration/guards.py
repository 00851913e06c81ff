"""Checks the key and the guards of a project or supplier, and lays a supplier's guards over its project's."""

from typing import Any

from django.core.exceptions import ValidationError

from imports.configuration.configured import ProblemError
from transformations import ConfigError
from transformations.messages.errors import Problem
from transformations.names import fold
from transformations.options.articles import Articles
from transformations.options.parsing import parse


def check_key(key: Any) -> None:
    _check({"key": key})


def check_guards(guards: Any) -> None:
    _check({"key": ["any"], "guards": guards})


def _check(options: dict[str, Any]) -> None:
    try:
        parse(Articles, options)
    except ConfigError as error:
        raise ValidationError([ProblemError(Problem(each.path[1:], each.message)) for each in error.problems]) from None


def overridden(shared: list[dict[str, Any]], own: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return list({fold(guard["column"]): guard for guard in (*shared, *own)}.values())
