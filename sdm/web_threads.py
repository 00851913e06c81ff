"""Gunicorn's threads, one for each connection, and how long they wait for a client that has fallen silent."""

import logging
import socket
import struct
from contextlib import suppress
from typing import Any

from gunicorn import util
from gunicorn.workers.gthread import ThreadWorker

from sdm.logs import without_secrets
from transformations.table.memory import handing_back


class Threads(ThreadWorker):
    """Gunicorn has no such timeout. Its own `timeout` is for a whole process that hangs."""

    def handle(self, conn: Any) -> Any:
        # For the headers. Gunicorn lifts Python's own timeout before it reads them, but not the kernel's.
        conn.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", self.app.idle_seconds, 0))
        stays_open = super().handle(conn)
        if not stays_open:
            # Gunicorn would wait for the client's goodbye in the one thread that accepts all connections.
            with suppress(OSError):
                util.close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)
        return stays_open

    def handle_request(self, req: Any, conn: Any) -> Any:
        conn.sock.settimeout(self.app.idle_seconds)
        with handing_back():
            return super().handle_request(req, conn)


def is_worth_logging(record: logging.LogRecord) -> bool:
    """A silent client is no fault of the server. Gunicorn has a formatter of its own, so secrets are hidden here."""
    record.msg, record.args = without_secrets(record.getMessage()), ()
    return not (record.exc_info and isinstance(record.exc_info[1], TimeoutError | BlockingIOError))
