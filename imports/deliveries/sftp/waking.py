"""Wakes a worker to match files with lists. As with jobs, the rows are the truth and a lost message is sent again."""

import logging
from datetime import datetime, timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from imports.deliveries.sftp.models import Delivery, ImportRequest
from imports.jobs.kinds import QUICK_QUEUE

MATCH_FILES = "sdm.match_sftp_files"

logger = logging.getLogger(__name__)


def wake_on_commit(organization_id: int) -> datetime:
    """Returns the `due_at` for the row that waits."""
    transaction.on_commit(partial(_send, organization_id), robust=True)
    return _next_try()


def wake_for_overdue_files() -> None:
    for model in (Delivery, ImportRequest):
        overdue = model.objects.filter(due_at__lt=timezone.now())
        for organization_id in set(overdue.values_list(model.organization_path, flat=True)):
            if not _send(organization_id):
                return
            overdue.filter(**{model.organization_path: organization_id}).update(due_at=_next_try())


def _next_try() -> datetime:
    return timezone.now() + timedelta(seconds=settings.SDM_LOST_AFTER_SECONDS)


def _send(organization_id: int) -> bool:
    try:
        current_app.send_task(MATCH_FILES, args=[organization_id], queue=QUICK_QUEUE, ignore_result=True)
    except OperationalError:
        logger.warning("organization %s: the broker does not answer; its files will be matched later", organization_id)
        return False
    return True
