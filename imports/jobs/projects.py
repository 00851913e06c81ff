"""A project's jobs: how their plan is made, and how they end."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from imports.files.models import InputFormat
from imports.jobs.attempt import Attempt
from imports.jobs.models import FormatChoice, Job, Status, check_same_organization
from transformations import InputFile


def freeze(job: Job) -> None:
    if job.project is None:
        raise ValidationError("The project no longer exists. Upload the file to another one.")
    check_same_organization(job.organization_id, "project", job.project)
    job.target_name = job.project.name
    job.plan = {
        "formats": formats_to_try(job),
        "must_fit": job.format_choice in (FormatChoice.CHOSEN, FormatChoice.ONE_OFF),
        "steps": [step.as_json() for step in job.project.steps.all()],
        "outputs": [output.as_json() for output in job.project.output_formats.all()],
    }


def formats_to_try(job: Job) -> list[dict[str, Any]]:
    if job.format_choice == FormatChoice.NONE:
        return []
    if job.format_choice == FormatChoice.ONE_OFF:
        return [job.draft]
    if job.format_choice == FormatChoice.AUTOMATIC:
        return [found.as_json() for found in InputFormat.objects.filter(organization_id=job.organization_id)]
    if job.input_format is None:
        raise ValidationError("The chosen input format no longer exists. Upload the file again with another one.")
    check_same_organization(job.organization_id, "input_format", job.input_format)
    return [job.input_format.as_json()]


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    report = attempt.store(attempt.convert(files))
    attempt.finish(Status.REVIEW if report["rows"]["rejected"] else Status.DONE, report)
