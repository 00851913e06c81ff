"""The calls about the changes that guards hold. They use the same functions as the pages."""

import time
from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from imports.accounts.access import Ability
from imports.api.errors import Conflict, as_conflict
from imports.api.paging import Pages
from imports.api.parsers import ConfigurationParser
from imports.api.serializers.jobs import JobSerializer
from imports.api.serializers.suppliers import ChangeSerializer, ChangesQuery, ChoiceOfChanges
from imports.api.views.base import ScopedViewSet
from imports.jobs.models import UNFINISHED, Job
from imports.suppliers import decisions
from imports.suppliers.waiting import waiting_changes
from transformations import Refusal
from transformations.catalogue import deciding

PATIENCE_SECONDS = 10  # a worker publishes, and a caller who reads the articles next expects them
described = extend_schema(request=ChoiceOfChanges, responses=JobSerializer)
decided = action(detail=True, methods=["post"], parser_classes=[ConfigurationParser], ability=Ability.CONFIGURE)


class DecisionCalls(ScopedViewSet):
    @extend_schema(parameters=[ChangesQuery], responses=ChangeSerializer(many=True))
    @action(detail=True)
    def waiting(self, request: Request, pk: str) -> Response:
        """The job's changes that wait for a person. An article has an entry for each guard that it trips."""
        job, pages = self.get_object(), Pages()
        changes = waiting_changes(job, self.checked(ChangesQuery, request.query_params)["declined"])
        page = pages.fetch_page(request, lambda *span: (deciding.as_records(changes, *span), len(changes)))
        return pages.get_paginated_response(ChangeSerializer(page, many=True).data)

    @described
    @decided
    def approve(self, request: Request, pk: str) -> Response:
        """Publishes held changes. If that takes over ten seconds, the job is still `queued` or `running`."""
        self._decide(decisions.approve)
        job, deadline = Job.objects.filter(pk=pk, status__in=UNFINISHED), time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and job.exists():
            time.sleep(0.1)
        return Response(JobSerializer(self.get_object()).data)

    @described
    @decided
    def decline(self, request: Request, pk: str) -> Response:
        """Keeps the live articles. Later deliveries do not ask about the same changes."""
        return self._decide(decisions.decline)

    @described
    @decided
    def reconsider(self, request: Request, pk: str) -> Response:
        """Lets declined changes wait again."""
        return self._decide(decisions.reconsider, declined=True)

    def _decide(self, decide: Callable[..., Any], declined: bool = False) -> Response:
        job, chosen = self.get_object(), None
        if body := self.checked(ChoiceOfChanges, self.request.data):
            try:
                chosen = deciding.in_rows(waiting_changes(job, declined), body["rows"], body.get("sheet"))
            except Refusal as refusal:
                raise Conflict(str(refusal)) from refusal
        with as_conflict():
            decide(job, self.request.user, chosen)
        return Response(JobSerializer(self.get_object()).data)
