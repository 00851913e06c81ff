"""The one way to have a worker do a row's work until it is done. The row is the truth; the broker only wakes."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from celery import current_app
from django.apps import apps
from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

# Each queue has its own worker, so that a person who waits for a preview never waits behind a long job.
MAIN_QUEUE = "jobs"
QUICK_QUEUE = "quick"
REMOTE_QUEUE = "remote"  # for whatever waits on another server
QUEUES = (MAIN_QUEUE, QUICK_QUEUE, REMOTE_QUEUE)

logger = logging.getLogger(__name__)


class WakeUp(NamedTuple):
    task: str
    argument: int | str
    queue: str = QUICK_QUEUE


class Due(models.Model):
    """A row with work for a worker, which empties `due_at` or deletes the row. It may be woken more than once."""

    due_at = models.DateTimeField(null=True, blank=True, db_index=True)  # when to wake a worker again

    wake_up_needs: tuple[str, ...] = ()  # the only fields that resending loads

    class Meta:
        abstract = True

    def wake_up(self) -> WakeUp:
        raise NotImplementedError

    def wake(self) -> None:
        """Call it in the transaction that saves the row."""
        self.due_at = _next_try()
        type(self)._default_manager.filter(pk=self.pk).update(due_at=self.due_at)
        transaction.on_commit(partial(send, self.wake_up()))


def send(wake_up: WakeUp) -> bool:
    """Whether the broker took the message. If not, nothing is lost: `resend_overdue()` sends it again."""
    try:
        current_app.send_task(wake_up.task, args=[wake_up.argument], queue=wake_up.queue, ignore_result=True)
    except Exception as error:  # noqa: BLE001 (the work is already saved, so its sender must not hear of a failure)
        fault = type(error).__name__  # its text may hold the broker's password
        logger.warning("%s %s will be sent again: the broker failed (%s)", wake_up.task, wake_up.argument, fault)
        return False
    return True


def backlog(queue: str) -> int | None:
    """How many messages wait in the broker, or None if it does not answer."""
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            return int(connection.default_channel.queue_declare(queue).message_count)
    except Exception:  # noqa: BLE001 (each transport has errors of its own)
        return None


def resend_overdue() -> None:
    """Nobody can tell which message was lost, but a queue never needs more of them than it has overdue rows."""
    overdue: dict[str, dict[WakeUp, list[Due]]] = defaultdict(lambda: defaultdict(list))
    for model in (model for model in apps.get_models() if issubclass(model, Due)):
        rows = model._default_manager.filter(due_at__lt=timezone.now()).order_by("due_at")
        for row in rows.only("pk", *model.wake_up_needs):
            wake_up = row.wake_up()
            overdue[wake_up.queue][wake_up].append(row)
    for queue, wake_ups in overdue.items():
        if (waiting := backlog(queue)) is None:
            logger.warning("overdue work will be sent later: the broker does not answer")
            return
        for wake_up in list(wake_ups)[: max(len(wake_ups) - waiting, 0)]:
            if not send(wake_up):
                return
            for row in wake_ups[wake_up]:
                type(row)._default_manager.filter(pk=row.pk, due_at__lt=timezone.now()).update(due_at=_next_try())


def _next_try() -> datetime:
    return timezone.now() + timedelta(seconds=settings.SDM_LOST_AFTER_SECONDS)
