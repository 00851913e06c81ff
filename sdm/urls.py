"""The top-level addresses."""

import sys

from django.contrib import admin
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import include, path
from django.views.generic import RedirectView

from sdm.health import health, readiness
from sdm.metrics import metrics


def handler500(request: HttpRequest) -> HttpResponse:
    """Its pages need no database."""
    is_outage = isinstance(sys.exception(), OSError | OperationalError)
    return HttpResponse(render_to_string("500.html", {"is_outage": is_outage}), status=503 if is_outage else 500)


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("healthz", health, name="health"),
    path("readyz", readiness, name="readiness"),
    path("metrics", metrics, name="metrics"),
    path("api/v1/", include("imports.api.urls")),
    path("link/", include("imports.deliveries.links.urls")),
    path("admin/password/", include("imports.notifications.views")),
    path("admin/", admin.site.urls),
]
