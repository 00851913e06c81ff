"""What every request through a link passes: the secret, the limits, the language and the headers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from math import ceil
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from imports.deliveries.links import tokens
from imports.deliveries.links.allowances import REQUESTS, TRANSFERS
from imports.deliveries.links.models import Link
from imports.suppliers.models import Supplier

HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex, nofollow",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
}


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    link: Link
    token: str

    @property
    def supplier(self) -> Supplier:
        return self.link.supplier

    def url(self, name: str, *arguments: Any) -> str:
        return reverse(f"links:{name}", args=[self.token, *arguments])

    def page(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        """Templates get names and no rows, so that none can show more than it was meant to."""
        names = {"supplier": self.supplier.name, "organization": self.supplier.organization.name}
        return _page(template, status, token=self.token, expires_at=self.link.expires_at, **names, **context)


def through_link(*methods: str, is_transfer: bool = False) -> Callable[[Callable[..., HttpResponse]], Any]:
    """No cookie counts here, so there is nothing that another site could have a browser send along."""

    def decorate(view: Callable[..., HttpResponse]) -> Any:
        @csrf_exempt
        @require_http_methods([*methods, *(["HEAD"] if "GET" in methods else [])])
        @wraps(view)
        def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
            if (link := tokens.find(token)) is None:
                response = _page("ended", 404)
            else:
                with translation.override(link.supplier.language):
                    visit = Visit(request, link, token)
                    try:
                        response = _refusal(visit, is_transfer) or view(visit, **arguments)
                    except Http404:
                        response = visit.page("missing", 404)
            for name, value in HEADERS.items():
                response[name] = value
            return response

        return guarded

    return decorate


def _refusal(visit: Visit, is_transfer: bool) -> HttpResponse | None:
    if not visit.link.is_valid:
        return _page("ended", 410)
    seconds = REQUESTS.wait_for(visit.link)
    if not seconds and (is_transfer or visit.request.method == "POST"):
        seconds = TRANSFERS.wait_for(visit.link)
    if not seconds:
        return None
    response = visit.page("too_often", 429, minutes=ceil(seconds / 60))
    response["Retry-After"] = str(seconds)
    return response


def _page(template: str, status: int, **context: Any) -> HttpResponse:
    context["language"] = translation.get_language()
    return HttpResponse(render_to_string(f"links/{template}.html", context), status=status)
