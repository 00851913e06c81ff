"""The process in which a worker's child runs its jobs.

Apart from the child, a job can be stopped at any instant, even inside a native call, and cannot silence its heartbeat.
"""

import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import psutil
from celery.platforms import set_pdeathsig
from django.db import close_old_connections, connections

from imports.jobs.attempt import Attempt, Progress
from imports.jobs.models import Job
from transformations.messages.message import Message

STARTING: Progress = (Message("progress.starting"), 0.0)

logger = logging.getLogger(__name__)


class Died(Exception):
    """The process ended in the middle of a job."""


class JobProcess:
    """It serves one job after another, so that a small job pays for no start-up."""

    def __init__(self, work: Callable[[Attempt], None]) -> None:
        connections.close_all()
        self._pipe, other_end = Pipe()
        self.pid = os.fork()  # multiprocessing refuses, since a pool's child is a daemon
        if self.pid == 0:
            self._pipe.close()
            _serve(other_end, work)
        other_end.close()
        self._process = psutil.Process(self.pid)
        self.progress = STARTING

    @property
    def is_alive(self) -> bool:
        return not self._pipe.closed and not self._pipe.poll()  # an idle process says nothing, until its pipe ends

    @property
    def memory(self) -> int:
        """Resident bytes, without the pages of files such as the spool's, which the system takes back when it must.

        A limit on address space would count the gigabytes that Arrow reserves and never uses.
        """
        try:
            memory = self._process.memory_info()
            return memory.rss - getattr(memory, "shared", 0)
        except psutil.NoSuchProcess:
            return 0

    def begin(self, attempt: Attempt) -> None:
        self.progress = STARTING
        with suppress(ConnectionError):  # wait() tells
            self._pipe.send((attempt.job.pk, attempt.id))

    def wait(self, seconds: float) -> bool:
        """Whether the job is over. Returns early with each report of progress."""
        try:
            if self._pipe.poll(seconds):
                if (progress := self._pipe.recv()) is None:
                    return True
                self.progress = progress
        except (EOFError, ConnectionError) as error:
            raise Died from error
        return False

    def kill(self) -> None:
        if not self._pipe.closed:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
            self._pipe.close()


def _serve(pipe: Connection, work: Callable[[Attempt], None]) -> NoReturn:
    sending = threading.Lock()  # so that the reports of several threads do not mix

    def report(progress: Progress) -> None:
        with sending:
            pipe.send(progress)

    try:
        set_pdeathsig("SIGKILL")  # Linux only; elsewhere an orphan ends at its next report of progress
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        with suppress(OSError):  # if the machine runs out of memory, let the kernel take this and no server
            Path("/proc/self/oom_score_adj").write_text("1000")
        with suppress(EOFError):
            while True:
                job_id, attempt_id = pipe.recv()
                close_old_connections()
                work(Attempt(Job.objects.get(pk=job_id), attempt_id, on_progress=report))
                pipe.send(None)
    finally:
        if error := sys.exception():
            logger.error("a job's process ends", exc_info=error)
        os._exit(1)  # never back into the pool's loop
