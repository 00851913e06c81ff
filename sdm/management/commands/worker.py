"""`worker`: a Celery worker for one queue."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from imports.jobs.queueing import QUICK_PROCESSES
from imports.jobs.waking import MAIN_QUEUE, QUEUES, QUICK_QUEUE, REMOTE_QUEUE
from imports.jobs.worker.presence import Presence
from sdm.celery import app


class Command(BaseCommand):
    help = "Run a worker that takes the jobs of one queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, default=MAIN_QUEUE)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        # Remote work only waits, so it gets many threads in place of a few processes.
        pool, size = {
            MAIN_QUEUE: ("prefork", settings.SDM_WORKERS),
            QUICK_QUEUE: ("prefork", QUICK_PROCESSES),
            REMOTE_QUEUE: ("threads", settings.SDM_REMOTE_THREADS),
        }[queue]
        app.steps["consumer"].add(Presence)
        app.worker_main(
            [
                *("--quiet", "worker", f"--pool={pool}", f"--queues={queue}", f"--hostname={queue}@%h"),
                f"--concurrency={size}",
                *("--without-mingle", "--without-gossip", "--without-heartbeat"),
            ]
        )
