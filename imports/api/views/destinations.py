"""Destinations, with their logs."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import as_conflict
from imports.api.serializers.destinations import (
    DestinationEntrySerializer,
    DestinationSerializer,
    LeaveOutSerializer,
    SendSerializer,
)
from imports.api.views.configuration import ConfigurationViewSet, example
from imports.destinations import asking
from imports.destinations.models import Destination


@example(name="ERP", project=1, content="changes", output="csv", url="sftp://erp.example.com/import", username="sdm")
class DestinationViewSet(ConfigurationViewSet):
    """An SFTP folder, S3 bucket or web address to which SDM sends a catalogue, a list or each job's output."""

    queryset = Destination.objects.select_related("output_format").defer("receiver_json")
    serializer_class = DestinationSerializer

    @extend_schema(request=SendSerializer, responses={202: DestinationSerializer})
    @action(detail=True, methods=["post"])
    def send(self, request: Request, pk: str) -> Response:
        """Sends what the destination does not have yet, without waiting. The log says what came of it."""
        destination = self.get_object()
        everything = self.checked(SendSerializer, request.data)["everything"]
        with as_conflict():
            asking.send_now(destination, everything)
        return Response(self.get_serializer(self.get_object()).data, status=202)

    @extend_schema(request=LeaveOutSerializer, responses=DestinationSerializer)
    @action(detail=True, methods=["post"], url_path="leave-out")
    def leave_out(self, request: Request, pk: str) -> Response:
        """Gives up a job's output that holds up the later ones."""
        destination = self.get_object()
        job = self.checked(LeaveOutSerializer, request.data)["job"]
        with as_conflict():
            asking.leave_out(destination, job, request.user)
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(responses=DestinationEntrySerializer(many=True))
    @action(detail=True)
    def log(self, request: Request, pk: str) -> Response:
        """The newest first."""
        entries = self.paginate_queryset(self.get_object().log.all())
        return self.get_paginated_response(DestinationEntrySerializer(entries, many=True).data)
