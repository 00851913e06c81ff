"""Which failures still need a person. One is settled when someone dismisses it, or a later job takes its place."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from imports.jobs.models import UNSETTLED, Job, JobInput, Publication, Status
from imports.jobs.requests import KINDS


def needing_attention(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(UNSETTLED, ~Exists(Job.objects.filter(retry_of=OuterRef("pk"))))


def dismiss(job: Job, user: Any) -> None:
    if not Job.objects.filter(pk=job.pk, status=Status.FAILED).update(is_settled=True):
        raise ValidationError(_("This job has not failed."))


def settle_earlier(job: Job, status: Status, publication: str) -> None:
    """Call it when a job has run. If it failed too, it stands for the earlier runs of the same uploads."""
    if KINDS[job.kind].is_short_lived or job.subject_id:
        return
    earlier = Job.objects.filter(UNSETTLED, organization=job.organization_id, pk__lt=job.pk)
    if publication == Publication.PUBLISHED and job.master_list_id:
        earlier.filter(master_list=job.master_list_id).update(is_settled=True)
    if not earlier.exists():
        return
    uploads, target = job.uploads, {name: getattr(job, f"{name}_id") for name in Job.TARGETS}
    # The wizard may take a stored file to another project. A second upload counts only for the same target.
    is_copy = Q(upload__sha256__in=[upload.sha256 for upload in uploads if upload.sha256 and status != Status.FAILED])
    is_copy &= Q(**{f"job__{name}": value for name, value in target.items()})
    others = JobInput.objects.filter(job=OuterRef("pk")).exclude(Q(upload__in=uploads) | is_copy)
    earlier.filter(~Exists(others)).update(is_settled=True)
