"""Scheduled sources."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from imports.accounts.access import Ability
from imports.api.serializers.sources import FetchSerializer, SourceSerializer
from imports.api.views.configuration import ConfigurationViewSet, example
from imports.deliveries.sources.models import Source


@example(supplier=1, url="https://example.com/prices.csv", schedule="0 6 * * *")
class SourceViewSet(ConfigurationViewSet):
    """An address from which SDM fetches a supplier's files."""

    queryset = Source.objects.order_by("pk")
    serializer_class = SourceSerializer

    @extend_schema(request=None, responses={202: SourceSerializer})
    @action(detail=True, methods=["post"], ability=Ability.WORK)
    def fetch(self, request: Request, pk: str) -> Response:
        """Has a worker fetch it now. The log says what came of it."""
        source = self.get_object()
        with transaction.atomic():
            source.run_soon()
        return Response(self.get_serializer(source).data, status=202)

    @extend_schema(responses=FetchSerializer(many=True))
    @action(detail=True)
    def log(self, request: Request, pk: str) -> Response:
        """The newest first."""
        entries = self.paginate_queryset(self.get_object().log.all())
        return self.get_paginated_response(FetchSerializer(entries, many=True).data)
