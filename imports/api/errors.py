"""Gives every refusal one shape: a sentence, and each fault with its JSON path."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core import exceptions as django_errors
from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.response import Response

from imports.columns import storable
from imports.configuration.configured import ProblemError
from imports.files.uploads import TOO_LARGE
from transformations.messages.errors import ConfigError, JsonPath, Problem
from transformations.messages.message import Message, verbatim

NOT_A_FIELD = (django_errors.NON_FIELD_ERRORS, "non_field_errors")

logger = logging.getLogger(__name__)


class Conflict(exceptions.APIException):
    status_code = 409


class LengthRequired(exceptions.APIException):
    status_code = 411
    default_detail = gettext_lazy("Send the body with a Content-Length header, not in chunks.")


class TooLarge(exceptions.APIException):
    status_code = 413


class Unavailable(exceptions.APIException):
    status_code = 503
    default_detail = gettext_lazy("The database or the file storage does not answer. Try again later.")


@contextmanager
def as_conflict() -> Iterator[None]:
    """For a request that is well formed, but does not suit the state that things are in."""
    try:
        yield
    except django_errors.ValidationError as error:
        raise Conflict(" ".join(error.messages)) from error


def invalid(path: JsonPath, message: str) -> ConfigError:
    return ConfigError([Problem(path, verbatim(message))])


def problems_of(error: django_errors.ValidationError) -> Iterator[Problem]:
    by_field = error.error_dict if hasattr(error, "error_dict") else {NOT_A_FIELD[0]: error.error_list}
    for field, faults in by_field.items():
        path = () if field in NOT_A_FIELD else (field,)
        for fault in faults:
            if isinstance(fault, ProblemError):
                yield Problem((*path, *fault.problem.path), fault.problem.message)
            else:
                yield Problem(path, verbatim(" ".join(fault.messages)))


def _nested_problems(detail: Any, path: JsonPath = ()) -> Iterator[Problem]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _nested_problems(inner, path if key in NOT_A_FIELD else (*path, key))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _nested_problems(inner, path)
    else:
        yield Problem(path, verbatim(str(detail)))


def _bad_request(problems: list[Problem]) -> Response:
    errors = [{"path": storable(problem.location), "message": storable(problem.message)} for problem in problems]
    return Response({"detail": storable(" ".join(map(str, problems))), "errors": errors}, status=400)


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ConfigError):
        return _bad_request(error.problems)
    if isinstance(error, django_errors.ValidationError):
        if any(fault.code == TOO_LARGE for fault in getattr(error, "error_dict", {}).get("file", [])):
            return Response({"detail": " ".join(error.messages)}, status=413)
        return _bad_request(list(problems_of(error)))
    if isinstance(error, exceptions.ValidationError | exceptions.ParseError):
        return _bad_request(list(_nested_problems(error.detail)))
    if isinstance(error, django_errors.RequestDataTooBig):
        error = TooLarge(_("The form's text fields are too large. Send the rows as a file."))
    elif isinstance(error, django_errors.TooManyFieldsSent | django_errors.TooManyFilesSent):
        return _bad_request([Problem((), Message("too_many_fields"))])
    elif isinstance(error, OSError | OperationalError):
        logger.error("%s could not be answered", context["request"].resolver_match.view_name, exc_info=error)
        error = Unavailable()
    from rest_framework.views import exception_handler  # it loads our parsers, which import this module

    return exception_handler(error, context)


@csrf_exempt
def unknown_address(request: HttpRequest) -> JsonResponse:
    """No redirect to the address with a slash: most clients would follow it as a GET, and lose the upload."""
    if request.path.endswith("/"):
        return JsonResponse({"detail": _("There is no such address. See /api/v1/docs/.")}, status=404)
    return JsonResponse({"detail": _("There is no such address. Every address ends with a slash.")}, status=404)
