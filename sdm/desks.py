"""A web process has a thread for each client, but only a few desks, each with a database connection.

A request needs a desk while Django works on it, and has none while it waits for its client to send or to read.
"""

import socket
import time
from collections.abc import Iterable
from io import BytesIO
from queue import LifoQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http.multipartparser import MultiPartParserError

from imports.jobs.workbook_downloads import PAUSE

BROKEN_OFF = "The request broke off before its end."


class Desks:
    def __init__(self, application: WSGIApplication, count: int) -> None:
        self.application = application
        self.free: LifoQueue[BaseDatabaseWrapper] = LifoQueue()  # the last one used is still connected
        for _ in range(count):
            self.free.put(desk := connection.copy())
            desk.inc_thread_sharing()
        connections.settings[DEFAULT_DB_ALIAS]["CONN_MAX_AGE"] = 0  # for any that a thread opens away from a desk

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        visit = environ["wsgi.input"] = Visit(self.free, environ)
        environ[PAUSE] = visit.pause
        try:
            # A small body is taken first, so that no view waits for it in a transaction.
            if visit.unread <= (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0):
                environ["wsgi.input"] = BytesIO(visit.receive(visit.unread))
        except MultiPartParserError:
            return _turn_away(start_response)
        had_to_wait = self.free.empty()
        visit.sit_down()
        try:
            if had_to_wait and environ["REQUEST_METHOD"] == "GET" and _has_gone(visit.client):
                return _turn_away(start_response)
            return self.application(environ, start_response)
        finally:
            visit.stand_up()


class Visit:
    """One request's use of a desk. It is also the request's body, since reading that frees the desk."""

    def __init__(self, free: "LifoQueue[BaseDatabaseWrapper]", environ: WSGIEnvironment) -> None:
        self.free, self.body = free, environ["wsgi.input"]
        self.client = environ["gunicorn.socket"]
        self.unread = int(environ.get("CONTENT_LENGTH") or 0)
        self.desk: BaseDatabaseWrapper | None = None

    def sit_down(self) -> None:
        if self.desk is None:
            connections.close_all()
            connections[DEFAULT_DB_ALIAS] = self.desk = self.free.get()

    def stand_up(self) -> None:
        if self.desk is not None:
            del connections[DEFAULT_DB_ALIAS]
            self.free.put(self.desk)
            self.desk = None

    def pause(self, seconds: float) -> bool:
        """For a view that waits for a worker, outside any transaction. Returns whether its client is still there."""
        self.stand_up()
        time.sleep(seconds)
        self.sit_down()
        return not _has_gone(self.client)

    def receive(self, size: int) -> bytes:
        """Half a form must never pass for a whole one. Django answers this error with 400."""
        try:
            data: bytes = self.body.read(size)
        except OSError as error:
            raise MultiPartParserError(BROKEN_OFF) from error
        if len(data) < size:
            raise MultiPartParserError(BROKEN_OFF)
        self.unread -= size
        return data

    def read(self, size: int) -> bytes:
        if self.desk is not None and not self.desk.in_atomic_block:
            self.stand_up()
        data = self.receive(min(size, self.unread))
        if not self.unread:
            self.sit_down()
        return data

    def readline(self, size: int) -> bytes:
        raise OSError("A large body cannot be read by lines.")


def _has_gone(client: socket.socket) -> bool:
    patience = client.gettimeout()
    client.setblocking(False)
    try:
        return not client.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    finally:
        client.settimeout(patience)


def _turn_away(start_response: StartResponse) -> list[bytes]:
    start_response("400 Bad Request", [("Content-Type", "text/plain"), ("Content-Length", str(len(BROKEN_OFF)))])
    return [BROKEN_OFF.encode()]
