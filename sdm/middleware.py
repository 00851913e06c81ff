"""Refuses a request that is far too large before Django writes it to disk."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from imports.files.limits import configured_limits
from transformations.limits import in_bytes

ROOM_FOR_FORM_FIELDS = 3_000_000

View = Callable[[HttpRequest], HttpResponse]


def refuse_oversized_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = str(request.META.get("CONTENT_LENGTH")), configured_limits().file_bytes
        if length.isdecimal() and int(length) > limit + ROOM_FOR_FORM_FIELDS:
            message = f"This upload is too large. The limit is {in_bytes(limit)}."
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": message}, status=413)
            return HttpResponse(message, status=413, content_type="text/plain")
        return get_response(request)

    return middleware
