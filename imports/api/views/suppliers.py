"""Suppliers, with their versions and recomputations."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import as_conflict
from imports.api.serializers.jobs import ReceiptSerializer
from imports.api.serializers.suppliers import RecomputeSerializer, SupplierSerializer
from imports.api.submission import accepted
from imports.api.views.configuration import ConfigurationViewSet, example
from imports.api.views.links import LinkCalls
from imports.api.views.versions import VersionCalls
from imports.deliveries.receiving import Receipt
from imports.jobs.models import Channel
from imports.suppliers import publishing, recomputing
from imports.suppliers.models import Supplier


@example(name="Volta", project=1, mode="replace", expected_every_days=7)
class SupplierViewSet(LinkCalls, VersionCalls, ConfigurationViewSet):
    """One sender of files. Its articles are part of its project's catalogue, and have versions of their own."""

    queryset = Supplier.objects.select_related("live", "owner").prefetch_related("steps", "format_links__input_format")
    serializer_class = SupplierSerializer
    make_live = staticmethod(publishing.restore)

    @extend_schema(request=RecomputeSerializer, responses={202: ReceiptSerializer})
    @action(detail=True, methods=["post"])
    def recompute(self, request: Request, pk: str) -> Response:
        """Runs today's steps and lists on the articles as they were supplied."""
        supplier = self.get_object()
        preview = self.checked(RecomputeSerializer, request.data)["preview"]
        with as_conflict():
            return accepted(Receipt(recomputing.recompute(supplier, request.user, preview, Channel.API)))
