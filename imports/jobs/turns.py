"""The order of a queue: organizations take turns, and each one's jobs keep the order of their submission."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, F, Func, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from imports.accounts.models import Organization
from imports.jobs.models import UNFINISHED, Job, Status
from imports.jobs.requests import KINDS, kinds_with
from transformations.messages.message import Message

REMEMBERED = timedelta(days=1)  # an earlier turn counts as none


class Turn(NamedTuple):
    organization_id: int
    queued: int


def jobs_of(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(kind__in=kinds_with(queue=queue)).order_by()


def order_of_turns(queue: str) -> list[Turn]:
    """First the organization with the fewest running jobs, and of those the one that was served longest ago."""
    is_queued, long_ago = Q(status=Status.QUEUED), timezone.now() - REMEMBERED
    counts = jobs_of(queue).filter(status__in=UNFINISHED).values("organization")
    counts = counts.annotate(queued=Count("pk", filter=is_queued), jobs=Count("pk"), first=Min("pk", filter=is_queued))
    lines = {line["organization"]: line for line in counts if line["queued"]}
    if len(lines) > 1:
        starts = jobs_of(queue).filter(organization=OuterRef("pk"), started_at__gt=long_ago).order_by("-started_at")
        served = Organization.objects.filter(pk__in=lines).values_list("pk", Subquery(starts.values("started_at")[:1]))
        ranks = {pk: (lines[pk]["jobs"] - lines[pk]["queued"], at or long_ago, lines[pk]["first"]) for pk, at in served}
        lines = {pk: lines[pk] for pk in sorted(ranks, key=ranks.__getitem__)}
    return [Turn(pk, line["queued"]) for pk, line in lines.items()]


def places(jobs: Sequence[Job]) -> dict[int, int]:
    """By id, the place of each queued one among these jobs. It counts from 1, and a newcomer can still go ahead."""
    found, queued = {}, [job for job in jobs if job.status == Status.QUEUED]
    for queue in {KINDS[job.kind].queue for job in queued}:
        line, order = jobs_of(queue).filter(status=Status.QUEUED), order_of_turns(queue)
        # Given a range of plain ids, SQLite would read all of the organization's jobs, and not just the queued ones.
        earlier = line.alias(n=F("pk") + 0).filter(organization=OuterRef("organization"), n__lt=OuterRef("pk"))
        rounds = Subquery(earlier.values(count=Func(F("pk"), function="COUNT")))
        for pk, own, before in line.filter(pk__in=[job.pk for job in queued]).values_list("pk", "organization", rounds):
            position = next((n for n, turn in enumerate(order) if turn.organization_id == own), 0)
            found[pk] = 1 + sum(min(turn.queued, before + (n < position)) for n, turn in enumerate(order))
    return found


def labels(jobs: Sequence[Job]) -> dict[int, str]:
    """By id, what to say beside each job's progress bar."""
    waiting = {pk: Message("progress.queued", place=place) for pk, place in places(jobs).items()}
    return {job.pk: waiting.get(job.pk, job.progress_label) for job in jobs}
