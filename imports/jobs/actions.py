"""What people ask of an existing job. Each raises ValidationError if the job is not in a state for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from imports.jobs.intake import submit
from imports.jobs.models import Channel, Job, Publication, Status
from imports.jobs.transitions import transition
from transformations.messages.message import Message

# Other apps add theirs. Each raises ValidationError if the job must not be accepted yet.
CHECKS_BEFORE_ACCEPTING: list[Callable[[Job], None]] = []


def retry(job: Job, user: Any, channel: str = Channel.ADMIN) -> Job:
    """Runs the same files as a new job, with the configuration as it is now. The old job stays as it was."""
    if not job.is_finished:
        raise ValidationError(_("This job has not finished yet. Wait for it, or cancel it first."))
    return submit(job.request.again(), job.uploads, job.organization, user, channel, retry_of=job)


def cancel(job: Job, user: Any) -> None:
    """Takes effect at once. A worker that is running the job notices at its next heartbeat."""
    with _locked(job):
        if job.is_held or job.is_scheduled:
            transition(job, Status.CANCELLED, **closed_by(user))
            job.request.discard_held(job)
        elif job.is_finished:
            raise ValidationError(_("This job has already finished, so it cannot be cancelled."))
        else:
            transition(job, Status.CANCELLED, finished_at=timezone.now(), **closed_by(user))


def accept(job: Job, user: Any) -> None:
    with _locked(job):
        if job.publication == Publication.SUPERSEDED:
            raise ValidationError(Message("superseded").translated(_))
        for check in CHECKS_BEFORE_ACCEPTING:
            check(job)
        if job.status != Status.REVIEW:
            raise ValidationError(_("This job is not waiting for review."))
        if job.is_held:
            job.request.publish_held(job, user)
        else:
            transition(job, Status.DONE, **closed_by(user))


def closed_by(user: Any) -> dict[str, Any]:
    return {"closed_by": user, "closed_at": timezone.now()}


@contextmanager
def _locked(job: Job) -> Iterator[None]:
    """The job is up to date inside the block, and again after it."""
    with job.request.locked():
        job.refresh_from_db(from_queryset=Job.objects.select_for_update())
        yield
    job.refresh_from_db()
