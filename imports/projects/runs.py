"""A project's jobs: how their plan is made, and how they end."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError

from imports.files import storage
from imports.files.limits import configured_limits
from imports.files.models import InputFormat
from imports.jobs.attempt import Attempt
from imports.jobs.models import FormatChoice, Job, Status, check_same_organization
from transformations import InputFile, Refusal
from transformations.readers.file import detect_type
from transformations.suggest.formats.choices import Choices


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
    try:
        result = attempt.convert(files)
    except Refusal as refusal:
        if refusal.format is None:
            with suppress(Refusal):  # the first refusal is the one to report
                _find_way_to_read(attempt, files[0])
        raise
    report = attempt.store(result)
    attempt.finish(Status.REVIEW if report["rows"]["rejected"] else Status.DONE, report)


def _find_way_to_read(attempt: Attempt, file: InputFile) -> None:
    """For the job's page: whether any format could read such a file, and which ready-made one does."""
    limits = configured_limits()
    attempt.findings["file_type"] = file_type = detect_type(file, limits)
    if file_type != "xml":
        return
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.suggest.formats.look import look_at
    from transformations.suggest.formats.sample import write_sample

    with storage.workspace() as folder:
        sample = InputFile(folder / "sample", file.name)
        is_cut = write_sample(file, sample.path, limits, attempt.report_progress)
        attempt.findings["ready_made"] = look_at(sample, Choices(), limits, is_cut=is_cut).ready_made
