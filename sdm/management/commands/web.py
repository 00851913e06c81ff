"""`web`: the web server alone."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from gunicorn.app.base import BaseApplication


class WebServer(BaseApplication):
    def __init__(self, **options: Any) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from sdm.wsgi import application

        return application


class Command(BaseCommand):
    help = "Run the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", help="HOST:PORT")

    def handle(self, *args: Any, bind: str, **options: Any) -> None:
        WebServer(
            bind=bind,
            workers=settings.SDM_WEB_WORKERS,
            worker_class="gthread",  # a slow upload or download holds a thread, and is never timed out
            threads=8,
            timeout=300,
            graceful_timeout=3,
            preload_app=True,
            loglevel="error",  # its warnings quote malformed headers, which may hold a token
            control_socket_disable=True,
        ).run()
