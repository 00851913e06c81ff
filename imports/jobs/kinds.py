"""What differs between kinds of job. Everything else about a job is the same for all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Kind
from imports.masterdata import dry_runs, list_imports
from imports.projects import dry_runs as project_dry_runs
from imports.projects import runs as projects
from imports.projects.wizard import proposals as looks
from imports.review import explanations, fix_previews, replays
from transformations import InputFile

# Each queue has its own worker, so that a person who waits for a preview never waits behind a long job.
MAIN_QUEUE = "jobs"
QUICK_QUEUE = "quick"
QUEUES = (MAIN_QUEUE, QUICK_QUEUE)


@dataclass(frozen=True)
class Behaviour:
    # Sets `plan` and `target_name` on a job that is not saved yet, or raises ValidationError.
    freeze: Callable[[Job], None]
    # Usually begins with `attempt.convert(files)`, and always ends with `attempt.finish()`.
    work: Callable[[Attempt, Sequence[InputFile]], None]
    accept: Callable[[Job, Any], None] = Job.close_review
    queue: str = MAIN_QUEUE


BEHAVIOURS: dict[str, Behaviour] = {
    Kind.PROJECT: Behaviour(freeze=projects.freeze, work=projects.work),
    Kind.LIST_IMPORT: Behaviour(freeze=list_imports.freeze, work=list_imports.work, accept=list_imports.accept),
    Kind.DRY_RUN: Behaviour(freeze=dry_runs.freeze, work=dry_runs.work, queue=QUICK_QUEUE),
    Kind.PROJECT_DRY_RUN: Behaviour(freeze=project_dry_runs.freeze, work=project_dry_runs.work, queue=QUICK_QUEUE),
    Kind.REPLAY: Behaviour(freeze=replays.freeze, work=replays.work),
    Kind.FIX_PREVIEW: Behaviour(freeze=fix_previews.freeze, work=fix_previews.work, queue=QUICK_QUEUE),
    Kind.EXPLANATION: Behaviour(freeze=explanations.freeze, work=explanations.work, queue=QUICK_QUEUE),
    Kind.WIZARD: Behaviour(freeze=looks.freeze, work=looks.work, queue=QUICK_QUEUE),
}
