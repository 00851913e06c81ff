"""Finds the jobs whose worker was lost, queues them again, and clears up after their attempts."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from imports.jobs import queueing
from imports.jobs.attempt import Attempt
from imports.jobs.models import Blame, Job, Status
from imports.jobs.transitions import failure, transition
from transformations.messages.message import Message

MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


def sweep() -> None:
    silent = Q(heartbeat_at__lt=Now() - timedelta(seconds=settings.SDM_LOST_AFTER_SECONDS))
    take_back(silent)
    queueing.wake_waiting()  # a line also moves when a worker joins, or when no quick worker reacts to endings
    # These ended, but their worker died before it had cleared up, or storage was away.
    for job in _jobs(silent & ~Q(status=Status.RUNNING)):
        if not Attempt(job, job.attempt_id).clear_up():
            break


def take_back(lost: Q) -> None:
    """Queues these running jobs again, or fails those that have had all their attempts."""
    lost &= Q(status=Status.RUNNING)
    for job in _jobs(lost):
        still_lost = lost & Q(attempt_id=job.attempt_id)
        if job.attempts >= MAX_ATTEMPTS:
            why = failure(Blame.SYSTEM, Message("worker_lost", attempts=MAX_ATTEMPTS))
            is_taken = transition(job, Status.FAILED, still_lost, finished_at=timezone.now(), **why)
        else:
            is_taken = transition(job, Status.QUEUED, still_lost, progress=0)
        if is_taken:
            logger.warning("job %s: lost its worker in attempt %s of %s", job.pk, job.attempts, MAX_ATTEMPTS)
            Attempt(job, job.attempt_id).clear_up()


def _jobs(condition: Q) -> list[Job]:
    return list(Job.objects.filter(condition).order_by().defer("plan", "report"))  # unsorted, to use the index
