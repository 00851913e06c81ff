"""Refuses requests that are far too large, or that hold a value which no database takes."""

import logging
from collections.abc import Callable

from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from imports.files.limits import configured_limits
from transformations.limits import in_bytes

ROOM_FOR_FORM_FIELDS = 3_000_000

View = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger(__name__)


def refuse_oversized_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = str(request.META.get("CONTENT_LENGTH")), configured_limits().file_bytes
        if length.isdecimal() and int(length) > limit + ROOM_FOR_FORM_FIELDS:
            return _refusal(request, f"This upload is too large. The limit is {in_bytes(limit)}.", 413)
        return get_response(request)

    return middleware


class RefuseImpossibleValues(MiddlewareMixin):
    """Django hands some ids and filter values to the database unchecked."""

    def process_request(self, request: HttpRequest) -> None:
        """Django decodes with any charset that a request names, and some yield halves of characters."""
        if request.encoding and request.encoding.lower() not in ("utf-8", "iso-8859-1"):
            request.encoding = "utf-8"

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, DataError) and not (isinstance(error, OverflowError) and "SQLite" in str(error)):
            return None
        logger.warning("the database refused a value of a request", exc_info=error)
        return _refusal(request, "This request holds a NUL character, or a value that is far too large.", 400)


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, status=status, content_type="text/plain")
