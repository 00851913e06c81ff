"""IMAP through the guard. It only reads: no message is marked, moved or deleted."""

import imaplib
import re
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from imap_tools import AND, BaseMailBox
from imap_tools.errors import ImapToolsError, MailboxFolderSelectError

from imports.remotes import connections
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from imports.remotes.guard import is_public
from transformations.messages.message import Message

ANSWER_BYTES = 20_000_000  # beside a message


class Letter(NamedTuple):
    content: bytes  # only the headers, if it is too large
    arrived_at: datetime
    is_too_large: bool


class Client(imaplib.IMAP4):
    def __init__(self, address: Address, max_bytes: int) -> None:
        self.address, self.max_bytes, self.received = address, max_bytes, 0
        super().__init__(address.host, address.port)

    def _create_socket(self, timeout: Any) -> socket.socket:
        connection = connections.connect(self.host, self.port)
        if self.address.scheme == "imaps":
            return ssl.create_default_context().wrap_socket(connection, server_hostname=self.host)
        return connection

    def send(self, data: Any) -> None:
        self.received = 0
        super().send(data)

    def read(self, size: int) -> bytes:
        self._count(size)
        return super().read(size)

    def readline(self) -> bytes:
        self._count(len(line := super().readline()))
        return line

    def _count(self, size: int) -> None:
        """imaplib would keep whatever the server sends."""
        self.received += size
        connections.check_size(self.received, self.max_bytes + ANSWER_BYTES)


class Folder(BaseMailBox):
    def __init__(self, client: Client) -> None:
        self.guarded = client
        super().__init__()

    def _get_mailbox_client(self) -> Client:
        return self.guarded

    def open(self, address: Address) -> None:
        host, credentials, name = address.host, address.credentials, address.path.strip("/") or "INBOX"
        if address.scheme == "imap" and "STARTTLS" in self.client.capabilities:
            self.client.starttls(ssl.create_default_context())
        elif address.scheme == "imap" and is_public(self.client.sock.getpeername()[0]):
            raise RemoteError(Message("remote_tls", host=host), is_lasting=True)
        sign_in = self.login if (credentials.username + credentials.password).isascii() else self.login_utf8
        try:
            sign_in(credentials.username, credentials.password, initial_folder=None)
        except imaplib.IMAP4.abort:
            raise
        except (ImapToolsError, imaplib.IMAP4.error) as error:
            raise RemoteError(Message("remote_login", host=host), is_lasting=True) from error
        try:
            self.folder.set(name, readonly=True)
        except MailboxFolderSelectError as error:
            raise RemoteError(Message("remote_file.missing", host=host, path=name), is_lasting=True) from error
        self.validity = repr(self.client.response("UIDVALIDITY")[1])  # when it changes, all messages have new numbers

    def numbers_after(self, last: int, since: date) -> list[int]:
        found = self.uids(f"UID {last + 1}:* {AND(date_gte=since)}")
        return sorted(number for number in map(int, found) if number > last)  # "9:*" always includes the last one

    def letter(self, number: int) -> Letter | None:
        """None if it has just been deleted."""
        facts = b" ".join(part for part in self._fetch(number, "RFC822.SIZE INTERNALDATE") if isinstance(part, bytes))
        if not (size := re.search(rb"RFC822\.SIZE ([0-9]{1,18})", facts)):
            return None
        is_too_large, arrived = int(size[1]) > self.guarded.max_bytes, imaplib.Internaldate2tuple(facts)
        parts = self._fetch(number, "BODY.PEEK[HEADER]" if is_too_large else "BODY.PEEK[]")
        if (content := next((part[1] for part in parts if isinstance(part, tuple)), None)) is None:
            raise connections.cut_off(self.guarded.host)
        return Letter(content, datetime.fromtimestamp(time.mktime(arrived or time.localtime()), UTC), is_too_large)

    def _fetch(self, number: int, items: str) -> list[Any]:
        status, parts = self.client.uid("FETCH", str(number), f"({items})")
        if status != "OK":
            raise imaplib.IMAP4.error
        return parts


@contextmanager
def session(address: Address, seconds: float, max_bytes: int) -> Iterator[Folder]:
    with connections.time_limit(address.host, seconds):
        try:
            client = Client(address, max_bytes)
            try:
                (folder := Folder(client)).open(address)
                yield folder
                with suppress(imaplib.IMAP4.error, OSError):
                    client.logout()
            finally:
                with suppress(OSError):
                    client.shutdown()
        except imaplib.IMAP4.abort as error:
            raise connections.network_error(address.host, error.__context__ or error) from error
        except (imaplib.IMAP4.error, ImapToolsError) as error:
            raise RemoteError(Message("remote_protocol", host=address.host, protocol="IMAP")) from error
