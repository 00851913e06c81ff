"""`web`: the web server alone."""

import logging
import resource
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from gunicorn.app.base import BaseApplication

from sdm.desks import Desks
from sdm.web_threads import Threads, is_worth_logging

DESKS = 8
CLIENTS = 500  # in each process; a thread is started only when all others are busy
IDLE_CONNECTIONS = 100
OPEN_FILES = 8192


class WebServer(BaseApplication):
    def __init__(self, idle_seconds: int, **options: Any) -> None:
        self.idle_seconds, self.options = idle_seconds, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from sdm.wsgi import application

        return Desks(application, DESKS)


class Command(BaseCommand):
    help = "Run the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", help="HOST:PORT")
        parser.add_argument("--idle-seconds", type=int, default=60, help="drop a client that is silent for so long")

    def handle(self, *args: Any, bind: str, idle_seconds: int, **options: Any) -> None:
        _allow_open_files()
        logging.getLogger("gunicorn.error").addFilter(is_worth_logging)
        WebServer(
            idle_seconds,
            bind=bind,
            workers=settings.SDM_WEB_WORKERS,
            worker_class=Threads,
            threads=CLIENTS,
            worker_connections=CLIENTS + IDLE_CONNECTIONS,
            keepalive=idle_seconds,  # the default of two would close just as a program that polls asks again
            timeout=300,
            graceful_timeout=3,
            preload_app=True,
            loglevel="error",  # its warnings quote malformed headers, which may hold a token
            control_socket_disable=True,
        ).run()


def _allow_open_files() -> None:
    """Each client has a socket and may have a file, which the usual limit of 1,024 does not cover."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, hard) if hard > 0 else OPEN_FILES, hard))
