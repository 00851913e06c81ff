"""Tells a destination that there is something to send."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from imports.destinations.models import Content, Destination
from imports.jobs.models import Job, Status
from imports.projects.runs import ProjectRun
from transformations.messages.message import Message


def lock(destinations: QuerySet[Destination]) -> list[Destination]:
    return list(destinations.select_for_update(no_key=True).order_by("pk"))


@contextmanager
def locked(pk: int) -> Iterator[Destination | None]:
    with transaction.atomic():
        yield next(iter(lock(Destination.objects.filter(pk=pk))), None)


@transaction.atomic
def note_change(destinations: QuerySet[Destination]) -> None:
    """The change may be what a failing one needs, so it does not wait for its retry."""
    for destination in lock(destinations):
        _mark(destination)
        if not destination.is_paused:
            destination.plan(min(filter(None, [destination.run_at, destination.ready_at])))


def queue_job(destination: Destination, job: Job) -> None:
    """Call it under the destination's lock."""
    destination.add_push(job=job)
    if not destination.is_paused and not destination.failures:
        destination.run_soon()


def send_now(destination: Destination, everything: bool = False) -> None:
    """Without waiting for a pause or a retry. Of a project's jobs, everything is the last one's output."""
    with locked(destination.pk) as current:
        if not current or current.is_paused:
            raise ValidationError(_("This destination is paused. End the pause in its settings first."))
        if current.content != Content.JOBS:
            _mark(current)
            current.store(is_urgent=True, wants_everything=everything or current.wants_everything)
        elif everything:
            done = current.project.jobs.filter(kind=ProjectRun.kind, status=Status.DONE).only("project")
            if not (last := done.first()):
                raise ValidationError(_("No job of this project is done yet. Upload a file first."))
            if not current.pushes.filter(job=last).exists():
                current.add_push(job=last)
        current.run_soon()


def leave_out(destination: Destination, job_id: int, user: Any) -> None:
    """A job's output that cannot be written, or that the receiver refuses, would hold up all later ones."""
    with locked(destination.pk) as current:
        if not (current and current.pushes.filter(job=job_id).delete()[0]):
            raise ValidationError(_("This job's output is not waiting to be sent."))
        current.note(Message("push_left_out", user=str(user), job=job_id))
        current.follow_settings()


def _mark(destination: Destination) -> None:
    now = timezone.now()
    destination.store(changed_from=destination.changed_from or now, changed_at=now)
