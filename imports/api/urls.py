"""The addresses under /api/v1/."""

from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerView
from rest_framework.routers import SimpleRouter

from imports.api.errors import unknown_address
from imports.api.views.configuration import InputFormatViewSet, OutputFormatViewSet, ProjectViewSet
from imports.api.views.destinations import DestinationViewSet
from imports.api.views.jobs import DryRunViewSet, JobViewSet
from imports.api.views.lists import ListViewSet
from imports.api.views.sources import SourceViewSet
from imports.api.views.suppliers import SupplierViewSet
from imports.api.views.webhooks import WebhookViewSet

router = SimpleRouter()
router.register("input-formats", InputFormatViewSet, "input-format")
router.register("output-formats", OutputFormatViewSet, "output-format")
router.register("projects", ProjectViewSet, "project")
router.register("suppliers", SupplierViewSet, "supplier")
router.register("sources", SourceViewSet, "source")
router.register("lists", ListViewSet, "list")
router.register("destinations", DestinationViewSet, "destination")
router.register("webhooks", WebhookViewSet, "webhook")
router.register("jobs", JobViewSet, "job")
router.register("dry-runs", DryRunViewSet, "dry-run")

app_name = "api"
urlpatterns = [
    *router.urls,
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api:schema"), name="docs"),
    re_path("", unknown_address),
]
