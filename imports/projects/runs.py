"""A project's jobs: a file goes through its steps."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from django.utils.translation import gettext_lazy

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.projects.own_formats import is_shared, own_format
from imports.projects.plans import ProjectRequest
from transformations import InputFile, Refusal
from transformations.messages.report import Report
from transformations.readers.match import OpenFile
from transformations.suggest.formats.choices import Choices


class ProjectRun(ProjectRequest):
    kind = "project"
    label = gettext_lazy("Project")
    is_correctable = True

    project: int

    def freeze(self, job: Job) -> None:
        super().freeze(job)
        self.freeze_lists(job)

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        try:
            with finding_way_to_read(attempt, files[0]):
                result = attempt.convert(files)
        except Refusal as refusal:
            _find_own_format(attempt, files[0], Report(format=refusal.format, questions=refusal.questions))
            raise
        _find_own_format(attempt, files[0], result.report)
        report = attempt.store(result)
        attempt.finish(Status.REVIEW if report["rows"]["rejected"] else Status.DONE, report)


def _find_own_format(attempt: Attempt, file: InputFile, report: Report) -> None:
    """Where the answers can be kept, if the format that read the file is not this supplier's alone."""
    used = next((each for each in attempt.job.plan["formats"] if each["name"] == report.format), None)
    if report.questions and used and is_shared(used):
        with suppress(Refusal):
            attempt.findings["plain_format"] = own_format(file, used, report)


@contextmanager
def finding_way_to_read(attempt: Attempt, file: InputFile) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.format is None:
            with suppress(Refusal):  # the first refusal is the one to report
                _find_way_to_read(attempt, file)
        raise


def _find_way_to_read(attempt: Attempt, file: InputFile) -> None:
    """For the job's page: whether any format could read such a file, and which ready-made one does."""
    limits = configured_limits()
    with closing(OpenFile(file, limits)) as opened:
        attempt.findings["file_type"] = opened.type
    if opened.type != "xml":
        return
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.suggest.formats.look import look_at
    from transformations.suggest.formats.sample import write_sample

    with storage.workspace() as folder:
        sample = InputFile(folder / "sample", file.name)
        is_cut = write_sample(file, sample.path, limits, attempt.report_progress)
        attempt.findings["ready_made"] = look_at(sample, Choices(), limits, is_cut=is_cut).ready_made
