"""Drafts and publishes a supplier's versions in the way of lists, and keeps the waiting jobs in step with them."""

from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.db import transaction

from imports.jobs.models import Job
from imports.masterdata import publishing
from imports.suppliers.models import Supplier
from imports.suppliers.versions import SupplierVersion
from imports.suppliers.waiting import held_in, recount, undecided_by_job
from transformations import Refusal
from transformations.catalogue import deciding
from transformations.catalogue.delivering import NextVersion
from transformations.catalogue.version import ArticleVersion
from transformations.messages.message import Message, verbatim
from transformations.options.corrections import TODAY
from transformations.versions.merge import Changes

SUPPLIER_DELETED = Message("supplier_deleted")
IN_TERMS_OF_ARTICLES = {
    "held.no_records": "held.no_articles",
    "held.removes_many": "held.removes_many_articles",
    "held.removes_rejected": "held.removes_unattributed",
    "held.loses_columns": "held.loses_fields",
}


def locked(supplier_id: int | None) -> AbstractContextManager[Supplier | None]:
    return publishing.locked(supplier_id, Supplier)


def live_of(job: Job) -> SupplierVersion | None:
    if (supplier := Supplier.objects.select_related("live").filter(pk=job.supplier_id or 0).first()) is None:
        raise Refusal(SUPPLIER_DELETED)
    return supplier.live


def articles_in(version: SupplierVersion | None) -> ArticleVersion:
    return version.articles() if version else ArticleVersion()


def drafted(
    job: Job, made: NextVersion, before: ArticleVersion, hold_percent: int | None, name: str, **fields: Any
) -> AbstractContextManager[SupplierVersion]:
    """An unsaved version with its files in storage. Without a percentage, the hold rule is not asked."""
    key = job.plan["articles"]["key"]

    def write(folder: Path) -> SupplierVersion:
        changes = made.version.save(before, key, folder)
        reason = "" if hold_percent is None else reason_to_hold(made, changes, hold_percent)
        own = {"supplier_id": job.supplier_id, "job": job, "submission": job.pk, "key": key, "held_because": reason}
        return SupplierVersion(**asdict(changes), **(own | fields))

    return publishing.drafted(Supplier(pk=job.supplier_id), name, write)


def reason_to_hold(made: NextVersion, changes: Changes, hold_percent: int) -> str:
    """A rejected row whose key is known keeps its article, and an update removes only what it names."""
    rows = made.result.report.rows
    rows = replace(rows, output=rows.output + publishing.waiting_rows(made.result.report.causes))
    if made.is_update:
        counts = {"output": rows.read if changes.records else rows.output + rows.filtered, "rejected": 0}
    else:
        counts = {"output": rows.output, "rejected": made.unattributed_rows}
    if not (found := publishing.reason_to_hold(changes, hold_percent, counts)):
        return ""
    return Message(IN_TERMS_OF_ARTICLES[verbatim(found).key], **verbatim(found).params)


def counts_of(version: SupplierVersion, made: NextVersion, changes: Changes | None = None) -> dict[str, Any]:
    """A report's `articles`. A corrected job gives the `changes` since its base, which are not its version's."""
    counts = {
        name: getattr(changes or version, name) for name in ("records", "added", "changed", "removed", "unchanged")
    }
    waiting = undecided_by_job(version).get(version.job_id or 0, 0)
    counts["day"] = made.result.report.conventions[TODAY][0] if made.goes_by_day else None  # whose prices it took
    counts["leaves_prices"] = made.leaves_prices
    return counts | {"waiting": waiting, "is_update": made.is_update, "is_first": version.base_id is None}


def publish(supplier: Supplier, version: SupplierVersion, job: Job) -> None:
    """Call it inside `locked()`, and give the job its status in the same transaction."""
    publishing.publish(supplier, version)
    version.holds_changes_of.set(supplier.jobs.filter(pk__in=deciding.articles_by_job(held_in(version))).only("pk"))
    recount(supplier, apart_from=job)
    job.refresh_from_db(fields=["changes_waiting"])


@transaction.atomic
def restore(version: SupplierVersion, user: Any) -> None:
    """The changes that waited then wait again. The caller has checked that the user may configure the supplier."""
    publishing.restore(version, user)
    with locked(version.supplier_id) as supplier:
        if supplier:
            recount(supplier)
