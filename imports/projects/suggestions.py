"""The dry run that proposes a project's mapping."""

from collections.abc import Sequence
from contextlib import suppress

from imports.configuration.earlier_mappings import earlier_mappings
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.results import open_table
from imports.projects.runs import ProjectRun
from transformations import InputFile, Plan
from transformations.suggest.for_project import mapping_position, suggest_for_project
from transformations.suggest.kinds_of_file import KindOfFile
from transformations.table.parquet import StoredTable

EARLIER_JOBS = 300


def suggest(attempt: Attempt, files: Sequence[InputFile], plan: Plan) -> None:
    job = attempt.job
    before = plan.model_copy(update={"steps": plan.steps[: mapping_position(plan.steps) or 0], "outputs": []})
    result = attempt.convert(files, plan=before)
    file = KindOfFile(format=result.report.format, columns=list(result.rejected_as_read.columns), name=files[0].name)
    pairs = earlier_mappings(job.organization_id)
    suggestions = suggest_for_project(result.table, plan, pairs, file, _earlier_files(job))
    attempt.finish(Status.DONE, attempt.store(result) | {"suggestions": suggestions})


def _earlier_files(job: Job) -> list[KindOfFile]:
    """The kinds of file that the project has taken, which a change for this one must leave alone."""
    if job.project_id is None:
        return []
    finished = [Status.DONE, Status.REVIEW]
    done = Job.objects.filter(kind=ProjectRun.kind, status__in=finished, project_id=job.project_id)
    layouts: list[KindOfFile] = []
    for earlier in (
        done.exclude(results_folder="").only("name", "report", "results_folder").order_by("-pk")[:EARLIER_JOBS]
    ):
        # Retention may delete a result at any moment.
        with suppress(FileNotFoundError), open_table(earlier, "as_read") as stored:
            layout = KindOfFile(
                format=earlier.report.get("format"), columns=StoredTable(stored).columns, name=earlier.name
            )
            layouts += [] if layout in layouts else [layout]
    return layouts
