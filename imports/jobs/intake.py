"""`submit()`, the only maker of jobs, and the requests that people make of existing ones."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from imports.columns import storable
from imports.files.limits import configured_limits
from imports.files.models import Upload
from imports.files.uploads import stored
from imports.jobs.dispatch import send
from imports.jobs.kinds import BEHAVIOURS
from imports.jobs.models import Job, JobInput, Kind, Source, Status, check_same_organization
from imports.masterdata import publishing
from imports.masterdata.models import MasterDataList
from transformations.limits import in_bytes

TOO_LARGE = "too_large"

logger = logging.getLogger(__name__)


def submit(files: Sequence[File | Upload], **request: Any) -> Job:
    """Stores the files, freezes the plan and wakes a worker, or raises ValidationError and stores nothing.

    `request` holds the job's fields: `organization`, `project`, `created_by` and so on. The caller has checked that
    the user may ask for this.
    """
    if not files and "subject" not in request:
        raise ValidationError({"file": "Choose a file."})
    job = Job(**request)
    BEHAVIOURS[job.kind].freeze(job)
    for file in files:
        _check(file, job)
    with ExitStack() as storing:
        # Storing may be slow, so it comes before the transaction: on SQLite that would block every other writer.
        uploads = [file if isinstance(file, Upload) else _store(file, job, storing) for file in files]
        job.name = ", ".join(upload.name for upload in uploads)[:255]
        # The lock makes a list's imports appear in the order of their ids, which is the order that they must keep.
        with publishing.locked(job.master_list_id) if job.kind == Kind.LIST_IMPORT else transaction.atomic():
            job.save()
            for position, upload in enumerate(uploads):
                JobInput.objects.create(job=job, upload=upload, position=position)
            transaction.on_commit(partial(send, job))
    logger.info("job %s: submitted through %s", job.pk, job.source)
    return job


def submit_import(master_list: MasterDataList, files: Sequence[File | Upload], **request: Any) -> Job:
    """One delivery to a list; several files are merged. `request` may hold `source` and `created_by`."""
    return submit(
        files, kind=Kind.LIST_IMPORT, organization=master_list.organization, master_list=master_list, **request
    )


def submit_dry_run(files: Sequence[File | Upload], draft: dict[str, Any], **request: Any) -> Job:
    """Tries an unsaved configuration: a list's fields, or `steps`, a `format` or both.

    What the draft leaves out comes from the `master_list`, `project` or `input_format` in `request`.
    """
    is_for_list = request.get("master_list") or "list_type" in draft or "config" in draft
    return submit(files, kind=Kind.DRY_RUN if is_for_list else Kind.PROJECT_DRY_RUN, draft=draft, **request)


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
        message = f"The file has {in_bytes(file.size)}; the limit is {in_bytes(limit)}."
        raise ValidationError({"file": ValidationError(message, code=TOO_LARGE)})


def _store(file: File, job: Job, storing: ExitStack) -> Upload:
    name = storable((file.name or "file").rpartition("/")[2])[:255]
    return storing.enter_context(stored(job.organization_id, name, file))
