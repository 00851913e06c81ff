"""Deletes short-lived jobs, such as dry runs, with the files that no other job uses."""

from datetime import timedelta

from django.utils import timezone

from imports.files import storage
from imports.files.uploads import delete_if_unused
from imports.jobs.models import UNFINISHED, Job
from imports.jobs.requests import kinds_with

LIFETIME = timedelta(days=1)


def delete_expired_jobs() -> None:
    expired = Job.objects.filter(kind__in=kinds_with(is_short_lived=True), created_at__lt=timezone.now() - LIFETIME)
    for job in list(expired.exclude(status__in=UNFINISHED).only("pk")):
        delete_job(job)


def delete_job(job: Job) -> None:
    uploads = job.uploads
    storage.delete_folder(f"jobs/{job.pk}")
    job.delete()
    for upload in uploads:
        delete_if_unused(upload)
