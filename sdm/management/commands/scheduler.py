"""`scheduler`: the chores that run every few seconds."""

import logging
import sqlite3
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Any

from django.core.management import BaseCommand
from django.db import Error as DatabaseError
from django.db import close_old_connections

from imports.deliveries.sftp.folder import delete_old_parts
from imports.files.storage import delete_abandoned_temporary_files
from imports.files.uploads import delete_abandoned_uploads
from imports.jobs.expiry import delete_expired_jobs
from imports.jobs.sweeper import sweep
from imports.jobs.waking import resend_overdue
from imports.notifications.owners import delete_old_mails, send_digests
from imports.pictures.keeping import delete_unused_pictures
from imports.suppliers.overdue import announce_overdue_suppliers
from sdm import broker
from sdm.organization_deletion import delete_marked_organizations
from sdm.retention import apply_retention

Chore = Callable[[], bool | None]  # true if it has more to do at once
PAUSE_SECONDS = 2
BREATH_SECONDS = 0.2  # between two rounds of a backlog, in which others get to write

# Each with the seconds between its runs. They are no tasks, because they must work just when the workers do not.
RECOVERY: dict[Chore, float] = {sweep: PAUSE_SECONDS, resend_overdue: PAUSE_SECONDS}
TIDYING: dict[Chore, float] = {
    delete_old_parts: PAUSE_SECONDS,
    broker.delete_delivered_messages: PAUSE_SECONDS,
    delete_abandoned_temporary_files: PAUSE_SECONDS,
    delete_expired_jobs: PAUSE_SECONDS,
    delete_marked_organizations: PAUSE_SECONDS,
    announce_overdue_suppliers: 10,
    send_digests: 60,
    delete_old_mails: 3600,
    apply_retention: 60,
    delete_abandoned_uploads: 3600,
    delete_unused_pictures: 3600,
}

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Send lost jobs again, and tidy up. Running more than one is harmless."

    def handle(self, *args: Any, **options: Any) -> None:
        schedule(RECOVERY, TIDYING, Event())


def schedule(recovery: dict[Chore, float], tidying: dict[Chore, float], stopped: Event) -> None:
    """Tidying has a thread of its own, so that neither a backlog nor slow storage holds up recovery."""
    Thread(target=_repeat, args=(tidying, stopped), daemon=True).start()
    _repeat(recovery, stopped)


def _repeat(chores: dict[Chore, float], stopped: Event) -> None:
    due = dict.fromkeys(chores, time.monotonic())
    while not stopped.wait(max(min(due.values()) - time.monotonic(), 0)):
        for chore in [chore for chore in chores if due[chore] <= time.monotonic()]:
            pause = BREATH_SECONDS if _run(chore) else chores[chore]
            due[chore] = time.monotonic() + pause


def _run(chore: Chore) -> bool | None:
    try:
        close_old_connections()
        return chore()
    except (DatabaseError, sqlite3.Error, OSError) as error:
        logger.warning("%s failed and will be tried again: %s", chore.__name__, error)
    except Exception:  # nobody would restart the thread
        logger.exception("%s failed and will be tried again", chore.__name__)
    return False
