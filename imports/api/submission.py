"""Turns a request into one job, however often a client repeats it under the same Idempotency-Key."""

from collections.abc import Sequence

from django.core.files import File
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import Conflict, invalid
from imports.api.models import IdempotencyKey
from imports.api.serializers.jobs import ReceiptSerializer
from imports.deliveries.receiving import Receipt, receive
from imports.files.uploads import as_uploads, checksum, checksum_of
from imports.jobs.models import Channel
from imports.jobs.requests import JobRequest

HEADER = "Idempotency-Key"
KEY_PARAMETER = OpenApiParameter(
    HEADER,
    {"type": "string", "maxLength": 255},
    OpenApiParameter.HEADER,
    description="A name of your own for this request. Sending it again gives the first job, and starts no other.",
)


def receive_once(request: Request, asked: JobRequest, files: Sequence[File]) -> Response:
    organization = request.auth.organization
    if not (key := request.headers.get(HEADER, "")):
        return accepted(receive(asked, files, organization, request.user, Channel.API))
    if len(key) > 255 or "\0" in key:
        raise invalid((HEADER,), _("Give up to 255 characters of text."))
    named = {"organization": organization, "user": request.user, "key": key}
    if (earlier := IdempotencyKey.objects.filter(**named).first()) is None:
        try:
            with as_uploads(organization.pk, files) as uploads, transaction.atomic():
                receipt = receive(asked, uploads, organization, request.user, Channel.API)
                IdempotencyKey.objects.create(**named, job=receipt.job, was_unchanged=receipt.is_unchanged)
            return accepted(receipt)
        except IntegrityError as error:  # a repeat may arrive while the first is still being stored
            if (earlier := IdempotencyKey.objects.filter(**named).first()) is None:
                raise Conflict(_("Something that this request names has just been deleted.")) from error
    if not _is_repeat(earlier, asked, files):
        message = _("This {header} was used for a different request, which became job {job}.")
        raise Conflict(message.format(header=HEADER, job=earlier.job_id))
    return accepted(Receipt(earlier.job, earlier.was_unchanged))


def accepted(receipt: Receipt) -> Response:
    body = ReceiptSerializer(receipt.job, context={"receipt": receipt}).data
    return Response(body, 202, headers={"Location": reverse("api:job-detail", args=[receipt.job.pk])})


def _is_repeat(earlier: IdempotencyKey, asked: JobRequest, files: Sequence[File]) -> bool:
    job = earlier.job
    # The job that made a delivery needless may have been given answers, which the delivery did not bring.
    ignored = {"answers"} if earlier.was_unchanged else set()
    is_same = job.request.again().model_dump(exclude=ignored) == asked.again().model_dump(exclude=ignored)
    return is_same and job.kind == asked.kind and list(map(checksum_of, job.uploads)) == list(map(checksum, files))
