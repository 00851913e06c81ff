"""Runs one job: claims it, does its kind's work, and tells a refused file from a fault of the system."""

import logging
import os
import traceback

from celery.exceptions import SoftTimeLimitExceeded
from django.conf import settings

from imports.files import storage
from imports.jobs import list_imports
from imports.jobs.attempt import Attempt, Withdrawn
from imports.jobs.dispatch import send
from imports.jobs.kinds import BEHAVIOURS
from imports.jobs.models import Fault
from transformations import ConfigError, InputFile, Refusal

logger = logging.getLogger(__name__)


def run_job(job_id: int, attempt_id: str) -> None:
    """Call this in a main thread: the engine stops runaway patterns with a timer signal."""
    attempt = None if list_imports.must_wait(job_id) else Attempt.claim(job_id, attempt_id)
    if attempt is None:
        return
    logger.info("job %s: attempt %s runs in process %s", job_id, attempt.job.attempts, os.getpid())
    try:
        with attempt.heartbeat():
            _convert(attempt)
    except Withdrawn:
        logger.info("job %s: stopped, since it was cancelled or handed on", job_id)
    except Refusal as refusal:
        attempt.fail(Fault.FILE, str(refusal), format=refusal.format, misfits=refusal.misfits)
    except ConfigError as error:
        attempt.fail(
            Fault.SYSTEM, f"The saved configuration is not valid. Correct it, then run the job again.\n{error}"
        )
    except SoftTimeLimitExceeded:
        limit = settings.SDM_MAX_JOB_SECONDS
        attempt.fail(Fault.SYSTEM, f"The job was stopped at the time limit of {limit:,} seconds. Split the file.")
    except MemoryError:
        attempt.fail(Fault.SYSTEM, "The worker ran out of memory. Split the file, or ask for a larger worker.")
    except Exception as error:  # noqa: BLE001 (whatever went wrong, the job must not stay running)
        # An exception's own text may quote cells, which do not belong in a log.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("job %s: %s\n%s", job_id, _describe(error), frames)
        advice = "Run the job again. If it fails again, give its number to your administrator."
        attempt.fail(Fault.SYSTEM, f"SDM could not finish the job ({_describe(error)}). {advice}")
    attempt.discard_unused_results()
    if waiting := list_imports.next_in_line(attempt.job):
        send(waiting)


def _convert(attempt: Attempt) -> None:
    job = attempt.job
    with storage.workspace() as copies:
        files = [InputFile(storage.local_path(up.file.name, copies / str(up.pk)), up.name) for up in job.uploads]
        BEHAVIOURS[job.kind].work(attempt, files)


def _describe(error: Exception) -> str:
    return (isinstance(error, OSError) and error.errno and os.strerror(error.errno)) or type(error).__name__
