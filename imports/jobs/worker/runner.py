"""Runs one job: claims it, does its kind's work, and tells a refused file from a fault of the system."""

import logging
import os
import traceback
from collections.abc import Callable

from django.db.models import Q

from imports.files import storage
from imports.jobs import queueing, sweeper
from imports.jobs.attempt import Attempt, Withdrawn
from imports.jobs.models import Blame
from transformations import ConfigError, InputFile, Refusal
from transformations.messages.message import Message

logger = logging.getLogger(__name__)


def run_job(job_id: int, attempt_id: str, run: Callable[[Attempt], None]) -> None:
    """`run` sees to it that `work_on()` is called, and returns when that has ended in any way."""
    if not queueing.set_aside(job_id) and (attempt := Attempt.claim(job_id, attempt_id)):
        run(attempt)
        sweeper.take_back(Q(pk=job_id, attempt_id=attempt_id))
        attempt.clear_up()
    storage.delete_abandoned_temporary_files()  # here too, since the scheduler may be on another machine


def work_on(attempt: Attempt) -> None:
    """Call this in a main thread: the engine stops runaway patterns with a timer signal."""
    job_id = attempt.job.pk
    try:
        _convert(attempt)
    except Withdrawn:
        logger.info("job %s: stopped, since it was cancelled or handed on", job_id)
    except Refusal as refusal:
        found = {"format": refusal.format, "misfits": refusal.misfits, "plain_format": refusal.plain_format}
        attempt.fail(Blame.FILE, refusal.message, **found, questions=[each.as_json() for each in refusal.questions])
    except ConfigError as error:
        attempt.fail(Blame.SYSTEM, Message("invalid_configuration", problems=str(error)))
    except MemoryError:
        attempt.fail(Blame.SYSTEM, Message("out_of_memory"))
    except Exception as error:  # noqa: BLE001 (whatever went wrong, the job must not stay running)
        # An exception's own text may quote cells, which do not belong in a log.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("job %s: %s\n%s", job_id, _describe(error), frames)
        attempt.fail(Blame.SYSTEM, Message("system_fault", fault=_describe(error)))


def _convert(attempt: Attempt) -> None:
    job = attempt.job
    with storage.workspace() as copies:
        files = [InputFile(storage.local_path(up.file.name, copies / str(up.pk)), up.name) for up in job.uploads]
        job.request.work(attempt, files)


def _describe(error: Exception) -> str:
    return (isinstance(error, OSError) and error.errno and os.strerror(error.errno)) or type(error).__name__
