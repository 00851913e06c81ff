"""Applies a job's corrections: runs its upload again with its frozen plan, and swaps the result in one update.

A replay is a job of its own, so it is claimed, watched and sent again like any other, and its failure harms nothing.
"""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs import results
from imports.jobs.attempt import Attempt, results_folder
from imports.jobs.models import Job, Status
from imports.review.plans import chosen_plan, subject_of
from transformations import InputFile, Plan, run
from transformations.review.rejected_rows import note_newly_rejected


def freeze(replay: Job) -> None:
    job = subject_of(replay)
    if job.is_replaying:
        raise ValidationError("Corrections are being applied right now. Yours are kept: apply them afterwards.")
    if not job.corrections.waiting().exists():
        raise ValidationError("No corrections are waiting.")
    replay.target_name = job.target_name
    replay.draft = {"corrections": list(job.corrections.standing().values_list("pk", flat=True))}


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    job = subject_of(attempt.job)
    plan = Plan.parse(chosen_plan(attempt.job))
    result = run(files, plan, limits=configured_limits(), progress=attempt.report_progress)
    with results.open_table(job, "rejected") as rejected_before:
        note_newly_rejected(result, rejected_before)
    report = attempt.store(result)
    # The result that is being replaced stays until the next replay, for the pages and downloads that are under way.
    outdated = _folders(job) - {attempt.folder, job.results_folder}
    with transaction.atomic():
        Job.objects.select_for_update().only("pk").get(pk=job.pk)
        attempt.finish(Status.DONE, {})
        job.corrections.update(is_applied=False)
        job.corrections.filter(pk__in=attempt.job.draft["corrections"]).update(is_applied=True)
        needs_review = report["rows"]["rejected"] or job.corrections.waiting().exists()
        Job.objects.filter(pk=job.pk).update(
            status=Status.REVIEW if needs_review else Status.DONE,
            report=report,
            results_folder=attempt.folder,
            **{f"rows_{name}": count for name, count in report["rows"].items()},
        )
    for folder in outdated:
        storage.delete_folder(folder)


def _folders(job: Job) -> set[str]:
    return {results_folder(job.pk, name) for name in default_storage.listdir(f"jobs/{job.pk}")[0]}
