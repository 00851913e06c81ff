"""The wizard's jobs. The first cuts a sample from the upload; each later one tries other choices on that sample."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest, Unchecked
from imports.jobs.waking import QUICK_QUEUE
from imports.projects.plans import ProjectRequest
from transformations import ConfigError, InputFile, Plan
from transformations.messages.message import Message
from transformations.options.parsing import parse
from transformations.suggest.formats.choices import Choices


class Proposal(JobRequest):
    """A format for a file. A later proposal has the first job as its subject, and the user's `choices`."""

    kind = "wizard"
    label = gettext_lazy("File Format wizard")
    queue = QUICK_QUEUE
    is_short_lived = True
    has_page = False

    project: int | None = None  # to offer for the run
    master_list: int | None = None  # whose files the format is for, in place of a project's
    supplier_setup: dict[str, Any] | None = None  # if the format is the first step of setting up a supplier
    choices: Unchecked = None

    @property
    def is_for_list(self) -> bool:
        return self.master_list is not None

    def freeze(self, job: Job) -> None:
        job.target_name = str(self.label)
        if job.subject is None:
            job.plan = {"formats": [] if self.is_for_list else ProjectRequest().formats(job.organization_id)}
            return
        if job.subject.status != Status.DONE:
            raise ValidationError(_("This file has not been read. Start the wizard again."))
        try:
            parse(Choices, self.choices)
        except ConfigError as error:
            raise ValidationError(str(error)) from error

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        start = attempt.job.subject
        attempt.finish(
            Status.DONE, _later(start, self.choices) if start else _first(attempt, files[0], self.is_for_list)
        )


def _first(attempt: Attempt, file: InputFile, for_list: bool) -> dict[str, Any]:
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.suggest.formats.look import first_that_fits, look_at
    from transformations.suggest.formats.sample import write_sample

    limits = configured_limits()
    with storage.workspace() as folder:
        sample = InputFile(folder / "sample", file.name)
        is_cut = write_sample(file, sample.path, limits, attempt.report_progress)
        attempt.report_progress(Message("progress.proposing"), 0.8)
        proposal = look_at(sample, Choices(), limits, is_cut=is_cut, for_list=for_list)
        fitting = first_that_fits(sample, Plan.parse(attempt.job.plan).formats, limits)
        storage.move_in(sample.path, f"{attempt.folder}/sample")
    return {"proposal": proposal.as_json(), "is_cut": is_cut, "already_fits": fitting}


def _later(start: Job, choices: Any) -> dict[str, Any]:
    from transformations.suggest.formats.look import look_at

    with storage.workspace() as folder:
        sample = InputFile(storage.local_path(f"{start.results_folder}/sample", folder / "sample"))
        is_cut, for_list = start.report["is_cut"], start.request_as(Proposal).is_for_list
        proposal = look_at(sample, parse(Choices, choices), configured_limits(), is_cut=is_cut, for_list=for_list)
    return {"proposal": proposal.as_json()}


def previewed_format(start: Job, proposal_id: int) -> dict[str, Any]:
    """What a worker previewed is what is used."""
    job = Job.objects.filter(kind=Proposal.kind, organization_id=start.organization_id, pk=proposal_id).first()
    proposal = job.report.get("proposal") if job and start.pk in (job.pk, job.subject_id) else None
    if not proposal or not proposal["params"]:
        raise ValidationError(_("These choices give no rows yet. Change them until the preview appears."))
    return {"file_type": proposal["file_type"], "params": proposal["params"]}
