"""Fixing cells, dropping rows and undoing either. Each only adds to the log; replays.py applies it.

`seen` is the newest correction that the person's page knew of. Files are read before the lock is taken.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.jobs.models import Job, Status
from imports.jobs.transitions import transition
from imports.review.models import Correction
from imports.review.rejected import Cell, cause_key, find_cell, key_of, open_review, what_was_done
from imports.review.remembering import remember
from transformations.review.rejected_rows import Review
from transformations.table.row_set import RowSet
from transformations.table.table import place

NEW_RESULT = gettext_lazy(
    "Corrections were applied meanwhile, so the rejected rows have changed. Look at them, then try again."
)


class Conflict(Exception):
    """Someone else was first with the same cell. Asking again with this `seen` overrules them."""

    def __init__(self, others: list[Correction]) -> None:
        super().__init__(_("Meanwhile, {changes}.").format(changes="; ".join(map(what_was_done, others[-3:]))))
        self.seen = others[-1].pk


def is_open(job: Job) -> bool:
    """A job that its corrections made clean stays open, so that they can be undone. Accepting closes it."""
    return job.status in (Status.REVIEW, Status.DONE) and job.closed_at is None and job.request.takes_corrections(job)


@contextmanager
def locked(job: Job) -> Iterator[Job]:
    """Corrections, the end of a replay and accepting each lock the job's row."""
    with transaction.atomic():
        current = Job.objects.select_for_update().get(pk=job.pk)
        if not is_open(current):
            raise ValidationError(_("This job is not open for corrections."))
        yield current


def fix(
    job: Job, user: Any, *, row: int, cell: str, value: str, seen: int, everywhere: bool, remember_from: int | None
) -> Correction:
    """With `everywhere`, for all rejected rows with this value, except those that have a fix of their own."""
    this_row = RowSet.of([row])
    with open_review(job) as review:
        found = find_cell(job, review, row, cell)
        step, column = found.fault.step, found.fault.column or ""
        rows = _supplied_alike(job, review, found) if everywhere and found.is_faulty else this_row
    with locked(job):
        standing = _standing(job)
        if drops := [other for other in standing if other.is_drop and other.rows & this_row]:
            message = _("{correction}. To fix it, first undo that under Corrections.")
            raise ValidationError(message.format(correction=what_was_done(drops[-1])))
        fixes = [other for other in standing if other.is_at(step, column)]
        single = (other.rows for other in fixes if other.row_count == 1 and other.value != found.fault.value)
        rows = rows.without(own for own in single if not own & this_row)
        if unseen := [other for other in fixes if other.pk > seen and other.value != value and other.rows & rows]:
            raise Conflict(unseen)
        where = place(found.row.sheet, found.row.row) if len(rows) == 1 else ""
        correction = log(job, user, rows, place=where, step=step, column=column, supplied=found.logged, value=value)
        if remember_from is not None:
            remember(correction, user, remember_from)
    return correction


def _supplied_alike(job: Job, review: Review, cell: Cell) -> RowSet:
    """An applied fix can give cells the same value that the supplier sent differently. Those are not alike."""
    step, column = cell.fault.step, cell.fault.column or ""
    rows = review.rows_with_value(step, column, cell.fault.value)
    applied = [other for other in job.corrections.filter(is_applied=True) if other.is_at(step, column)]
    if cell.supplied == cell.fault.value:
        return rows.without(other.rows for other in applied if other.supplied != cell.logged)
    return rows.without([rows.without(other.rows for other in applied if other.supplied == cell.supplied)])


def drop_row(job: Job, user: Any, *, row: int, seen: int) -> Correction:
    rows = RowSet.of([row])
    with open_review(job) as review:
        found = review.row(row)
    if found is None:
        raise ValidationError(NEW_RESULT)
    with locked(job):
        others = [other for other in _standing(job) if other.rows & rows]
        if unseen := [other for other in others if other.pk > seen or other.is_drop]:
            raise Conflict(unseen)
        return log(job, user, rows, place=place(found.sheet, found.row))


def drop_cause(job: Job, user: Any, *, cause: str, result: str) -> Correction:
    """Leaves out the rows with a waiting fix: people fix what they can, and then drop the rest."""
    text = next(
        (listed["cause"] for listed in job.report.get("causes", []) if cause_key(listed["cause"]) == cause), None
    )
    if text is None:
        raise ValidationError(NEW_RESULT)
    with open_review(job) as review:
        rows = review.rows_with_cause(text)
    with locked(job) as current:
        if not result == key_of(current.results_folder) == key_of(job.results_folder):
            raise ValidationError(NEW_RESULT)
        rows = rows.without(other.rows for other in _standing(job) if not other.is_applied)
        if not rows:
            raise ValidationError(_("Each of these rows is already fixed or dropped."))
        return log(job, user, rows, place=text)


def undo(job: Job, user: Any, *, correction: int) -> None:
    with locked(job) as current:
        if not job.corrections.standing().filter(pk=correction).update(undone_by=user, undone_at=timezone.now()):
            raise ValidationError(_("This correction is already undone."))
        if (status := current.status_with(current.rows_rejected)) != current.status:
            transition(job, status)


def _standing(job: Job) -> list[Correction]:
    return list(job.corrections.standing().select_related("created_by"))


def log(job: Job, user: Any, rows: RowSet, **fields: Any) -> Correction:
    transition(job, Status.REVIEW, Q(status=Status.DONE))  # a replay may have just ended it
    return job.corrections.create(created_by=user, packed_rows=rows.pack(), row_count=len(rows), **fields)
