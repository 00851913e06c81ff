"""A job's frozen plan with corrections in it, which is what replays, previews and explanations run."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.jobs.models import Job


def subject_of(follow_up: Job) -> Job:
    if follow_up.subject is None:
        raise ValidationError(_("This cannot be run again by itself. Start from the job's page."))
    return follow_up.subject


def edit(rows: list[int], step: int | None, column: str, value: str) -> dict[str, Any]:
    return {"rows": rows, "step": step, "column": column, "value": value}


def corrected_plan(job: Job, corrections: Iterable[int]) -> dict[str, Any]:
    edits, dropped, chosen = [], [], set(corrections)
    for correction in (each for each in job.corrections.defer("place") if each.pk in chosen):
        if correction.is_drop:
            dropped += correction.rows.as_list()
        else:
            edits.append(edit(correction.rows.as_list(), correction.step, correction.column, correction.value))
    return with_edits(job, edits, dropped)


def with_edits(job: Job, edits: list[dict[str, Any]], dropped: list[int]) -> dict[str, Any]:
    """Each replay's report repeats the conventions that it was given, so these are always the first run's."""
    return job.plan | {"corrections": {"edits": edits, "dropped": dropped, "conventions": job.report["conventions"]}}
