"""Gives a refused XML file the ready-made format that its worker found for it, and runs it again."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may
from imports.files.models import InputFormat
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.projects.runs import ProjectRun
from transformations.names import distinct
from transformations.ready_made import ready_made_formats


@transaction.atomic
def add_and_run_again(job: Job, user: Any) -> Job:
    if not may(user, Ability.CONFIGURE, job.organization_id):
        raise PermissionDenied
    if not isinstance(job.request, ProjectRun) or not (found := job.report.get("ready_made")):
        raise ValidationError(_("No ready-made format fits this file."))
    ready = ready_made_formats()[found["slug"]]
    formats = InputFormat.objects.filter(organization_id=job.organization_id)
    # It may have been added since this file was refused.
    chosen = next((other for other in formats if other.params == ready["params"]), None)
    if chosen is None:
        name = distinct(ready["name"], {other.name for other in formats})
        chosen = InputFormat.objects.create(organization_id=job.organization_id, **(ready | {"name": name}))
    run = job.request.model_copy(update={"input_format": chosen.pk, "format": None})
    return submit(run, job.uploads, job.organization, user, retry_of=job)
