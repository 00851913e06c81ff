"""HTTP through the guard. No proxy, cookie or .netrc takes part, and credentials stay with their own server."""

import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPException, IncompleteRead
from string import punctuation
from typing import IO
from urllib.parse import quote, urljoin

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from imports.remotes import connections
from imports.remotes.addresses import Address, split_address
from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

REDIRECTS = (301, 302, 303, 307, 308)
PASSING = (404, 408, 409, 423, 425, 429)  # a file is often missing just while it is replaced


class Guarded:
    """Mixes into any of urllib3's connections."""

    host: str
    port: int

    def _new_conn(self) -> socket.socket:
        return connections.connect(self.host, self.port)


class GuardedHttp(Guarded, HTTPConnection):
    pass


class GuardedHttps(Guarded, HTTPSConnection):
    pass


@dataclass
class Answer:
    address: Address  # after the redirects
    response: urllib3.BaseHTTPResponse

    @property
    def status(self) -> int:
        return self.response.status

    @property
    def headers(self) -> Mapping[str, str]:
        return self.response.headers

    @property
    def has_marked_end(self) -> bool:
        """Otherwise a body that breaks off looks like a whole one. Ask before reading it."""
        return self.response.length_remaining is not None or self.response.chunked

    def check(self) -> None:
        host, status = self.address.host, self.status
        if status in (401, 403):
            raise RemoteError(Message("remote_login.http", host=host, status=status), is_lasting=True)
        if not 200 <= status < 300:
            key = "remote_status.missing" if status in (404, 410) else "remote_status"
            raise RemoteError(Message(key, host=host, status=status), status < 500 and status not in PASSING)

    def save(self, file: IO[bytes], max_bytes: int) -> int:
        """Writes the body, and returns its size."""
        connections.check_size(self.response.length_remaining or 0, max_bytes)
        blocks = self.response.stream(connections.BLOCK_BYTES)
        return connections.save_blocks(self.address.host, blocks, file, max_bytes)


@contextmanager
def request(
    method: str,
    address: Address,
    body: bytes | IO[bytes] | None = None,
    headers: Mapping[str, str] | None = None,
    seconds: float = 30,
    redirects: int = 0,
) -> Iterator[Answer]:
    """`seconds` covers all redirects and the reading of the body. Follow redirects only without a body."""
    target = _checked(address.url, Address(""))
    with connections.time_limit(target.host, seconds):
        for _ in range(redirects + 1):
            signed = _authorization(address) if _is_same_server(address, target) else {}
            with _exchange(method, target, body, {"User-Agent": "SDM", **signed, **(headers or {})}) as response:
                if not (redirects and response.status in REDIRECTS and "Location" in response.headers):
                    yield Answer(target, response)
                    return
            previous, target = target, _checked(_location(response), target)
            if (previous.scheme, target.scheme) == ("https", "http"):
                raise RemoteError(Message("remote_redirect.unencrypted", host=previous.host), is_lasting=True)
        raise RemoteError(Message("remote_redirect", host=address.host), is_lasting=True)


@contextmanager
def _exchange(
    method: str, target: Address, body: bytes | IO[bytes] | None, headers: dict[str, str]
) -> Iterator[urllib3.BaseHTTPResponse]:
    host, port, patience = target.host, target.port, connections.patience()
    connection = (
        GuardedHttps(host, port, timeout=patience, ssl_context=ssl.create_default_context())
        if target.scheme == "https"
        else GuardedHttp(host, port, timeout=patience)
    )
    try:
        with closing(connection):
            path = urllib3.util.parse_url(target.url).request_uri
            connection.request(method, path, body, headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                yield response
    except urllib3.exceptions.TimeoutError as error:
        raise connections.network_error(host, TimeoutError()) from error
    except (urllib3.exceptions.HTTPError, IncompleteRead, ConnectionError) as error:
        raise connections.cut_off(host) from error
    except HTTPException as error:
        raise RemoteError(Message("remote_protocol", host=host, protocol="HTTP")) from error


def _location(response: urllib3.BaseHTTPResponse) -> str:
    """Headers are read as Latin-1. The address keeps the bytes that the server sent."""
    return quote(response.headers["Location"], safe=punctuation, encoding="latin-1")


def _checked(location: str, base: Address) -> Address:
    try:
        return Address(split_address(urljoin(base.url, location), ("http", "https")).geturl())
    except ValueError:
        raise RemoteError(Message("remote_address"), is_lasting=True) from None


def _is_same_server(first: Address, second: Address) -> bool:
    origins = [(address.scheme, address.port) for address in (first, second)]
    return first.host == second.host and (origins[0] == origins[1] or origins == [("http", 80), ("https", 443)])


def _authorization(address: Address) -> dict[str, str]:
    credentials = address.credentials
    if credentials.token:
        return {"Authorization": f"Bearer {credentials.token}"}
    if credentials.username or credentials.password:
        return {
            "Authorization": "Basic " + b64encode(f"{credentials.username}:{credentials.password}".encode()).decode()
        }
    return {}
