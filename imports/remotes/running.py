"""Does one row's remote work, and records how it went."""

import logging
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from imports.accounts.access import organization_id_of
from imports.accounts.models import Organization
from imports.jobs import waking
from imports.jobs.worker.presence import living_queues
from imports.remotes import claims
from imports.remotes.errors import Postponed, RemoteError
from imports.remotes.signals import remote_broken, remote_mended
from imports.remotes.work import RemoteWork, kinds_of_work
from transformations.messages.message import Message

logger = logging.getLogger(__name__)


def run(name: str) -> None:
    """A row that finds no place is woken when one of its organization's is free, or else by the scheduler."""
    label, _, pk = name.partition(":")
    rows = apps.get_model(label)._default_manager.filter(pk=pk)
    if not (row := rows.first()):
        return
    organization_id = organization_id_of(row)
    if Organization.objects.filter(pk=organization_id, is_being_deleted=True).exists():
        return
    with claims.claimed(row, organization_id) as is_ours:
        if not is_ours:
            return
        if row := rows.filter(run_at__lte=timezone.now()).first():
            _attempt(row)
        else:
            rows.update(due_at=F("run_at"))
    _wake_next(organization_id)


def due_rows() -> list[QuerySet[Any]]:
    return [kind._default_manager.filter(run_at__lte=timezone.now()).order_by("run_at") for kind in kinds_of_work()]


def lacks_worker() -> bool:
    """An installation that calls no other server needs none."""
    planned = (kind._default_manager.exclude(run_at=None) for kind in kinds_of_work())
    return waking.REMOTE_QUEUE not in living_queues() and any(rows.exists() for rows in planned)


def _attempt(row: RemoteWork) -> None:
    planned, failure = row.run_at, None
    try:
        row.work()
    except Postponed as postponed:
        row.stored().filter(run_at=planned).update(run_at=postponed.until, due_at=postponed.until)
        return
    except RemoteError as error:
        failure = error
    except Exception:  # it must be shown and backed off like any other failure
        logger.exception("%s %s failed", row._meta.label, row.pk)
        failure = RemoteError(Message("remote_internal"))
    with transaction.atomic():
        if current := row.stored().order_by("pk").select_for_update().first():  # a join would lock other rows too
            when = _record_failure(current, failure) if failure else _record_success(current)
            if current.run_at == planned:  # else it was asked for again meanwhile
                current.plan(when)


def _record_success(row: RemoteWork) -> datetime | None:
    was_broken = row.broken_since is not None
    row.failures, row.error, row.broken_since = 0, "", None
    row.save(update_fields=["failures", "error", "broken_since"])
    if was_broken:
        remote_mended.send(type(row), remote=row)
    return row.next_run()


def _record_failure(row: RemoteWork, failure: RemoteError) -> datetime | None:
    logger.info("%s %s: %s", row._meta.label, row.pk, failure.message.key)
    row.failures, row.error = row.failures + 1, failure.message
    limit = row.failures_until_broken
    breaks = row.broken_since is None and limit is not None and (failure.is_lasting or row.failures >= limit)
    if breaks:
        row.broken_since = timezone.now()
    row.save(update_fields=["failures", "error", "broken_since"])
    row.note(failure.message, is_failure=True)
    if breaks:
        remote_broken.send(type(row), remote=row)
    return row.retry_at(failure)


def _wake_next(organization_id: int) -> None:
    """The oldest of each kind, so that a night's fetches do not hold up the webhooks."""
    for rows in due_rows():
        running = claims.living().filter(model=rows.model._meta.label).values("row")
        waiting = rows.filter(**{rows.model.organization_path: organization_id}).exclude(pk__in=running)
        for row in waiting[: claims.PLACES]:
            waking.send(row.wake_up())
