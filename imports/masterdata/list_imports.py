"""A list's imports: how their plan is made, and how they publish, hold or give way."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from imports.accounts.access import Ability, may
from imports.files import storage
from imports.jobs.attempt import Attempt
from imports.jobs.models import UNFINISHED, Job, Kind, Publication, Status, check_same_organization
from imports.masterdata import publishing
from imports.masterdata.models import ListVersion, MasterDataList, Mode
from transformations import InputFile, Refusal
from transformations.messages.report import Notice

LIST_DELETED = "The list no longer exists."
SUPERSEDED = "A newer delivery was published first, so this one was not. Run it again to import it all the same."


def freeze(job: Job) -> None:
    if (master_list := job.master_list) is None:
        raise ValidationError(LIST_DELETED)
    check_same_organization(job.organization_id, "master_list", master_list)
    job.target_name, job.fingerprint = master_list.name, master_list.fingerprint
    job.plan, job.list_rules = master_list.plan, master_list.rules


def must_wait(job: Job) -> bool:
    """An upsert waits for earlier imports. If it overtook one, that one's rows would never reach the list."""
    return job.list_rules["mode"] == Mode.UPSERT and _imports(job).filter(pk__lt=job.pk, status__in=UNFINISHED).exists()


def _imports(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(kind=Kind.LIST_IMPORT, master_list_id=job.master_list_id or 0)


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    """Comparing is slow, so it happens outside the lock, and again whenever another version went live meanwhile."""
    job, report = attempt.job, attempt.store(attempt.convert(files))
    while True:
        attempt.report_progress("Comparing with the live list", 0.9)
        master_list = MasterDataList.objects.select_related("live").filter(pk=job.master_list_id or 0).first()
        if master_list is None:
            raise Refusal(LIST_DELETED)
        if master_list.newest_submission > job.pk:
            report["notices"].append(vars(Notice("superseded", SUPERSEDED, 1, [])))
            attempt.finish(Status.DONE, report, publication=Publication.SUPERSEDED)
            return
        with (
            default_storage.open(f"{attempt.folder}/output.parquet") as delivery,
            publishing.drafted(master_list, delivery, job.list_rules, report["rows"], attempt.id) as version,
            publishing.locked(master_list.pk) as current,
        ):
            if current and current.live_id == version.previous_id and current.newest_submission < job.pk:
                _end(attempt, report, current, version)
                return


def _end(attempt: Attempt, report: dict[str, Any], master_list: MasterDataList, version: ListVersion) -> None:
    """One transaction with the job's last update, so that only the attempt that holds the job publishes."""
    version.submission = attempt.job.pk
    is_accepted = attempt.job.closed_at is not None
    if version.held_because and not is_accepted:
        version.save()
        attempt.finish(Status.REVIEW, report, version=version, publication=Publication.HELD)
    else:
        _publish(attempt.job, master_list, version)
        status = Status.REVIEW if report["rows"]["rejected"] and not is_accepted else Status.DONE
        attempt.finish(status, report, version=version, publication=Publication.PUBLISHED)


def _publish(job: Job, master_list: MasterDataList, version: ListVersion) -> None:
    publishing.publish(master_list, version)
    overtaken = _imports(job).filter(pk__lt=job.pk, status=Status.REVIEW, publication=Publication.HELD)
    overtaken.update(status=Status.CANCELLED, publication=Publication.SUPERSEDED, error=SUPERSEDED)
    publishing.discard(master_list.versions.filter(submission__lt=job.pk))


def accept(job: Job, user: Any) -> None:
    """Publishes a held version. If it was compared with a version that is no longer live, the job runs again."""
    with publishing.locked(job.master_list_id) as master_list:
        job.refresh_from_db()
        if job.publication == Publication.SUPERSEDED:
            raise ValidationError(SUPERSEDED)
        if not job.is_held:
            job.close_review(user)
            return
        if not may(user, Ability.CONFIGURE, job.organization_id):
            raise PermissionDenied("Only a manager, IT or an admin may publish a held delivery.")
        if master_list is None or (version := job.version) is None:
            raise ValidationError(LIST_DELETED)
        job.close_review(user)
        if version.previous_id == master_list.live_id:
            _publish(job, master_list, version)
            Job.objects.filter(pk=job.pk).update(publication=Publication.PUBLISHED)
        else:
            _queue_again(job)
    job.refresh_from_db()


def _queue_again(job: Job) -> None:
    publishing.discard(ListVersion.objects.filter(job=job))
    transaction.on_commit(partial(storage.delete_folder, job.results_folder))
    results = ("publication", "report", "results_folder", "attempts", "progress", "started_at", "finished_at")
    counts = ("rows_read", "rows_output", "rows_rejected", "rows_filtered")
    unset = {name: getattr(Job(), name) for name in results + counts}
    Job.objects.filter(pk=job.pk).update(status=Status.QUEUED, sent_at=timezone.now(), **unset)
