"""Keeps a running job's row fresh, and learns from it whether the attempt may go on."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Self

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from imports.jobs.attempt import Attempt, Progress

# An attempt that cannot reach the database gives up a little before the sweeper may start another.
SHARE_OF_PATIENCE = 0.9

logger = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self, attempt: Attempt, progress: Callable[[], Progress]) -> None:
        self._attempt, self._progress = attempt, progress
        self._confirmed_at = time.monotonic()
        self._is_withdrawn = False
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopped.set()
        self._thread.join()

    @property
    def holds_job(self) -> bool:
        silence = time.monotonic() - self._confirmed_at
        return not self._is_withdrawn and silence < settings.SDM_LOST_AFTER_SECONDS * SHARE_OF_PATIENCE

    def _beat(self) -> None:
        while not self._is_withdrawn and not self._stopped.wait(settings.SDM_HEARTBEAT_SECONDS):
            asked_at = time.monotonic()
            try:
                self._is_withdrawn = not self._attempt.beat(self._progress())
                self._confirmed_at = asked_at
            except DatabaseError:
                logger.warning("job %s: a heartbeat did not reach the database", self._attempt.job.pk)
                connection.close()  # so that the next beat connects anew
        connection.close()
