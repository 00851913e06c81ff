"""The one way to have a worker do a row's work until it is done. The row is the truth; the broker only wakes."""

import logging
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
QUEUES = (MAIN_QUEUE, QUICK_QUEUE)

logger = logging.getLogger(__name__)


class WakeUp(NamedTuple):
    task: str
    argument: int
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


def resend_overdue() -> None:
    """A lost message looks just like one that waits in its queue, so both are sent again."""
    sent = set()
    for model in (model for model in apps.get_models() if issubclass(model, Due)):
        overdue = model._default_manager.filter(due_at__lt=timezone.now())
        for row in sorted(overdue.order_by().only("pk", *model.wake_up_needs), key=lambda row: row.pk):
            if (wake_up := row.wake_up()) not in sent and not send(wake_up):
                return
            sent.add(wake_up)
            overdue.filter(pk=row.pk).update(due_at=_next_try())


def _next_try() -> datetime:
    return timezone.now() + timedelta(seconds=settings.SDM_LOST_AFTER_SECONDS)
