"""Runs one job: claims it, does its kind's work, and tells a refused file from a fault of the system."""

import logging
import os
import traceback
from collections.abc import Callable

from imports.files import storage
from imports.jobs import queueing, sweeper
from imports.jobs.attempt import Attempt, Withdrawn
from imports.jobs.kinds import BEHAVIOURS
from imports.jobs.models import Fault, Job
from transformations import ConfigError, InputFile, Refusal

logger = logging.getLogger(__name__)


def run_job(job_id: int, attempt_id: str, run: Callable[[Attempt], None]) -> None:
    """`run` sees to it that `work_on()` is called, and returns when that has ended in any way."""
    if not queueing.set_aside(job_id) and (attempt := Attempt.claim(job_id, attempt_id)):
        run(attempt)
        sweeper.take_back(Job.objects.filter(pk=job_id, attempt_id=attempt_id))
        attempt.clear_up()
    queueing.wake_waiting()
    storage.delete_abandoned_temporary_files()  # here too, since the scheduler may be on another machine


def work_on(attempt: Attempt) -> None:
    """Call this in a main thread: the engine stops runaway patterns with a timer signal."""
    job_id = attempt.job.pk
    try:
        _convert(attempt)
    except Withdrawn:
        logger.info("job %s: stopped, since it was cancelled or handed on", job_id)
    except Refusal as refusal:
        attempt.fail(Fault.FILE, str(refusal), format=refusal.format, misfits=refusal.misfits)
    except ConfigError as error:
        attempt.fail(
            Fault.SYSTEM, f"The saved configuration is not valid. Correct it, then run the job again.\n{error}"
        )
    except MemoryError:
        attempt.fail(Fault.SYSTEM, "The worker ran out of memory. Split the file, or ask for a larger worker.")
    except Exception as error:  # noqa: BLE001 (whatever went wrong, the job must not stay running)
        # An exception's own text may quote cells, which do not belong in a log.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("job %s: %s\n%s", job_id, _describe(error), frames)
        advice = "Run the job again. If it fails again, give its number to your administrator."
        attempt.fail(Fault.SYSTEM, f"SDM could not finish the job ({_describe(error)}). {advice}")


def _convert(attempt: Attempt) -> None:
    job = attempt.job
    with storage.workspace() as copies:
        files = [InputFile(storage.local_path(up.file.name, copies / str(up.pk)), up.name) for up in job.uploads]
        BEHAVIOURS[job.kind].work(attempt, files)


def _describe(error: Exception) -> str:
    return (isinstance(error, OSError) and error.errno and os.strerror(error.errno)) or type(error).__name__
