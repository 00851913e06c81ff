"""Records what happens, and has workers act on it after the commit: at least once, and in no fixed order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from imports.jobs.models import Event, EventType, Job, Reaction, Status
from imports.jobs.requests import KINDS

Act = Callable[[Event], None]


@dataclass(frozen=True)
class Subscriber:
    when: Callable[[Event], bool]
    act: Act


SUBSCRIBERS: dict[str, Subscriber] = {}


def subscribe(name: str, when: Callable[[Event], bool]) -> Callable[[Act], Act]:
    """`when` runs in the event's transaction. The function runs in a worker, and again until it has returned."""

    def add(act: Act) -> Act:
        SUBSCRIBERS[name] = Subscriber(when, act)
        return act

    return add


def record(job: Job, previous: str, status: str, publication: str = "") -> None:
    """A job that is done again has a new result. One that goes on waiting is no news, and neither is a preview."""
    told, waits_on = f"job.{status}", previous == status == Status.REVIEW
    is_news = told in EventType.values and not KINDS[job.kind].is_short_lived and not waits_on
    change = {"previous": previous, "status": status, "publication": publication}
    _add(organization_id=job.organization_id, type=told if is_news else "", job=job, **change)


def announce(event_type: str, organization_id: int, details: dict[str, Any], supplier: int | None = None) -> None:
    """For what is no transition of a job. Call it in the transaction that makes it true."""
    _add(organization_id=organization_id, type=event_type, details=details, supplier_id=supplier)


def _add(**fields: Any) -> None:
    event = Event.objects.create(**fields)
    for name, subscriber in SUBSCRIBERS.items():
        if subscriber.when(event):
            Reaction.objects.create(event=event, subscriber=name).wake()


def react(reaction_id: int) -> None:
    """Each subscriber has its own row, so one that fails neither holds up nor repeats another."""
    reactions = Reaction.objects.filter(pk=reaction_id)
    if reaction := reactions.select_related("event").first():
        SUBSCRIBERS[reaction.subscriber].act(reaction.event)
        reactions.delete()
