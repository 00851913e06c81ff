"""Gives a row to one worker at a time, and keeps one organization's slow servers from taking all workers."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import IntegrityError, connection, transaction
from django.db.models import Model, QuerySet
from django.db.models.functions import Now

from imports.remotes.models import Claim

PLACES = 4  # for each organization


def living() -> QuerySet[Claim]:
    return Claim.objects.filter(renewed_at__gte=Now() - timedelta(seconds=settings.SDM_LOST_AFTER_SECONDS))


@contextmanager
def claimed(row: Model, organization_id: int) -> Iterator[bool]:
    """Whether this worker has the row. A killed worker's claim lapses, because it is no longer renewed."""
    claim = _take(row, organization_id)
    if claim is None:
        yield False
        return
    ended = Event()
    Thread(target=_renew, args=(claim.pk, ended), daemon=True).start()
    try:
        yield True
    finally:
        ended.set()
        Claim.objects.filter(pk=claim.pk).delete()


def _take(row: Model, organization_id: int) -> Claim | None:
    Claim.objects.exclude(pk__in=living()).delete()
    taken = set(Claim.objects.filter(organization=organization_id).values_list("place", flat=True))
    # Half of the threads are kept for organizations that have nothing running.
    places = PLACES if Claim.objects.count() < settings.SDM_REMOTE_THREADS // 2 else 0 if taken else 1
    for place in sorted(set(range(places)) - taken):
        with suppress(IntegrityError), transaction.atomic():
            return Claim.objects.create(
                organization_id=organization_id, place=place, model=row._meta.label, row=row.pk, renewed_at=Now()
            )
    return None


def _renew(claim_id: int, ended: Event) -> None:
    while not ended.wait(settings.SDM_LOST_AFTER_SECONDS / 4):
        with suppress(DatabaseError), closing(connection):
            Claim.objects.filter(pk=claim_id).update(renewed_at=Now())
