"""The job that reads a sample of the organization's own export."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.waking import QUICK_QUEUE
from transformations import InputFile


class LayoutProposal(JobRequest):
    kind = "layout_proposal"
    label = gettext_lazy("Layout from an export")
    queue = QUICK_QUEUE
    is_short_lived = True
    has_page = False

    name: str

    def freeze(self, job: Job) -> None:
        job.target_name, job.plan = self.name, {}

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        # Imported here, so that web processes never load the workbook libraries.
        from transformations.suggest.formats.sample import write_sample
        from transformations.suggest.own_export import layout_like

        limits = configured_limits()
        with storage.workspace() as folder:
            sample = InputFile(folder / "sample", files[0].name)
            is_cut = write_sample(files[0], sample.path, limits, attempt.report_progress)
            attempt.finish(Status.DONE, {"layout": layout_like(sample, limits, is_cut=is_cut)})
