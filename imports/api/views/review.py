"""The calls of a job's review: its questions and its corrections. They use the same functions as the pages."""

import sys
from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import Conflict, as_conflict
from imports.api.paging import Pages
from imports.api.parsers import ConfigurationParser
from imports.api.serializers import corrections as bodies
from imports.api.serializers.jobs import ReceiptSerializer
from imports.api.serializers.questions import AnsweringSerializer
from imports.api.submission import accepted
from imports.api.views.base import ScopedViewSet
from imports.deliveries.receiving import Receipt
from imports.jobs import results
from imports.jobs.models import Channel, Job
from imports.review import asking, correcting
from imports.review.models import Correction
from imports.review.questions import answering
from imports.review.rejected import cells_of, corrections_by_row, open_review

posted_as_json = action(detail=True, methods=["post"], parser_classes=[ConfigurationParser])


class ReviewCalls(ScopedViewSet):
    @extend_schema(request=AnsweringSerializer, responses={202: ReceiptSerializer})
    @posted_as_json
    def answers(self, request: Request, pk: str) -> Response:
        """Answers the job's questions, and runs its files as a new job. The same answers again give that same job."""
        job = self.get_object()
        body = self.checked(AnsweringSerializer, request.data)
        given_up = sys.maxsize if body["discard_corrections"] else 0
        with as_conflict():
            successor = answering.answer(
                job,
                request.user,
                body["answers"],
                keep=body["keep"],
                corrections_given_up=given_up,
                channel=Channel.API,
            )
        return accepted(Receipt(successor))

    @extend_schema(responses=bodies.RejectedRowSerializer(many=True))
    @action(detail=True)
    def rejected(self, request: Request, pk: str) -> Response:
        """The rejected rows, each with its faulty cells."""
        job, pages = self._with_result(), Pages()

        def fetch(offset: int, limit: int) -> tuple[list[Any], int]:
            with open_review(job) as review:
                page = review.page(None, offset, limit, whole=True)
            made = corrections_by_row(job.corrections.all(), [row.id for row in page.rows])
            return [
                {
                    "row": row.id,
                    "sheet": row.sheet,
                    "number": row.row,
                    "faults": cells_of(row, made[row.id]),
                    "values": dict(zip(page.columns, row.supplied, strict=False)),
                    "dropped": any(each.is_drop and not each.undone_at for each in made[row.id]),
                }
                for row in page.rows
            ], page.total

        rows = pages.fetch_page(request, fetch)
        return pages.get_paginated_response(bodies.RejectedRowSerializer(rows, many=True).data)

    @extend_schema(responses=bodies.CorrectionSerializer(many=True))
    @action(detail=True)
    def corrections(self, request: Request, pk: str) -> Response:
        """All that were made, oldest first."""
        page = self.paginate_queryset(self.get_object().corrections.select_related("created_by"))
        return self.get_paginated_response(bodies.CorrectionSerializer(page, many=True).data)

    @extend_schema(request=bodies.FixSerializer, responses=bodies.CorrectionSerializer)
    @posted_as_json
    def fix(self, request: Request, pk: str) -> Response:
        """Gives a faulty cell another value. The output has it once the corrections are applied."""
        return self._correct(correcting.fix, bodies.FixSerializer, remember_from=None)

    @extend_schema(request=bodies.DropSerializer, responses=bodies.CorrectionSerializer)
    @posted_as_json
    def drop(self, request: Request, pk: str) -> Response:
        """Drops a rejected row."""
        return self._correct(correcting.drop_row, bodies.DropSerializer)

    @extend_schema(request=bodies.UndoSerializer, responses=bodies.CorrectionSerializer)
    @posted_as_json
    def undo(self, request: Request, pk: str) -> Response:
        """Takes a correction back."""
        return self._correct(correcting.undo, bodies.UndoSerializer)

    @extend_schema(request=None, responses={202: ReceiptSerializer})
    @action(detail=True, methods=["post"])
    def apply(self, request: Request, pk: str) -> Response:
        """Starts a short-lived job. When that is `done`, this job's output has the corrections."""
        with as_conflict():
            return accepted(Receipt(asking.apply_corrections(self._with_result(), request.user)))

    def _with_result(self) -> Job:
        job: Job = self.get_object()
        if not results.has_output(job):
            raise Conflict(_("This job has no result to review."))
        return job

    def _correct(self, function: Callable[..., Correction | None], serializer: Any, **fixed: Any) -> Response:
        job, body = self._with_result(), self.checked(serializer, self.request.data)
        try:
            with as_conflict():
                made = function(job, self.request.user, **body, **fixed)
        except correcting.Conflict as conflict:
            return Response({"detail": str(conflict), "seen": conflict.seen}, status=409)
        return Response(bodies.CorrectionSerializer(made or job.corrections.get(pk=body["correction"])).data)
