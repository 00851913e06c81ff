"""Applies a job's corrections: runs its upload again with its frozen plan, and swaps the result in one update.

A replay is a job of its own, so it is claimed, watched and sent again like any other, and its failure harms nothing.
"""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.files import storage
from imports.jobs import results
from imports.jobs.attempt import Attempt, results_folder
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.transitions import showing, transition
from imports.review.plans import corrected_plan, subject_of
from transformations import InputFile, Result
from transformations.review.rejected_rows import note_newly_rejected


class Replay(JobRequest):
    kind = "replay"
    label = gettext_lazy("Applying corrections")
    is_short_lived = True
    replaces_subjects_result = True

    corrections: list[int]

    def freeze(self, job: Job) -> None:
        subject = subject_of(job)
        if subject.is_being_corrected():
            raise ValidationError(_("Corrections are being applied right now. Yours are kept: apply them afterwards."))
        if not subject.corrections.waiting().exists():
            raise ValidationError(_("No corrections are waiting."))
        job.target_name = subject.target_name

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        job = subject_of(attempt.job)

        def store(result: Result) -> dict[str, Any]:
            with results.open_table(job, "rejected") as rejected_before:
                note_newly_rejected(result, rejected_before)
            return attempt.store(result)

        # The result that is being replaced stays until the next replay, for the pages and downloads under way.
        outdated = _folders(job) - {attempt.folder, job.results_folder}
        plan = corrected_plan(job, self.corrections)
        with job.request.correcting(job, attempt, files, plan, store) as (report, changes):
            Job.objects.select_for_update().only("pk").get(pk=job.pk)
            attempt.finish(Status.DONE, {})
            job.corrections.update(is_applied=False)
            job.corrections.filter(pk__in=self.corrections).update(is_applied=True)
            status = job.status_with(report["rows"]["rejected"])
            transition(job, status, **showing(report, attempt.folder), **changes)
        for folder in outdated:
            storage.delete_folder(folder)

    def clear_up(self, attempt: Attempt) -> None:
        subject_of(attempt.job).request.clear_up(attempt)


def check_all_are_applied(job: Job) -> None:
    if job.is_being_corrected() or (job.corrections.waiting().exists() and job.request.takes_corrections(job)):
        raise ValidationError(_("Some corrections are not in the output yet. Apply them, or undo them, first."))


def _folders(job: Job) -> set[str]:
    return {results_folder(job.pk, name) for name in default_storage.listdir(f"jobs/{job.pk}")[0]}
