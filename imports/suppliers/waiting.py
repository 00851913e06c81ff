"""The changes that guards hold. The live version has them, and each job and supplier repeats their number."""

from django.db.models import Q

from imports.jobs.models import Job, Publication, Status
from imports.jobs.transitions import transition
from imports.suppliers.models import Declined, Supplier
from imports.suppliers.versions import SupplierVersion, version_of
from transformations.catalogue import deciding
from transformations.catalogue.version import ArticleVersion
from transformations.table.arrays import Text
from transformations.table.parquet import StoredTable
from transformations.table.table import Table


def waiting_changes(job: Job, declined: bool = False) -> Table:
    """Those that the job brought, and that are still undecided or, if asked, declined.

    It has a row for each guard that an article trips: key, column, old, new, percent, decision, job, sheet and row.
    For a job that has not been published, they are those that would wait.
    """
    live = Supplier.objects.filter(pk=job.supplier_id or 0).values("live")
    is_published = job.publication == Publication.PUBLISHED
    version = SupplierVersion.objects.filter(pk__in=live).first() if is_published else version_of(job)
    return deciding.named(deciding.of_job(held_in(version), job.pk), declined_of(job.supplier_id), declined)


def held_in(version: SupplierVersion | None) -> Table:
    if version is None:
        return ArticleVersion().waiting
    with version.open("waiting") as file:
        return StoredTable(file).read()


def declined_of(supplier_id: int | None) -> Text:
    return deciding.unpack(Declined.objects.filter(supplier=supplier_id or 0).values_list("packed", flat=True))


def undecided_by_job(version: SupplierVersion | None) -> dict[int, int]:
    declined = declined_of(version.supplier_id if version else None)
    return deciding.articles_by_job(deciding.named(held_in(version), declined, False))


def recount(supplier: Supplier, apart_from: Job | None = None) -> None:
    """Ends the jobs of which nothing waits any more, and reopens those whose changes are back.

    Call it under the supplier's lock. The caller sets the status of the job that it names.
    """
    counts, total = undecided_by_job(supplier.live), 0
    concerned = supplier.jobs.filter(Q(pk__in=counts) | Q(changes_waiting__gt=0)).exclude(status=Status.CANCELLED)
    for job in list(concerned.select_for_update().order_by("pk").defer(*Job.BULKY)):
        before, job.changes_waiting = job.changes_waiting, counts.get(job.pk, 0)
        total += job.changes_waiting
        if before == job.changes_waiting:
            continue
        Job.objects.filter(pk=job.pk).update(changes_waiting=job.changes_waiting)
        if job.is_finished and job != apart_from and (status := ending(job)) != job.status:
            transition(job, status)
    Supplier.objects.filter(pk=supplier.pk).update(waiting_changes=total)


def ending(job: Job) -> Status:
    """Of a published job. One whose question was answered has a successor, and stays only for its changes."""
    status = job.status_with(job.rows_rejected)
    return Status.CANCELLED if status == Status.DONE and "answered" in job.report else status
