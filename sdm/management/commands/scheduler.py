"""`scheduler`: the chores that run every few seconds."""

import logging
import sqlite3
import time
from itertools import count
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
from sdm import broker
from sdm.retention import apply_retention

# They run here, not as tasks, because they must work just when the broker or the workers do not.
CHORES = [
    sweep,
    resend_overdue,
    delete_old_parts,
    broker.delete_delivered_messages,
    delete_abandoned_temporary_files,
    delete_expired_jobs,
    apply_retention,
]
RARE_CHORES = [delete_abandoned_uploads]  # these read a whole table
PAUSE_SECONDS = 2
RARE_EVERY = 3600 // PAUSE_SECONDS

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Send lost jobs again, and tidy up. Running more than one is harmless."

    def handle(self, *args: Any, **options: Any) -> None:
        for number in count():
            for chore in CHORES if number % RARE_EVERY else CHORES + RARE_CHORES:
                close_old_connections()
                try:
                    chore()
                except (DatabaseError, sqlite3.Error, OSError) as error:
                    logger.warning("%s failed and will be tried again: %s", chore.__name__, error)
            time.sleep(PAUSE_SECONDS)
