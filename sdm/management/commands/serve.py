"""`serve`: all of SDM on one machine."""

import socket
import time
from argparse import ArgumentParser
from itertools import chain, count
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from imports.accounts.models import Organization, User
from imports.accounts.passwords import save_with_random_password
from imports.deliveries.sftp import listening
from imports.jobs.models import UNFINISHED, Channel, Job
from imports.jobs.waking import QUEUES
from sdm import broker, demo
from sdm.supervisor import Supervisor, fork

EXAMPLES_PATIENCE_SECONDS = 30


def child_commands(listener: socket.socket) -> list[tuple[str, ...]]:
    return [
        ("web", "--bind", f"fd://{listener.fileno()}"),
        *(("worker", "--queue", queue) for queue in QUEUES),
        ("scheduler",),
        *listening.commands_for_serve(),
    ]


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers, the scheduler and SFTP until SIGINT or SIGTERM."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--demo", action="store_true", help="load the examples and run each as a job")

    def handle(self, *args: Any, **options: Any) -> None:
        listener = self._listen(options["port"])
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        settings.SDM_SERVED_URL = address
        call_command("migrate", verbosity=0)
        self._prepare(with_examples=options["demo"])
        with Supervisor(child_commands(listener)) as supervisor:
            self._wait_for_examples(supervisor)
            self._announce(f"{address}/")
            supervisor.watch()

    def _listen(self, port: int) -> socket.socket:
        try:
            return socket.create_server(("127.0.0.1", port), backlog=2048)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {port}: {error}. Choose another with --port.") from error

    def _prepare(self, with_examples: bool) -> None:
        def prepare() -> None:
            broker.prepare()
            if with_examples:
                demo.load()

        # In a child, so that no connection to the broker is left here for the servers to inherit.
        child = fork(prepare)
        child.join()
        if child.exitcode:
            raise CommandError("SDM could not be prepared; the reason is above.")

    def _wait_for_examples(self, supervisor: Supervisor) -> None:
        deadline = time.monotonic() + EXAMPLES_PATIENCE_SECONDS
        unfinished = Job.objects.filter(channel=Channel.DEMO, status__in=UNFINISHED)
        while unfinished.exists() and time.monotonic() < deadline and not supervisor.is_stopping:
            time.sleep(0.1)

    def _announce(self, address: str) -> None:
        if User.objects.filter(is_superuser=True).exists():
            login = "  Forgotten your password? The command `changepassword NAME` sets a new one."
        else:
            login = "  Username: {}\n  Password: {}\n  The password is shown only this once.".format(*_first_login())
        self.stdout.write(f"\nSDM is running at {address}\n{login}\nStop it with Ctrl-C.\n\n")
        self.stdout.flush()


def _first_login() -> tuple[str, str]:
    if not Organization.objects.exists():
        Organization.objects.create(name="My organization")
    names = chain(["admin"], (f"admin{number}" for number in count(2)))
    name = next(name for name in names if not User.objects.filter(username=name).exists())
    return name, save_with_random_password(User(username=name, is_superuser=True, is_staff=True))
