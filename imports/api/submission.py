"""Turns a request into one job, however often a client repeats it under the same Idempotency-Key."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any

from django.core.files import File
from django.db import IntegrityError
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import Conflict, invalid
from imports.api.serializers.jobs import JobSerializer
from imports.jobs.models import Job, Source

HEADER = "Idempotency-Key"
KEY_PARAMETER = OpenApiParameter(
    HEADER,
    {"type": "string", "maxLength": 255},
    OpenApiParameter.HEADER,
    description="A name of your own for this request. Sending it again gives the first job, and starts no other.",
)


def submit_once(request: Request, submit: Callable[..., Job], files: Sequence[File], **fields: Any) -> Response:
    caller = {"organization": request.auth.organization, "created_by": request.user}
    if not (key := request.headers.get(HEADER, "")):
        return accepted(submit(files, source=Source.API, **caller, **fields))
    if len(key) > 255 or "\0" in key:
        raise invalid((HEADER,), "Give up to 255 characters of text.")
    digest = _digest(files, fields)
    earlier = Job.objects.filter(**caller, idempotency_key=key)
    try:
        job = earlier.first() or submit(
            files, source=Source.API, idempotency_key=key, request_digest=digest, **caller, **fields
        )
    except IntegrityError as error:
        if (twin := earlier.first()) is None:
            raise Conflict("Something that this request names has just been deleted.") from error
        job = twin  # the repeat arrived while the first was still being stored
    if job.request_digest != digest:
        raise Conflict(f"This {HEADER} was used for a different request, which became job {job.pk}.")
    return accepted(job)


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, 202, headers={"Location": reverse("api:job-detail", args=[job.pk])})


def _digest(files: Sequence[File], fields: dict[str, Any]) -> str:
    digest = sha256(json.dumps([fields, [file.size for file in files]], default=lambda row: row.pk).encode())
    for file in files:
        for chunk in file.chunks():
            digest.update(chunk)
        file.seek(0)
    return digest.hexdigest()
