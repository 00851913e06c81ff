"""What differs between kinds of job. Everything else about a job is the same for all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from imports.jobs import projects
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Kind
from transformations import Result

# Each queue has its own worker, so that a person who waits for a preview never waits behind a long job.
MAIN_QUEUE = "jobs"
QUICK_QUEUE = "quick"
QUEUES = (MAIN_QUEUE, QUICK_QUEUE)


@dataclass(frozen=True)
class Behaviour:
    # Sets `plan` and `target_name` on a job that is not saved yet, or raises ValidationError.
    freeze: Callable[[Job], None]
    # Does what the kind does with the engine's result, and ends with `attempt.finish()`.
    ending: Callable[[Attempt, Result], None]
    accept: Callable[[Job, Any], None] = Job.close_review
    queue: str = MAIN_QUEUE


BEHAVIOURS: dict[str, Behaviour] = {
    Kind.PROJECT: Behaviour(freeze=projects.freeze, ending=projects.write_outputs),
}
