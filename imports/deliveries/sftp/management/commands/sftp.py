"""`sftp`: the SFTP server alone."""

import asyncio
import logging
import socket
import time
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from imports.deliveries.sftp import keys, server
from imports.deliveries.sftp.listening import CannotListen, listen
from imports.deliveries.sftp.models import Host

RETRY_SECONDS = 2

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run the SFTP server on SDM_SFTP_BIND and SDM_SFTP_PORT."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--wait-for-port", action="store_true", help="keep trying while the port is taken")
        parser.add_argument("--fd", type=int, help=SUPPRESS)  # a port that `serve` has opened

    def handle(self, *args: Any, wait_for_port: bool, fd: int | None, **options: Any) -> None:
        if not settings.SDM_SFTP_PORT:
            raise CommandError("SFTP is turned off, because SDM_SFTP_PORT is 0.")
        host = keys.host()
        listener = self._listen(wait_for_port) if fd is None else socket.socket(fileno=fd)
        Host.objects.update(problem="")
        connection.close()
        logger.info("SFTP listens on %s port %s, host key %s", *listener.getsockname()[:2], host.fingerprint)
        asyncio.run(server.serve_until_signalled(listener, host.private_key))

    def _listen(self, wait_for_port: bool) -> socket.socket:
        reported = False
        while True:
            try:
                return listen()
            except CannotListen as problem:
                if not wait_for_port:
                    raise CommandError(problem) from problem
                if not reported:
                    logger.warning("%s Everything else works.", problem)
                    reported = bool(Host.objects.update(problem=str(problem)))
            time.sleep(RETRY_SECONDS)
