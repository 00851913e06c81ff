"""Refuses requests that are too large for the limit or the disk, or that hold a value which no database takes."""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.db import DataError, IntegrityError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from imports.files.limits import configured_limits
from sdm.upload_handler import NO_ROOM, UploadToDisk
from transformations.limits import in_bytes

ROOM_FOR_FORM_FIELDS = 3_000_000

View = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger(__name__)


def refuse_oversized_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = str(request.META.get("CONTENT_LENGTH")), configured_limits().file_bytes
        if length.isdecimal() and int(length) > limit + ROOM_FOR_FORM_FIELDS:
            message = _("This upload is too large. The limit is {limit}.").format(limit=in_bytes(limit))
            return _refusal(request, message, 413)
        handler = UploadToDisk(request)
        request.upload_handlers = [MemoryFileUploadHandler(request), handler]
        try:
            response = get_response(request)
        finally:
            handler.discard_part()
        return _no_room(request) if handler.lacks_room else response

    return middleware


class RefuseImpossibleValues(MiddlewareMixin):
    """Django hands some ids and filter values to the database unchecked."""

    def process_request(self, request: HttpRequest) -> None:
        """Django decodes with any charset that a request names, and some yield halves of characters."""
        if request.encoding and request.encoding.lower() not in ("utf-8", "iso-8859-1"):
            request.encoding = "utf-8"

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if _names_a_deleted_row(error):
            logger.warning("a request met a row that was deleted or taken into use meanwhile", exc_info=error)
            return _refusal(
                request, _("Someone has just deleted or changed something that this needs. Try again."), 409
            )
        if not isinstance(error, DataError) and not (isinstance(error, OverflowError) and "SQLite" in str(error)):
            return None
        logger.warning("the database refused a value of a request", exc_info=error)
        return _refusal(request, _("This request holds a NUL character, or a value that is far too large."), 400)


def _names_a_deleted_row(error: Exception) -> bool:
    code = getattr(error.__cause__, "sqlstate", None) or getattr(error.__cause__, "sqlite_errorname", None)
    return isinstance(error, IntegrityError) and code in ("23503", "SQLITE_CONSTRAINT_FOREIGNKEY")


def _no_room(request: HttpRequest) -> HttpResponse:
    logger.error("an upload was refused: the disk of the data folder has no room for it")
    with suppress(OSError, MultiPartParserError):
        while request.read(2**16):  # a browser shows no answer until it has sent everything
            pass
    if request.path.startswith("/api/"):
        return _refusal(request, str(NO_ROOM), 503)
    return HttpResponse(f'<div id="upload-errors"><p class="errornote">{NO_ROOM}</p></div>', status=503)


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, status=status, content_type="text/plain")
