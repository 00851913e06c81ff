"""What becomes of a job whose version waits unpublished, for lists and suppliers alike."""

from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may
from imports.files import storage
from imports.jobs.models import Job, Publication, Status
from imports.jobs.transitions import transition
from transformations.messages.message import Message

SUPERSEDED = Message("superseded")


def check_may_publish(job: Job, user: Any) -> None:
    if not may(user, Ability.CONFIGURE, job.organization_id):
        raise PermissionDenied(_("Only a manager, IT or an admin may publish a held delivery."))


def run_anew(job: Job, **changes: Any) -> None:
    """Its result is thrown away, since it was compared with a version that may no longer be live."""
    job.request.discard_held(job)
    transaction.on_commit(partial(storage.delete_folder, job.results_folder))
    results = ("publication", "report", "results_folder", "attempts", "progress", "started_at", "finished_at")
    counts = ("rows_read", "rows_output", "rows_rejected", "rows_filtered")
    transition(job, Status.QUEUED, **{name: getattr(Job(), name) for name in results + counts}, **changes)


def supersede(jobs: QuerySet[Job]) -> None:
    """Cancels those that are held."""
    why = {"publication": Publication.SUPERSEDED, "error": SUPERSEDED, "error_code": SUPERSEDED.code}
    for overtaken in list(jobs.filter(status=Status.REVIEW, publication=Publication.HELD).defer("plan", "report")):
        transition(overtaken, Status.CANCELLED, None, **why)
        overtaken.request.discard_held(overtaken)
