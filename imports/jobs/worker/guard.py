"""Watches the process that runs a job, and ends it on a cancellation or at the caps on time and memory."""

import logging
import time

from django.conf import settings
from django.db import close_old_connections

from imports.jobs.attempt import Attempt
from imports.jobs.models import Blame
from imports.jobs.worker import runner
from imports.jobs.worker.heartbeat import Heartbeat
from imports.jobs.worker.job_process import Died, JobProcess
from transformations.limits import in_bytes
from transformations.messages.message import Message

WATCH_SECONDS = 0.05
KEPT_BYTES = 500_000_000  # a process that holds more after a job is replaced, which gives the memory back

logger = logging.getLogger(__name__)


class OverLimit(Exception):
    """Its argument is the message for the user."""


class Guard:
    """One for each of a worker's children."""

    def __init__(self) -> None:
        self._process: JobProcess | None = None
        self._peak = 0

    def run(self, attempt: Attempt) -> None:
        """When this returns, nothing works on the job any more. If its process died, its row still says running."""
        process, job = self._living_process(), attempt.job
        logger.info("job %s: attempt %s runs in process %s", job.pk, job.attempts, process.pid)
        began, self._peak = time.monotonic(), 0
        try:
            self._see_through(process, attempt)
        except Died:
            logger.warning("job %s: its process died", job.pk)
        except OverLimit as limit:
            attempt.fail(Blame.SYSTEM, limit.args[0])
        logger.info("job %s: took %.1f s and %.0f MB", job.pk, time.monotonic() - began, self._peak / 1e6)

    def _living_process(self) -> JobProcess:
        if self._process and not self._process.is_alive:
            self._process.kill()
            self._process = None
        self._process = self._process or JobProcess(runner.work_on)
        return self._process

    def _see_through(self, process: JobProcess, attempt: Attempt) -> None:
        deadline, is_over = time.monotonic() + settings.SDM_MAX_JOB_SECONDS, False
        process.begin(attempt)
        with Heartbeat(attempt, lambda: process.progress) as heartbeat:
            try:
                while heartbeat.holds_job and not is_over:
                    self._check_limits(process, deadline)
                    is_over = process.wait(WATCH_SECONDS)
            finally:  # before the heartbeat's thread is awaited: it may hang on the database
                if not is_over or process.memory > KEPT_BYTES:
                    process.kill()
                close_old_connections()  # the database may have been restarted meanwhile

    def _check_limits(self, process: JobProcess, deadline: float) -> None:
        self._peak = max(self._peak, process.memory)
        if self._peak > settings.SDM_MAX_JOB_MEMORY_BYTES:
            raise OverLimit(Message("memory_limit", limit=in_bytes(settings.SDM_MAX_JOB_MEMORY_BYTES)))
        if time.monotonic() > deadline:
            raise OverLimit(Message("time_limit", seconds=settings.SDM_MAX_JOB_SECONDS))
