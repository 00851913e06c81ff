"""Finds the row that a page's address names."""

from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from imports.accounts.access import scoped


def named_in(request: HttpRequest, parameter: str, model: Any) -> Any:
    """None if the parameter is empty, and 404 if the row is out of the user's reach."""
    if not (asked := request.GET.get(parameter, "")):
        return None
    if not (asked.isascii() and asked.isdecimal() and len(asked) < 19):
        raise Http404
    return get_object_or_404(scoped(model.objects.all(), request.user), pk=int(asked))
