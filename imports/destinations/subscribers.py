"""What makes a destination send."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from imports.catalogue.models import LostName
from imports.destinations import asking
from imports.destinations.models import Content, Destination
from imports.jobs.events import subscribe
from imports.jobs.models import Event, EventType, Job, Reaction
from imports.projects.runs import ProjectRun

PUSH_JOB = "push_job"


def _following(project: int | None, master_list: int | None = None) -> QuerySet[Destination]:
    return Destination.objects.filter(project=project, master_list=master_list).exclude(content=Content.JOBS)


def _is_followed(event: Event) -> bool:
    is_publication = event.type == EventType.VERSION_PUBLISHED
    return is_publication and _following(event.details["project"], event.details["list"]).exists()


@subscribe("push_version", when=_is_followed)
def push_version(event: Event) -> None:
    asking.note_change(_following(event.details["project"], event.details["list"]))


@receiver(post_save, sender=LostName)
def _on_renaming(instance: LostName, **kwargs: Any) -> None:
    """Every row names its supplier."""
    asking.note_change(_following(instance.project_id))


def _taking(job: Job | None) -> QuerySet[Destination]:
    if job is None or job.kind != ProjectRun.kind:
        return Destination.objects.none()
    return Destination.objects.filter(project=job.project_id, content=Content.JOBS)


@subscribe(PUSH_JOB, when=lambda event: event.type == EventType.JOB_DONE and _taking(event.job).exists())
@transaction.atomic
def push_job(event: Event) -> None:
    """Reactions run in any order and may repeat, so this one does those before it too, and ends them at once."""
    if not (destinations := asking.lock(_taking(event.job))):
        return
    waiting = Reaction.objects.filter(subscriber=PUSH_JOB, event__job__project=destinations[0].project_id)
    for reaction in waiting.filter(event__lte=event.pk).select_related("event").order_by("event"):
        for destination in destinations:
            asking.queue_job(destination, Job(pk=reaction.event.job_id))
        reaction.delete()
