"""`submit()`, the only maker of jobs."""

import logging
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from imports.accounts.models import Organization
from imports.files.models import Upload
from imports.files.uploads import as_uploads
from imports.jobs import events
from imports.jobs.models import Channel, Job, JobInput
from imports.jobs.requests import JobRequest
from transformations.options.corrections import TODAY

logger = logging.getLogger(__name__)


def submit(
    request: JobRequest,
    files: Sequence[File | Upload],
    organization: Organization,
    user: Any = None,
    channel: str = Channel.ADMIN,
    *,
    retry_of: Job | None = None,
    subject: Job | None = None,
) -> Job:
    """Stores the files, freezes the plan and wakes a worker, or raises ValidationError and stores nothing.

    The caller has checked that the user may ask for this. A supplier's file comes here through `receive()`.
    """
    if request.needs_files and not files and subject is None:
        raise ValidationError({"file": _("Choose a file.")})
    job = Job(kind=request.kind, request_json=request.model_dump(), organization=organization, created_by=user)
    job.channel, job.retry_of, job.subject = channel, retry_of, subject
    request.freeze(job)
    if files and "steps" in job.plan and "corrections" not in job.plan:
        day = job.goes_live_on or timezone.localdate()  # whose prices are taken, where prices have dates
        job.plan = job.plan | {"corrections": {"conventions": {TODAY: [day.isoformat()]}}}
    with as_uploads(organization.pk, files) as uploads, request.locked():
        _check_still_there(job)
        job.name = ", ".join(upload.name for upload in uploads)[:255] or job.name
        job.save()
        for position, upload in enumerate(uploads):
            JobInput.objects.create(job=job, upload=upload, position=position)
        events.record(job, "", job.status)
        job.wake()
    logger.info("job %s: submitted through %s", job.pk, job.channel)
    return job


def _check_still_there(job: Job) -> None:
    """Storing the files takes time, in which what the job belongs to may have been deleted."""
    if not Organization.objects.filter(pk=job.organization_id, is_being_deleted=False).exists():
        raise ValidationError(_("The organization has been deleted."))
    for row in filter(None, (getattr(job, name) for name in Job.TARGETS)):
        if not _lock(row):
            raise ValidationError(_("“{name}” has just been deleted, so the file was not taken.").format(name=row))


@receiver(pre_delete, sender="jobs.Project")
@receiver(pre_delete, sender="suppliers.Supplier")
@receiver(pre_delete, sender="masterdata.MasterDataList")
def _wait_for_submissions(instance: Any, **kwargs: Any) -> None:
    """Otherwise a job could be saved after Django has unlinked the others, and the deletion would fail."""
    _lock(instance)


def _lock(row: Any) -> bool:
    return bool(type(row).objects.filter(pk=row.pk).order_by().select_for_update(no_key=True).values_list("pk"))
