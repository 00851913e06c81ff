"""A signed-in user's own choice of language wins over the browser's."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation


def other_language() -> str:
    """The active language, unless it is the one in which workers store their words."""
    language = translation.get_language()
    return "" if language in (None, settings.LANGUAGE_CODE) else language


def use_chosen_language(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and (chosen := getattr(request.user, "language", "")):
            translation.activate(chosen)
            request.LANGUAGE_CODE = chosen
        return get_response(request)

    return middleware
