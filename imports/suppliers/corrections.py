"""What becomes of a corrected delivery: one that waits goes on waiting, and a live one is followed by a new version."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Publication
from imports.jobs.requests import Corrected, Store
from imports.masterdata.corrections import still_held
from imports.masterdata.publishing import discard
from imports.suppliers import publishing, runs
from imports.suppliers.models import Decision, Supplier
from imports.suppliers.reports import store_report
from imports.suppliers.versions import SupplierVersion, base_of, version_of
from transformations import InputFile, Refusal
from transformations.catalogue import deciding
from transformations.messages.message import Message, verbatim
from transformations.table.arrays import Text

TOO_LATE = Message("corrected_too_late.articles")


def can_be_published(job: Job) -> bool:
    """Never over a newer delivery, nor over someone's rollback."""
    if job.is_held or job.is_scheduled:
        return job.article_versions.exists()
    return Supplier.objects.filter(pk=job.supplier_id or 0, live__submission=job.pk, newest_submission=job.pk).exists()


@contextmanager
def publishing_corrected(
    job: Job, hold_percent: int, replay: Attempt, files: Sequence[InputFile], plan: Any, store: Store
) -> Iterator[Corrected]:
    """The file is laid over the articles as it first found them, so that an undone correction leaves nothing behind.

    The block runs in the lock's transaction.
    """
    if not can_be_published(job):
        raise Refusal(TOO_LATE)
    base = base_of(job)
    delivered = runs.deliver(replay, job, plan, files, found := publishing.articles_in(base))
    report = store(delivered.result)
    replay.report_progress(Message("progress.comparing"), 0.9)
    store_report(replay, job, delivered.version, found)
    while True:
        live, earlier = publishing.live_of(job), version_of(job)
        if earlier is None or not can_be_published(job):
            raise Refusal(TOO_LATE)
        made, before, is_live = delivered, found, earlier.number is not None
        fields = runs.lineage(job, made, base, SupplierVersion.Cause.CORRECTION if is_live else earlier.cause)
        fields["previous"] = live if is_live else base
        if is_live:
            changes = made.version.changes_since(found, earlier.key)
            # Where nothing is live, nothing can be lost: rows that now have a category may lack a colour next.
            could_lose = changes.previous_records or (live and live.records)
            if could_lose and (reason := publishing.reason_to_hold(made, changes, hold_percent)):
                raise Refusal(Message("corrected_would_be_held", reason=reason))
            if len(approved := _approved_since(job, live)):
                made = replace(made, version=runs.rework(replay, job, made.version, approved).version)
            before = publishing.articles_in(live)
        with (
            publishing.drafted(job, made, before, None if is_live else hold_percent, replay.id, **fields) as version,
            publishing.locked(job.supplier_id) as supplier,
        ):
            job.refresh_from_db(from_queryset=Job.objects.select_for_update())
            if supplier is None or not can_be_published(job) or job.closed_at:
                raise Refusal(TOO_LATE)
            if is_live and supplier.live != live:
                continue  # someone has approved the changes of an earlier job
            report["articles"] = publishing.counts_of(version, made, changes if is_live else None)
            if is_live:
                publishing.publish(supplier, version, job)
            else:
                _replace_draft(job, earlier, version, plan)
            yield report, {"publication": Publication.PUBLISHED} if is_live else {}
            return


def _replace_draft(job: Job, earlier: SupplierVersion, version: SupplierVersion, plan: dict[str, Any]) -> None:
    discard(job.article_versions.all())
    if job.is_held:
        version.held_because = still_held(verbatim(earlier.held_because), version.held_because)
    version.save()
    Job.objects.filter(pk=job.pk).update(plan=plan)  # it may run again before it is published


def _approved_since(job: Job, version: SupplierVersion | None) -> Text:
    """The approvals on the way from the job's delivery to this version, without any that someone has gone back on."""
    way = []
    while version and version.submission == job.pk:
        way.append(version)
        version = version.previous
    return deciding.unpack(Decision.objects.filter(version__in=way).values_list("packed", flat=True))
