"""Uploads, dry runs, and everything that can be asked of a job."""

from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from imports.accounts.access import Ability
from imports.api.errors import Conflict, as_conflict
from imports.api.serializers.jobs import (
    KINDS,
    DryRunSerializer,
    JobQuery,
    JobSerializer,
    ReceiptSerializer,
    UploadSerializer,
)
from imports.api.serializers.questions import AcceptQuery
from imports.api.submission import KEY_PARAMETER, accepted, receive_once
from imports.api.views.base import ScopedViewSet
from imports.api.views.decisions import DecisionCalls
from imports.api.views.review import ReviewCalls
from imports.deliveries.receiving import Receipt
from imports.files.models import InputFormat
from imports.jobs import actions, results
from imports.jobs.models import Channel, Job
from imports.jobs.requests import kinds_with
from imports.masterdata.dry_runs import ListDryRun
from imports.masterdata.models import MasterDataList
from imports.projects.dry_runs import ProjectDryRun
from imports.projects.models import Project
from imports.projects.plans import FormatChoice, format_choice
from imports.projects.runs import ProjectRun
from imports.review.questions.answering import accept_unanswered
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier
from transformations.messages.errors import Refusal

DOWNLOAD_NAME = OpenApiParameter(
    "name", str, OpenApiParameter.PATH, description="One of the job's `downloads`, such as `output.csv`."
)


def _how_to_read(view: ScopedViewSet, text: str | None) -> FormatChoice:
    choice = format_choice(text)
    return view.find(InputFormat, choice).pk if isinstance(choice, int) else choice


@extend_schema_view(list=extend_schema(parameters=[JobQuery], description="Newest first, without dry runs."))
class JobViewSet(ReviewCalls, DecisionCalls, mixins.ListModelMixin, mixins.RetrieveModelMixin):
    """A job is one upload on its way through a project, a list or a dry run. Poll it while it is queued or running."""

    queryset = Job.objects.filter(kind__in=list(KINDS)).select_related("version__master_list")
    queryset = queryset.prefetch_related("article_versions__supplier")
    serializer_class = JobSerializer
    parser_classes = [MultiPartParser]
    ability = Ability.WORK

    def filter_queryset(self, queryset: QuerySet[Job]) -> QuerySet[Job]:
        return queryset.exclude(kind__in=kinds_with(is_short_lived=True)).filter(
            **self.checked(JobQuery, self.request.query_params)
        )

    @extend_schema(request=UploadSerializer, responses={202: ReceiptSerializer}, parameters=[KEY_PARAMETER])
    def create(self, request: Request) -> Response:
        """Runs a file through a project, or delivers it for a supplier."""
        body = self.checked(UploadSerializer, request.data)
        reading = _how_to_read(self, body.get("input_format"))
        how: dict[str, Any] = {"input_format": reading, "answers": body.get("answers", [])}
        if "supplier" in body:
            supplier = self.find(Supplier, body["supplier"])
            delivery = SupplierDelivery(supplier=supplier.pk, goes_live_on=body.get("goes_live_on"), **how)
            return receive_once(request, delivery, [body["file"]])
        run = ProjectRun(project=self.find(Project, body["project"]).pk, **how)
        return receive_once(request, run, [body["file"]])

    @extend_schema(
        parameters=[DOWNLOAD_NAME],
        responses={(200, media): OpenApiTypes.BINARY for media in ("text/csv", "application/octet-stream")},
    )
    @action(detail=True, url_path="download/(?P<name>[^/]+)")
    def download(self, request: Request, pk: str, name: str) -> HttpResponseBase:
        """The output or the rejected rows, once the job is `done` or in `review`."""
        try:
            return results.download(request, self.get_object(), name)
        except Refusal as refusal:
            raise Conflict(str(refusal)) from refusal

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stops a queued or running job, or discards a held or scheduled delivery."""
        return self._close(actions.cancel)

    @extend_schema(request=None, parameters=[AcceptQuery])
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: str) -> Response:
        """Closes a review. A held version is published, which needs the role manager, it or admin."""
        is_unanswered = self.checked(AcceptQuery, request.query_params)["unanswered"]
        return self._close(accept_unanswered if is_unanswered else actions.accept)

    @extend_schema(request=None, responses={202: ReceiptSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Runs the same files as a new job, with the configuration as it is now."""
        with as_conflict():
            return accepted(Receipt(actions.retry(self.get_object(), request.user, Channel.API)))

    def _close(self, close: Any) -> Response:
        with as_conflict():
            close(self.get_object(), self.request.user)
        return Response(JobSerializer(self.get_object()).data)


class DryRunViewSet(ScopedViewSet):
    parser_classes = [MultiPartParser]

    @extend_schema(request=DryRunSerializer, responses={202: ReceiptSerializer}, parameters=[KEY_PARAMETER])
    def create(self, request: Request) -> Response:
        """Tries an unsaved configuration on a file. Nothing is imported, and the job is deleted after a day."""
        body = self.checked(DryRunSerializer, request.data)
        files = body.pop("file")
        if "list" in body:
            body["master_list"] = self.find(MasterDataList, body.pop("list")).pk
        if body.keys() & {"master_list", "list_type"}:
            return receive_once(request, ListDryRun(**body), files)
        if "project" in body:
            self.find(Project, body["project"])
        body["input_format"] = _how_to_read(self, body.get("input_format"))
        return receive_once(request, ProjectDryRun(**body), files)
