"""Tells which workers are alive. A worker's row is fresh only while it runs and is connected to the broker."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from typing import Any
from uuid import uuid4

from celery import bootsteps
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from imports.jobs.models import Worker

BEAT_SECONDS = 4
SILENT_AFTER = timedelta(seconds=15)

logger = logging.getLogger(__name__)


def living_queues() -> list[str]:
    """The queue of each living worker."""
    return list(Worker.objects.filter(seen_at__gte=Now() - SILENT_AFTER).values_list("queue", flat=True))


class Presence(bootsteps.StartStopStep):
    """Celery starts a consumer's steps once the broker answers, and stops them when it is lost or on shutdown."""

    requires = ("celery.worker.consumer.tasks:Tasks",)

    def __init__(self, consumer: Any, **options: Any) -> None:
        super().__init__(consumer, **options)
        self.worker_name = uuid4().hex
        self.timer: Any = None

    def start(self, consumer: Any) -> None:
        queue = consumer.task_consumer.queues[0].name
        self.timer = consumer.timer.call_repeatedly(BEAT_SECONDS, self._beat, (queue,))
        self._beat(queue)

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer = None
            with _database():
                Worker.objects.filter(name=self.worker_name).delete()

    shutdown = stop

    def _beat(self, queue: str) -> None:
        with _database():
            if self.timer and not Worker.objects.filter(name=self.worker_name).update(seen_at=Now()):
                Worker.objects.filter(seen_at__lt=Now() - SILENT_AFTER).delete()
                Worker.objects.create(name=self.worker_name, queue=queue, seen_at=Now())


@contextmanager
def _database() -> Iterator[None]:
    try:
        with closing(connection):  # a child that is forked later must not inherit it
            yield
    except DatabaseError:
        logger.warning("a worker's sign of life did not reach the database")
