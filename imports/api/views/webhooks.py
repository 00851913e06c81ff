"""Webhooks, with their calls."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import as_conflict
from imports.api.serializers.webhooks import CallSerializer, SecretSerializer, WebhookSerializer
from imports.api.views.configuration import ConfigurationViewSet, example
from imports.webhooks.models import Webhook


@example(url="https://erp.example.com/sdm", events=["job.failed", "version.published"])
class WebhookViewSet(ConfigurationViewSet):
    """An address that SDM calls after each of the chosen events, signed by the Standard Webhooks scheme."""

    queryset = Webhook.objects.all()
    serializer_class = WebhookSerializer

    @extend_schema(request=None, responses=SecretSerializer)
    @action(detail=True, methods=["post"])
    def secret(self, request: Request, pk: str) -> Response:
        """Makes a new secret, and answers it once. Calls are no longer signed with the old one."""
        return Response({"secret": self.get_object().renew_secret()})

    @extend_schema(responses=CallSerializer(many=True))
    @action(detail=True)
    def calls(self, request: Request, pk: str) -> Response:
        """Those of the last 30 days, the newest first."""
        calls = self.paginate_queryset(self.get_object().calls.all())
        return self.get_paginated_response(CallSerializer(calls, many=True).data)

    @extend_schema(request=None, responses={202: CallSerializer})
    @action(detail=True, methods=["post"], url_path="calls/(?P<call_id>[0-9]{1,18})/send")
    def send_again(self, request: Request, pk: str, call_id: str) -> Response:
        """Sends a call again, with the same id."""
        webhook = self.get_object()
        if not (calls := webhook.calls.filter(pk=call_id)).exists():
            raise NotFound(_("This webhook has no call {id}.").format(id=call_id))
        with as_conflict():
            webhook.send_again(calls)
        return Response(CallSerializer(calls.first()).data, status=202)
