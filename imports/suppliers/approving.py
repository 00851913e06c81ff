"""A worker publishes what people have approved. The job that brought the changes runs once more for that."""

from contextlib import nullcontext
from typing import Any

from django.db.models import QuerySet

from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Publication
from imports.suppliers import publishing, runs
from imports.suppliers.freshness import SEVERAL, Recipe
from imports.suppliers.models import Decision
from imports.suppliers.versions import SupplierVersion
from imports.suppliers.waiting import ending, held_in
from transformations import Refusal
from transformations.catalogue import deciding
from transformations.messages.message import Message
from transformations.table.arrays import Text


def unpublished_approvals(job: Job) -> QuerySet[Decision]:
    return job.decisions.filter(verdict=Decision.Verdict.APPROVED, version=None)


def being_published(job: Job) -> Text:
    return deciding.unpack(unpublished_approvals(job).values_list("packed", flat=True))


def publish_approved(attempt: Attempt) -> None:
    """It starts over if meanwhile another version went live, or someone approved more."""
    job = attempt.job
    while True:
        live, approvals = publishing.live_of(job), dict(unpublished_approvals(job).values_list("pk", "packed"))
        approved = deciding.decisions_in(deciding.named(held_in(live), deciding.unpack(approvals.values())))
        draft = _draft(attempt, live, approved) if live and len(approved) else nullcontext()
        with draft as version, publishing.locked(job.supplier_id) as supplier:
            if not supplier or supplier.live != live or unpublished_approvals(job).count() != len(approvals):
                continue
            if version:
                publishing.publish(supplier, version, job)
                unpublished_approvals(job).update(version=version)
            unpublished_approvals(job).delete()
            job.refresh_from_db(from_queryset=Job.objects.select_for_update())
            event = {"publication": Publication.PUBLISHED} if version else {}
            attempt.finish(ending(job), job.report, results_folder=job.results_folder, **event)
            return


def _draft(attempt: Attempt, live: SupplierVersion, approved: Text) -> Any:
    job, before, settings_of = attempt.job, live.articles(), _settings_for(attempt.job, live)
    made = runs.rework(attempt, job, before, approved, settings_of)
    if made.result.report.rows.rejected:
        raise Refusal(Message("approved_but_rejected", reason=made.result.report.causes[0]["cause"]))
    fields = runs.lineage(settings_of, made, live, SupplierVersion.Cause.APPROVAL)
    fields |= {"previous": live, "base": live.base, "submission": live.submission, "key": live.key}
    return publishing.drafted(job, made, before, None, attempt.id, **fields)


def _settings_for(job: Job, live: SupplierVersion) -> Job:
    """The job's own steps and lists gave the values that were shown, unless all articles have had newer ones since."""
    computing = Recipe.stored(live.made_with).computing
    if computing in (SEVERAL, runs.recipe_of(job).computing):
        return job
    return Job.objects.filter(pk=live.submission).first() or job
