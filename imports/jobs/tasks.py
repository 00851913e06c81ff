"""The Celery tasks that run a job, and a reaction to an event."""

import os
from contextlib import closing, suppress
from typing import Any
from uuid import uuid4

from celery import Task, shared_task
from celery.exceptions import WorkerLostError
from celery.worker.request import Request
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from imports.jobs import events, sweeper
from imports.jobs.models import REACT, RUN_JOB, Job, Status
from imports.jobs.worker import runner
from imports.jobs.worker.guard import Guard

_guard = Guard()


def _attempt_prefix(task_id: str, child: int | None) -> str:
    """The task's id alone would not do: a message that is delivered twice has the same one."""
    return f"{task_id}-{child}-"


class WatchedRequest(Request):
    def on_failure(self, exc_info: Any, *args: Any, **kwargs: Any) -> None:
        """Runs in the worker's parent, so it also hears of a killed child, long before the heartbeat is missed."""
        super().on_failure(exc_info, *args, **kwargs)
        # Should the database be away, the sweeper does the same later.
        with closing(connection), suppress(DatabaseError):
            if exc_info.type is WorkerLostError:
                # It may have died before its claim, which leaves the queue one message short.
                Job.objects.filter(status=Status.QUEUED).exclude(due_at=None).update(due_at=timezone.now())
            sweeper.take_back(Q(attempt_id__startswith=_attempt_prefix(self.id, self.worker_pid)))


@shared_task(name=RUN_JOB, bind=True, Request=WatchedRequest)
def run_job(task: Task, job_id: int) -> None:
    """Each job sends one message, but the worker that gets it takes whichever job's turn it is by then."""
    attempt_id = _attempt_prefix(task.request.id, os.getpid()) + uuid4().hex[:8]
    runner.run_next(task.request.delivery_info["routing_key"], attempt_id, _guard.run)


@shared_task(name=REACT)
def react(reaction_id: int) -> None:
    events.react(reaction_id)
