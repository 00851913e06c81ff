"""What becomes of a corrected delivery: a held one stays held, and a live one is followed by a new version."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.files.storage import default_storage

from imports.files import storage
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job
from imports.masterdata import publishing
from imports.masterdata.models import ListVersion, MasterDataList, Rules
from transformations import Refusal
from transformations.messages.message import Message, verbatim

TOO_LATE = Message("corrected_too_late")


def can_be_published(job: Job) -> bool:
    """Never over a newer delivery, nor over someone's rollback."""
    own = ListVersion.objects.filter(job=job)
    if job.is_held:
        return own.exists()
    return own.filter(master_list__live__job=job, master_list__newest_submission=job.pk).exists()


@contextmanager
def publishing_corrected(
    job: Job, rules: Rules, replay: Attempt, plan: dict[str, Any], rows: publishing.Rows
) -> Iterator[None]:
    """Comparing is slow, so it happens before the lock is taken. The block runs in the lock's transaction."""
    replay.report_progress(Message("progress.comparing"), 0.9)
    master_list = MasterDataList.objects.select_related("live").filter(pk=job.master_list_id or 0).first()
    if master_list is None or not can_be_published(job):
        raise Refusal(TOO_LATE)
    with _drafted(job, master_list, rules, replay, rows) as version, publishing.locked(master_list.pk) as current:
        job.refresh_from_db(from_queryset=Job.objects.select_for_update())
        if current is None or not can_be_published(job) or job.closed_at:
            raise Refusal(TOO_LATE)
        earlier = ListVersion.objects.get(job=job)
        ListVersion.objects.filter(pk=earlier.pk).update(job=None)
        version.job_id = version.submission = job.pk
        version.decimal_mark = earlier.decimal_mark
        if job.is_held:
            publishing.discard(ListVersion.objects.filter(pk=earlier.pk))
            version.held_because = still_held(verbatim(earlier.held_because), version.held_because)
            version.save()
            # Accepting it runs the job again if another version has gone live by then.
            Job.objects.filter(pk=job.pk).update(plan=plan)
        else:
            publishing.publish(current, version)
        yield


@contextmanager
def _drafted(
    job: Job, master_list: MasterDataList, rules: Rules, replay: Attempt, rows: publishing.Rows
) -> Iterator[ListVersion]:
    update = publishing.update_in(replay.folder)
    with default_storage.open(f"{replay.folder}/output.parquet") as delivery, storage.workspace() as local:
        if job.is_held:
            with publishing.drafted_list(master_list, delivery, rules, rows, replay.id, update) as version:
                yield version
            return
        # It is laid over the list as the delivery first found it, so that an undone correction leaves nothing behind.
        before = MasterDataList(pk=master_list.pk, list_type=master_list.list_type, live=_found_by(job, master_list))
        reason = publishing.compare(before, delivery, rules, rows, local, update).held_because
        if reason and any(each and each.records for each in (before.live, master_list.live)):  # else nothing is lost
            raise Refusal(Message("corrected_would_be_held", reason=reason))
        whole: Rules = {**rules, "mode": "replace"}
        with publishing.drafted_list(master_list, local / "version.parquet", whole, rows, replay.id) as version:
            version.held_because = ""
            yield version


def still_held(before: Message, now: str) -> str:
    """The first reason stays in sight, since it may be about the file itself, such as one that was cut off."""
    first = verbatim(before.params["before"]) if before.key == "held.corrected" else before
    return now if verbatim(now).key == first.key else Message("held.corrected", before=first, now=now)


def _found_by(job: Job, master_list: MasterDataList) -> ListVersion | None:
    """The live version stands in for one that retention has deleted."""
    first = master_list.versions.filter(submission=job.pk).earliest("number")
    return first.previous or (master_list.live if first.previous_records else None)
