"""`submit()`, the only maker of jobs, and the requests that people make of existing ones."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from imports.files.columns import storable
from imports.files.limits import configured_limits
from imports.files.models import Upload
from imports.jobs.dispatch import send
from imports.jobs.kinds import BEHAVIOURS
from imports.jobs.models import Job, JobInput, Kind, Source, Status, check_same_organization
from imports.masterdata.models import MasterDataList
from transformations.limits import in_bytes


def submit(files: Sequence[File | Upload], **request: Any) -> Job:
    """Stores the files, freezes the plan and wakes a worker, or raises ValidationError and stores nothing.

    `request` holds the job's fields: `organization`, `project`, `created_by` and so on. The caller has checked that
    the user may ask for this.
    """
    job = Job(**request)
    BEHAVIOURS[job.kind].freeze(job)
    for file in files:
        _check(file, job)
    # Storing may be slow, so it comes before the transaction: on SQLite that would block every other writer.
    uploads = [file if isinstance(file, Upload) else _store(file, job) for file in files]
    job.name = ", ".join(upload.name for upload in uploads)[:255]
    with transaction.atomic():
        job.save()
        for position, upload in enumerate(uploads):
            if upload.pk is None:
                upload.save()
            JobInput.objects.create(job=job, upload=upload, position=position)
        transaction.on_commit(partial(send, job))
    return job


def submit_import(master_list: MasterDataList, files: Sequence[File | Upload], **request: Any) -> Job:
    """One delivery to a list; several files are merged. `request` may hold `source` and `created_by`."""
    return submit(
        files, kind=Kind.LIST_IMPORT, organization=master_list.organization, master_list=master_list, **request
    )


def retry(job: Job, user: Any, source: str = Source.ADMIN) -> Job:
    """Runs the same files as a new job, with the configuration as it is now. The old job stays as it was."""
    if not job.is_finished:
        raise ValidationError("This job has not finished yet. Wait for it, or cancel it first.")
    request = {field: getattr(job, field) for field in Job.REQUEST_FIELDS}
    return submit(job.uploads, **request, created_by=user, source=source, retry_of=job)


def accept(job: Job, user: Any) -> None:
    BEHAVIOURS[job.kind].accept(job, user)
    if job.status == Status.QUEUED:  # there is more for a worker to do
        transaction.on_commit(partial(send, job))


def _check(file: File | Upload, job: Job) -> None:
    if isinstance(file, Upload):
        check_same_organization(job.organization_id, "file", file)
    elif file.size > (limit := configured_limits().file_bytes):
        raise ValidationError({"file": f"The file has {in_bytes(file.size)}; the limit is {in_bytes(limit)}."})


def _store(file: File, job: Job) -> Upload:
    name = storable((file.name or "file").rpartition("/")[2])[:255]
    upload = Upload(organization_id=job.organization_id, name=name, size=file.size)
    upload.file.save("upload", file, save=False)
    return upload
