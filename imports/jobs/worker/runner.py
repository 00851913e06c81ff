"""Runs one job: claims it, does its kind's work, and tells a refused file from a fault of the system."""

import errno
import gc
import logging
import os
import time
import traceback
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Q

from imports.files import storage
from imports.jobs import queueing, sweeper
from imports.jobs.attempt import Attempt, Withdrawn
from imports.jobs.models import Blame
from transformations import ConfigError, InputFile, Refusal, spooling
from transformations.messages.message import Message

Run = Callable[[Attempt], None]  # sees to it that `work_on()` is called, and returns when that has ended in any way
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # the same work would fill the same room again

logger = logging.getLogger(__name__)


def run_next(queue: str, attempt_id: str, run: Run) -> None:
    with queueing.choosing(queue):
        attempt = next(filter(None, (_claim(job_id, attempt_id) for job_id in queueing.in_turn(queue))), None)
    _see_through(attempt, run)


def run_job(job_id: int, attempt_id: str, run: Run) -> None:
    """This job, whether or not it is its turn."""
    _see_through(_claim(job_id, attempt_id), run)


def _claim(job_id: int, attempt_id: str) -> Attempt | None:
    return None if queueing.set_aside(job_id) else Attempt.claim(job_id, attempt_id)


def _see_through(attempt: Attempt | None, run: Run) -> None:
    queueing.wake_waiting()  # what a job was just set aside for may have ended meanwhile
    if attempt:
        run(attempt)
        sweeper.take_back(Q(pk=attempt.job.pk, attempt_id=attempt.id))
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
        if _may_pass(error) and attempt.job.attempts < sweeper.MAX_ATTEMPTS:
            # The job stays running, so it is taken back like one whose process died.
            # The pause counts towards its time limit.
            time.sleep(min(settings.SDM_RETRY_SECONDS * attempt.job.attempts**2, settings.SDM_MAX_JOB_SECONDS / 4))
        else:
            attempt.fail(Blame.SYSTEM, Message("system_fault", fault=_describe(error)))


def _may_pass(error: Exception) -> bool:
    is_storage_fault = isinstance(error, OSError) and error.errno not in NO_ROOM
    return is_storage_fault or isinstance(error, OperationalError | InterfaceError)


def _convert(attempt: Attempt) -> None:
    job = attempt.job
    with storage.workspace() as copies, spooling(copies) as spool:
        files = [InputFile(storage.local_path(up.file.name, copies / str(up.pk)), up.name) for up in job.uploads]
        try:
            job.request.work(attempt, files)
        finally:
            attempt.trace.stages.clear()
            if spool.maps:  # an idle process would keep their room on the disk
                gc.collect()


def _describe(error: Exception) -> str:
    return (isinstance(error, OSError) and error.errno and os.strerror(error.errno)) or type(error).__name__
