"""A job's frozen plan with corrections in it, which is what replays, previews and explanations run."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError

from imports.jobs.models import Job
from imports.review.models import Correction


def subject_of(errand: Job) -> Job:
    if errand.subject is None:
        raise ValidationError("This cannot be run again by itself. Start from the job's page.")
    return errand.subject


def edit(rows: list[int], step: int | None, column: str, value: str) -> dict[str, Any]:
    return {"rows": rows, "step": step, "column": column, "value": value}


def corrected_plan(job: Job, corrections: Iterable[Correction]) -> dict[str, Any]:
    edits, dropped = [], []
    for correction in corrections:
        if correction.is_drop:
            dropped += correction.rows.as_list()
        else:
            edits.append(edit(correction.rows.as_list(), correction.step, correction.column, correction.value))
    return with_edits(job, edits, dropped)


def with_edits(job: Job, edits: list[dict[str, Any]], dropped: list[int]) -> dict[str, Any]:
    """Each replay's report repeats the conventions that it was given, so these are always the first run's."""
    return job.plan | {"corrections": {"edits": edits, "dropped": dropped, "conventions": job.report["conventions"]}}


def chosen_plan(errand: Job) -> dict[str, Any]:
    """With the corrections that were chosen when the errand was submitted."""
    job, chosen = subject_of(errand), set(errand.draft["corrections"])
    return corrected_plan(job, (correction for correction in job.corrections.all() if correction.pk in chosen))
