"""Asks a worker for something about a job: a replay, the preview of a fix, or an explanation."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may
from imports.jobs.intake import submit
from imports.jobs.models import Job, Status
from imports.review.correcting import locked
from imports.review.explanations import Explanation
from imports.review.fix_previews import Fix, FixPreview
from imports.review.rejected import find_cell, key_of, open_review
from imports.review.remembering import steps_now
from imports.review.replays import Replay


def apply_corrections(job: Job, user: Any) -> Job:
    with locked(job) as current:
        replay = Replay(corrections=list(job.corrections.standing().values_list("pk", flat=True)))
        return submit(replay, job.uploads, job.organization, user, subject=current)


def preview_fix(job: Job, user: Any, *, row: int, cell: str, value: str) -> Job:
    with open_review(job) as review:
        found = find_cell(job, review, row, cell)
    fix = Fix(step=found.fault.step, column=found.fault.column or "", supplied=found.logged, value=value)
    may_remember = found.is_faulty and may(user, Ability.CONFIGURE, job.organization_id)
    steps = steps_now(job) if may_remember else None
    preview = FixPreview(row=row, fix=fix, is_faulty=found.is_faulty, steps=steps)
    return submit(preview, [], job.organization, user, subject=job)


def explain(job: Job, user: Any, *, row: int, result: str, column: int | None = None) -> Job:
    """One explanation serves the cells of its row, for everyone, until other corrections are applied."""
    if result != key_of(job.results_folder):
        raise ValidationError(_("Corrections have changed the output since you opened this page. Load it again."))
    applied = job.corrections.filter(is_applied=True).values_list("pk", flat=True)
    asked = Explanation(row=row, corrections=list(applied), column=column)
    usable = job.follow_ups.filter(kind=asked.kind).exclude(status__in=[Status.FAILED, Status.CANCELLED])
    same = (other for other in usable.defer("plan") if asked.is_answered_by(other))
    return next(same, None) or submit(asked, job.uploads, job.organization, user, subject=job)
