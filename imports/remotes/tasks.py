"""The Celery task for all remote work."""

from contextlib import closing

from celery import shared_task
from django.db import connection

from imports.remotes import running
from imports.remotes.work import WORK


@shared_task(name=WORK)
def work(name: str) -> None:
    with closing(connection):  # each of the many threads would keep one open
        running.run(name)
