"""Records what happens to jobs, and has workers act on it after the commit: at least once, and in no fixed order."""

from collections.abc import Callable
from dataclasses import dataclass

from imports.jobs.models import Event, Job, Reaction

Act = Callable[[Event], None]


@dataclass(frozen=True)
class Subscriber:
    when: Callable[[Event], bool]
    act: Act


SUBSCRIBERS: dict[str, Subscriber] = {}


def subscribe(name: str, when: Callable[[Event], bool]) -> Callable[[Act], Act]:
    """`when` runs in the transition's transaction. The function runs in a worker, and again until it has returned."""

    def add(act: Act) -> Act:
        SUBSCRIBERS[name] = Subscriber(when, act)
        return act

    return add


def record(job: Job, previous: str, status: str, publication: str = "") -> None:
    event = Event.objects.create(job=job, previous=previous, status=status, publication=publication)
    for name, subscriber in SUBSCRIBERS.items():
        if subscriber.when(event):
            Reaction.objects.create(event=event, subscriber=name).wake()


def react(reaction_id: int) -> None:
    """Each subscriber has its own row, so one that fails neither holds up nor repeats another."""
    reactions = Reaction.objects.filter(pk=reaction_id)
    if reaction := reactions.select_related("event").first():
        SUBSCRIBERS[reaction.subscriber].act(reaction.event)
        reactions.delete()
