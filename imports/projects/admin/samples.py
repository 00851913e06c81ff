"""The files that a dry run can try, each with the way in which its job read it."""

import json
from hashlib import sha256
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Max, Q
from django.http import HttpRequest, JsonResponse
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, scoped
from imports.configuration.editor.fields import JsonTextField
from imports.configuration.posted_answers import posted_answers
from imports.files.models import InputFormat, OutputFormat, Upload
from imports.jobs.models import Job
from imports.projects.models import Project
from imports.projects.plans import format_choice
from imports.projects.runs import ProjectRun

RECENT_UPLOADS = 15


def samples(request: HttpRequest) -> JsonResponse:
    """The organization's latest files: the `wanted` one first, then the project's own."""
    organization, project, wanted, job = (_id(request, name) for name in ("organization", "project", "wanted", "job"))
    uploads = scoped(Upload.objects.filter(organization_id=organization), request.user, Ability.CONFIGURE)
    own = uploads.filter(inputs__job__project_id=project).annotate(last=Max("inputs__job")).order_by("-last")
    # Others are still being stored, or are the part of an SFTP upload that broke off.
    whole = uploads.filter(Q(inputs__isnull=False) | Q(deliveries__state="finished")).distinct()
    found = [*whole.filter(pk=wanted), *own[:5], *whole.order_by("-pk")[:RECENT_UPLOADS]]
    offered = [as_sample(upload) | _as_its_job_read_it(upload, project, job) for upload in dict.fromkeys(found)]
    return JsonResponse({"samples": offered, **_saved_formats(request.user, organization)})


def as_sample(upload: Upload) -> dict[str, Any]:
    return {"id": upload.pk, "label": f"{upload.name} ({date_format(localtime(upload.created_at), 'DATETIME_FORMAT')})"}


def tried_run(project: Project, posted: str) -> tuple[ProjectRun, Upload]:
    """What "Save and run this file" posts: an upload's id, or that with its format and answers as JSON."""
    tried = {"upload": posted} if posted.isdecimal() else JsonTextField().clean(posted)
    if not all(isinstance(value, str) for value in tried.values()):
        raise ValidationError(_("Try the file again first."))
    uploads = Upload.objects.filter(organization_id=project.organization_id)
    gone = dict.fromkeys(("invalid_choice", "required"), _("It is no longer there. Upload it again."))
    upload: Any = forms.ModelChoiceField(uploads, error_messages=gone).clean(tried.get("upload"))
    input_format, answers = format_choice(tried.get("read_with")), posted_answers(tried.get("answers"))
    return ProjectRun(project=project.pk, input_format=input_format, answers=answers), upload


def _saved_formats(user: Any, organization_id: int) -> dict[str, Any]:
    """Those to choose from, and a mark by which the page notices any change in them."""
    inputs = list(scoped(InputFormat.objects.filter(organization_id=organization_id), user, Ability.CONFIGURE))
    outputs = list(scoped(OutputFormat.objects.filter(organization_id=organization_id), user, Ability.CONFIGURE))
    settings = json.dumps([[each.as_json() for each in inputs], [each.as_json() for each in outputs]])
    always = [("automatic", _("The first format that fits")), ("none", _("No format"))]
    return {
        "formats": [*always, *((each.pk, each.name) for each in inputs)],
        "saved": sha256(settings.encode()).hexdigest(),
    }


def _as_its_job_read_it(upload: Upload, project_id: int, job_id: int) -> dict[str, Any]:
    if not project_id:
        return {}
    jobs = Job.objects.filter(kind=ProjectRun.kind, project_id=project_id, inputs__upload=upload)
    jobs = jobs.only("kind", "request_json").order_by("-pk")
    job = jobs.filter(pk=job_id).first() or jobs.first()
    return job.request.model_dump(include={"input_format", "answers"}) if job else {}


def _id(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 18 else 0
