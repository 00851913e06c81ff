"""Finds the jobs whose message or worker was lost, sends them again, and clears up after their attempts."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from imports.jobs import queueing
from imports.jobs.attempt import Attempt
from imports.jobs.dispatch import send
from imports.jobs.models import Fault, Job, Status

MAX_ATTEMPTS = 3
GAVE_UP = (
    f"The worker stopped {MAX_ATTEMPTS} times while it ran this job. The usual cause is too little memory for the file."
)
ATTEMPT_FIELDS = ("kind", "attempts", "attempt_id", "subject", "master_list")

logger = logging.getLogger(__name__)


def sweep() -> None:
    patience = timedelta(seconds=settings.SDM_LOST_AFTER_SECONDS)
    silent = Job.objects.filter(heartbeat_at__lt=Now() - patience).order_by()  # unsorted, so that it uses the index
    take_back(silent)
    queueing.wake_waiting()
    # A lost message looks just like one that waits its turn. A second one is harmless: only one claim succeeds.
    waiting = Job.objects.filter(status=Status.QUEUED, sent_at__lt=timezone.now() - patience)
    for job in list(waiting.only("kind").order_by("pk")):
        if not send(job):
            break
        waiting.filter(pk=job.pk).update(sent_at=timezone.now())
    # These ended, but their worker died before it had cleared up, or storage was away.
    for job in list(silent.exclude(status=Status.RUNNING).only(*ATTEMPT_FIELDS)):
        if not Attempt(job, job.attempt_id).clear_up():
            break


def take_back(lost: QuerySet[Job]) -> None:
    """Queues these running jobs again, or fails those that have had all their attempts."""
    lost = lost.filter(status=Status.RUNNING)
    for job in list(lost.only(*ATTEMPT_FIELDS)):
        still_lost = lost.filter(pk=job.pk, attempt_id=job.attempt_id)
        if job.attempts >= MAX_ATTEMPTS:
            taken = still_lost.update(
                status=Status.FAILED, fault=Fault.SYSTEM, error=GAVE_UP, finished_at=timezone.now(), progress_label=""
            )
        elif taken := still_lost.update(status=Status.QUEUED, sent_at=timezone.now(), progress=0, progress_label=""):
            send(job)
        if taken:
            logger.warning("job %s: lost its worker in attempt %s of %s", job.pk, job.attempts, MAX_ATTEMPTS)
            Attempt(job, job.attempt_id).clear_up()
