"""Leaves no job waiting for a supplier that is deleted, and no unpublished version behind its job."""

from typing import Any

from imports.jobs.models import Job, Status
from imports.jobs.transitions import transition
from imports.masterdata.publishing import discard
from imports.suppliers.models import Supplier
from imports.suppliers.publishing import SUPPLIER_DELETED


def end_waiting_jobs(instance: Supplier, origin: Any, **kwargs: Any) -> None:
    """An organization takes its jobs along."""
    if getattr(origin, "model", type(origin)) is not Supplier:
        return
    for job in list(instance.jobs.filter(status=Status.REVIEW).defer(*Job.BULKY)):
        if job.is_held or job.is_scheduled or job.changes_waiting:
            why = {"error": SUPPLIER_DELETED, "error_code": SUPPLIER_DELETED.code}
            transition(job, Status.CANCELLED, None, publication="", changes_waiting=0, **why)


def announce_lost_articles(instance: Supplier, **kwargs: Any) -> None:
    """They leave the catalogue. The row is asked, since a delivery may have been published since it was loaded."""
    if Supplier.objects.filter(pk=instance.pk).exclude(live=None).exists():
        instance.announce_live(None, "deletion")


def discard_drafts(instance: Job, **kwargs: Any) -> None:
    discard(instance.article_versions.all())
