"""The wizard's jobs. The first cuts a sample from the upload; each later one tries other choices on that sample."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.projects.runs import formats_to_try
from transformations import ConfigError, InputFile, Plan
from transformations.options.parsing import parse
from transformations.suggest.formats.choices import Choices


def freeze(job: Job) -> None:
    """A later look has the first job as its subject, and the choices as its draft."""
    job.target_name = "File Format wizard"
    if (start := job.subject) is None:
        job.plan = {"formats": formats_to_try(job)}
        return
    if start.status != Status.DONE:
        raise ValidationError("This file has not been read. Start the wizard again.")
    try:
        parse(Choices, job.draft)
    except ConfigError as error:
        raise ValidationError(str(error)) from error
    job.plan = {"sample": f"{start.results_folder}/sample", "is_cut": start.report["is_cut"]}


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    attempt.finish(Status.DONE, _first_look(attempt, files[0]) if files else _later_look(attempt.job))


def _first_look(attempt: Attempt, file: InputFile) -> dict[str, Any]:
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.suggest.formats.look import first_that_fits, look_at
    from transformations.suggest.formats.sample import write_sample

    limits = configured_limits()
    with storage.workspace() as folder:
        sample = InputFile(folder / "sample", file.name)
        is_cut = write_sample(file, sample.path, limits, attempt.report_progress)
        attempt.report_progress("Working out how to read the file", 0.8)
        look = look_at(sample, Choices(), limits, is_cut=is_cut)
        fitting = first_that_fits(sample, Plan.parse(attempt.job.plan).formats, limits)
        storage.move_in(sample.path, f"{attempt.folder}/sample")
    return {"look": look.as_json(), "is_cut": is_cut, "already_fits": fitting}


def _later_look(job: Job) -> dict[str, Any]:
    from transformations.suggest.formats.look import look_at

    with storage.workspace() as folder:
        sample = InputFile(storage.local_path(job.plan["sample"], folder / "sample"))
        look = look_at(sample, parse(Choices, job.draft), configured_limits(), is_cut=job.plan["is_cut"])
    return {"look": look.as_json()}
