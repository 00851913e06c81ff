"""Approving, declining and reconsidering the changes that a job brought.

Each takes `decision`s from `waiting_changes(job)`, or None for all, and returns the number of articles concerned.
Those that no longer wait are passed over. If none is left, it raises ValidationError.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.access import Ability, may
from imports.jobs.models import Job, Publication, Status
from imports.jobs.transitions import transition
from imports.suppliers import publishing
from imports.suppliers.approving import being_published, unpublished_approvals
from imports.suppliers.models import Decision, Declined, Supplier
from imports.suppliers.waiting import declined_of, recount, waiting_changes
from transformations.catalogue import deciding
from transformations.catalogue.deciding import Decisions
from transformations.table.arrays import Text

Verdict = Decision.Verdict


def approve(job: Job, user: Any, decisions: Decisions | None = None) -> int:
    """The job is unfinished from now until the changes are live. A second click changes nothing."""
    with _deciding(job, user):
        chosen = deciding.without(_chosen(job, decisions), being_published(job))
        if len(chosen):
            _log(job, user, Verdict.APPROVED, chosen, packed=deciding.pack(chosen))
        if job.is_finished:
            transition(job, Status.QUEUED, attempts=0, progress=0, error="")
    return len(chosen)


def decline(job: Job, user: Any, decisions: Decisions | None = None) -> int:
    """The live articles stay, and no later delivery asks about the same change."""
    with _deciding(job, user) as supplier:
        if not len(chosen := deciding.without(_chosen(job, decisions), being_published(job))):
            raise ValidationError(_("These changes have just been approved."))
        _remember(supplier, deciding.joined(declined_of(supplier.pk), chosen))
        _log(job, user, Verdict.DECLINED, chosen)
    return len(chosen)


def reconsider(job: Job, user: Any, decisions: Decisions | None = None) -> int:
    """Declined changes wait again."""
    with _deciding(job, user) as supplier:
        chosen = _chosen(job, decisions, declined=True)
        _remember(supplier, deciding.without(declined_of(supplier.pk), chosen))
        _log(job, user, Verdict.RECONSIDERED, chosen)
    return len(chosen)


def check_nothing_waits(job: Job) -> None:
    """Accepting a job is about its rejected rows, and decides no change."""
    if job.changes_waiting and job.status == Status.REVIEW:
        text = ngettext(
            "A guard holds the change of {count} article. Approve or decline it first.",
            "Guards hold the changes of {count} articles. Approve or decline them first.",
            job.changes_waiting,
        )
        raise ValidationError(text.format(count=job.changes_waiting))


@contextmanager
def _deciding(job: Job, user: Any) -> Iterator[Supplier]:
    if not may(user, Ability.CONFIGURE, job.organization_id):
        raise PermissionDenied(_("Only a manager, IT or an admin may decide about held changes."))
    with publishing.locked(job.supplier_id) as supplier:
        job.refresh_from_db(from_queryset=Job.objects.select_for_update())
        if supplier and (job.is_held or job.is_scheduled):
            raise ValidationError(_("This job has not been published yet. Its changes can be decided once it is."))
        if supplier is None or job.publication != Publication.PUBLISHED or job.status == Status.CANCELLED:
            raise ValidationError(_("No change of this job is waiting."))
        if job.is_being_corrected():
            raise ValidationError(_("Corrections are being applied right now. Decide when that has finished."))
        if job.is_finished:
            unpublished_approvals(job).delete()  # left by a run that failed or was cancelled
        yield supplier
    job.refresh_from_db()


def _chosen(job: Job, decisions: Decisions | None, declined: bool = False) -> Text:
    changes = waiting_changes(job, declined)
    if len(chosen := deciding.decisions_in(changes if decisions is None else deciding.named(changes, decisions))):
        return chosen
    raise ValidationError(_("These changes have been decided, or a later delivery has taken them over."))


def _remember(supplier: Supplier, declined: Text) -> None:
    Declined.objects.update_or_create(supplier=supplier, defaults={"packed": deciding.pack(declined)})
    recount(supplier)


def _log(job: Job, user: Any, verdict: str, chosen: Text, **fields: Any) -> None:
    job.decisions.create(verdict=verdict, articles=len(chosen), created_by=user, **fields)
