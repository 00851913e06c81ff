"""Wakes a worker for a job."""

import logging

from celery import current_app
from kombu.exceptions import OperationalError

from imports.jobs.kinds import BEHAVIOURS
from imports.jobs.models import Job

RUN_JOB = "sdm.run_job"

logger = logging.getLogger(__name__)


def send(job: Job) -> bool:
    """Whether the broker took the message. If not, nothing is lost: the sweeper sends every waiting job again."""
    try:
        current_app.send_task(RUN_JOB, args=[job.pk], queue=BEHAVIOURS[job.kind].queue, ignore_result=True)
    except OperationalError:
        logger.warning("job %s: the broker does not answer; the job will be sent again", job.pk)
        return False
    return True
