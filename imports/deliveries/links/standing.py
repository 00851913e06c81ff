"""How a delivery stands, as far as that is the supplier's business. What guards and people hold back is not."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from imports.deliveries.links.correcting import takes_corrections
from imports.deliveries.links.rejected import BY_COLLEAGUES, count_for_supplier
from imports.jobs.models import UNFINISHED, Blame, Job, Publication, Status
from imports.review.replays import Replay
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier
from transformations.for_suppliers.failures import failure_for_supplier


def deliveries_of(supplier: Supplier) -> QuerySet[Job]:
    return supplier.jobs.filter(kind=SupplierDelivery.kind)


def under_way(job: Job) -> Job | None:
    """The job itself, or the one that applies its corrections."""
    if not job.is_finished:
        return job
    return job.follow_ups.filter(kind=Replay.kind, status__in=UNFINISHED).first()


@dataclass(frozen=True)
class Standing:
    id: int
    name: str
    sent_at: datetime
    state: str  # checking, refused, replaced, to_correct or received
    rows_read: int | None = None
    to_correct: int = 0
    is_open: bool = False
    advice: str = ""

    @classmethod
    def of(cls, job: Job, to_correct: int | None = None) -> Self:
        name = _("A file that was entered for you") if job.channel in BY_COLLEAGUES else job.name
        about = job.pk, name, job.created_at
        if under_way(job):
            return cls(*about, "checking")
        if job.publication == Publication.SUPERSEDED:
            return cls(*about, "replaced")
        if job.status == Status.FAILED and job.has_questions:  # the organization answers, and the file runs again
            return cls(*about, "received")
        if job.status in (Status.FAILED, Status.CANCELLED):
            advice = failure_for_supplier(job.error, job.plan["must_fit"]) if job.fault == Blame.FILE else None
            return cls(*about, "refused", advice=advice.translated(_) if advice else "")
        is_open = takes_corrections(job)
        if to_correct is None:
            to_correct = count_for_supplier(job) if is_open else 0
        return cls(*about, "to_correct" if to_correct and is_open else "received", job.rows_read, to_correct, is_open)
