"""Opens every outgoing socket, to an address that the guard has passed, and ends it when its time is up."""

import socket
import ssl
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Timer
from typing import IO

from django.conf import settings

from imports.remotes.errors import RemoteError
from imports.remotes.guard import may_connect
from transformations.messages.message import Message

BLOCK_BYTES = 256 * 1024


class Deadline:
    """A socket's own timeout starts anew with every byte, so a server that drips would never reach it."""

    def __init__(self, seconds: float) -> None:
        self.ends_at = time.monotonic() + seconds
        self.sockets: list[socket.socket] = []  # duplicates, since TLS takes over the originals

    @property
    def seconds_left(self) -> float:
        return max(self.ends_at - time.monotonic(), 0)

    def hang_up(self) -> None:
        for connection in list(self.sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


_deadline: ContextVar[Deadline] = ContextVar("deadline")


@contextmanager
def time_limit(host: str, seconds: float) -> Iterator[None]:
    """Limits all that is done inside as a whole, and turns the network's errors into RemoteError."""
    deadline = Deadline(seconds)
    timer = Timer(seconds, deadline.hang_up)
    timer.daemon = True
    timer.start()
    token = _deadline.set(deadline)
    try:
        yield
    except Exception as error:
        if not deadline.seconds_left:  # each library has its own error for a socket that was shut under it
            raise _too_slow(host) from error
        if isinstance(error, ConnectionError | TimeoutError | EOFError | ssl.SSLError):
            raise network_error(host, error) from error
        raise
    finally:
        _deadline.reset(token)
        timer.cancel()
        for connection in deadline.sockets:
            connection.close()


def check_time(host: str) -> None:
    """Call it where the end of the data is the end of the connection, which may have been the deadline's doing."""
    if not _deadline.get().seconds_left:
        raise _too_slow(host)


def patience() -> float:
    """The seconds to wait for the server's next sign of life."""
    return max(min(float(settings.SDM_REMOTE_SILENCE_SECONDS), _deadline.get().seconds_left), 0.001)


def connect(host: str, port: int, resolved: str = "") -> socket.socket:
    """Call it inside `time_limit()`. The name is resolved once, so it cannot lead elsewhere after the check."""
    candidates = [resolved] if resolved else _resolve(host, port)
    addresses = [found for found in candidates if may_connect(host, found, settings.SDM_ALLOWED_PRIVATE_HOSTS)]
    if not addresses:
        raise RemoteError(Message("remote_refused", host=host), is_lasting=True)
    for address in addresses:
        check_time(host)
        try:
            connection = socket.create_connection((address, port), patience())
        except OSError:
            continue
        _deadline.get().sockets.append(connection.dup())
        check_time(host)
        return connection
    raise RemoteError(Message("remote_unreachable", host=host, port=port))


def network_error(host: str, error: BaseException) -> RemoteError:
    if isinstance(error, TimeoutError):
        return RemoteError(Message("remote_timeout.silent", host=host))
    if isinstance(error, ssl.SSLCertVerificationError):
        return RemoteError(Message("remote_tls.certificate", host=host, reason=error.verify_message), is_lasting=True)
    if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
        return RemoteError(Message("remote_tls", host=host))
    return cut_off(host)


def cut_off(host: str) -> RemoteError:
    return RemoteError(Message("remote_cut_off", host=host))


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise RemoteError(Message("remote_too_large", megabytes=max_bytes / 1e6), is_lasting=True)


def save_blocks(host: str, blocks: Iterable[bytes], file: IO[bytes], max_bytes: int) -> int:
    size = 0
    for block in blocks:
        size += len(block)
        check_size(size, max_bytes)
        file.write(block)
    check_time(host)
    return size


def _too_slow(host: str) -> RemoteError:
    return RemoteError(Message("remote_timeout", host=host))


def _resolve(host: str, port: int) -> list[str]:
    resolver = ThreadPoolExecutor(1)  # the system's resolver takes no timeout
    try:
        found = resolver.submit(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM).result(patience())
    except (OSError, UnicodeError) as error:
        raise RemoteError(Message("remote_unreachable.name", host=host)) from error
    finally:
        resolver.shutdown(wait=False)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))
