"""The care that the embedded SQLite broker needs. With Redis, each of these does nothing."""

import sqlite3
from contextlib import closing

from django.conf import settings

from imports.jobs.waking import QUEUES
from sdm.celery import app


def prepare() -> None:
    """Creates its tables and queues once, before several processes would race to."""
    if settings.SDM_EMBEDDED_BROKER:
        _execute("PRAGMA journal_mode=WAL")
        with app.connection_for_write() as connection:
            for queue in QUEUES:
                connection.default_channel.queue_declare(queue)


def delete_delivered_messages() -> None:
    if settings.SDM_EMBEDDED_BROKER:
        _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(statement: str) -> None:
    with closing(sqlite3.connect(settings.SDM_BROKER_FILE, timeout=30, isolation_level=None)) as database:
        database.execute(statement)
