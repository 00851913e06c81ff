"""The one Celery task."""

from contextlib import closing, suppress
from typing import Any

from celery import Task, shared_task
from celery.worker.request import Request
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from imports.jobs import runner, sweeper
from imports.jobs.dispatch import RUN_JOB
from imports.jobs.models import Job


class JobRequest(Request):
    def on_failure(self, *args: Any, **kwargs: Any) -> None:
        """Runs in the worker's parent, so it also hears of a killed child, long before the heartbeat is missed."""
        super().on_failure(*args, **kwargs)
        # Should the database be away, the sweeper does the same later.
        with closing(connection), suppress(DatabaseError):
            sweeper.take_back(Job.objects.filter(pk=self.args[0], attempt_id=self.id))


@shared_task(
    name=RUN_JOB,
    bind=True,
    Request=JobRequest,
    soft_time_limit=settings.SDM_MAX_JOB_SECONDS,
    time_limit=settings.SDM_MAX_JOB_SECONDS + 30,
)
def run_job(task: Task, job_id: int) -> None:
    runner.run_job(job_id, attempt_id=task.request.id)
