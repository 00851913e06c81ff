"""Asks a worker for something about a job: a replay, the preview of a fix, or an explanation."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from imports.accounts.access import Ability, may
from imports.files.models import Upload
from imports.jobs.intake import submit
from imports.jobs.models import Job, Kind, Status
from imports.review.correcting import locked
from imports.review.rejected import find_cell, key_of, open_review


def apply_corrections(job: Job, user: Any) -> Job:
    with locked(job) as current:
        return _submit(current, user, Kind.REPLAY, job.uploads)


def preview_fix(job: Job, user: Any, *, row: int, cell: str, value: str) -> Job:
    with open_review(job) as review:
        found = find_cell(job, review, row, cell)
    fix = {"step": found.fault.step, "column": found.fault.column, "supplied": found.supplied, "value": value}
    may_remember = found.is_faulty and may(user, Ability.CONFIGURE, job.organization_id)
    draft = {"row": row, "fix": fix, "is_faulty": found.is_faulty, "may_remember": may_remember}
    return _submit(job, user, Kind.FIX_PREVIEW, [], draft=draft)


def explain(job: Job, user: Any, *, row: int, result: str) -> Job:
    """One explanation serves all the cells of its row, for everyone, until the result changes."""
    if result != key_of(job.results_folder):
        raise ValidationError("Corrections have changed the output since you opened this page. Load it again.")
    fingerprint = key_of(result, row)
    usable = job.errands.filter(fingerprint=fingerprint).exclude(status__in=[Status.FAILED, Status.CANCELLED])
    return usable.only("pk").first() or _submit(
        job, user, Kind.EXPLANATION, job.uploads, draft={"row": row}, fingerprint=fingerprint
    )


def _submit(job: Job, user: Any, kind: Kind, files: Sequence[Upload], **request: Any) -> Job:
    return submit(files, kind=kind, subject=job, organization_id=job.organization_id, created_by=user, **request)
