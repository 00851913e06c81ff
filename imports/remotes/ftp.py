"""FTP and FTPS through the guard. It reads as the SFTP client does."""

import ftplib
import re
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from io import BytesIO
from typing import IO

from imports.remotes import connections
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from imports.remotes.listing import RemoteFile, check_count
from transformations.messages.message import Message

IMPLICIT_TLS_PORT = 990
LISTING_BYTES = 20_000_000


class Server:
    def __init__(self, address: Address, control: ftplib.FTP) -> None:
        self.host, self.control = address.host, control
        self.tls = ssl.create_default_context() if address.scheme == "ftps" else None

    def sign_in(self, address: Address) -> None:
        connection = connections.connect(self.host, address.port)
        self.peer = connection.getpeername()[0]
        is_implicit = address.port == IMPLICIT_TLS_PORT
        self._talk_over(self._encrypted(connection) if is_implicit else connection)
        self.control.getresp()
        if self.tls and not is_implicit:
            try:
                self.control.voidcmd("AUTH TLS")
            except ftplib.Error as error:
                raise RemoteError(Message("remote_tls", host=self.host), is_lasting=True) from error
            self._talk_over(self._encrypted(connection))
        try:
            self.control.login(_sent(address.credentials.username), _sent(address.credentials.password))
        except ftplib.error_perm as error:
            raise RemoteError(Message("remote_login", host=self.host), is_lasting=True) from error
        for command in [*(["PBSZ 0", "PROT P"] if self.tls else []), "TYPE I"]:
            self.control.voidcmd(command)
        with suppress(ftplib.Error):
            self.control.voidcmd("OPTS UTF8 ON")

    def is_folder(self, path: str) -> bool:
        try:
            with self._inside(path):
                return True
        except ftplib.error_perm:
            return False

    def files(self, folder: str, wanted: Callable[[list[str]], list[str]] = list) -> list[RemoteFile]:
        """`wanted` chooses among the names, since an older server has to be asked about each file."""
        with self._about(folder), self._inside(folder):
            try:
                lines = self._lines("MLSD")
            except ftplib.error_perm:
                return self._files_one_by_one(wanted)
        found = {}
        for listed, _, name in (line.partition(" ") for line in lines):
            facts = dict(fact.partition("=")[::2] for fact in listed.lower().split(";"))
            if facts.get("type") == "file":
                found[name] = RemoteFile(name, _number(facts.get("size", "")), _time(facts.get("modify", "")))
        return [found[name] for name in wanted(list(found))]

    def file(self, path: str) -> RemoteFile:
        with self._about(path):
            size = _number(self.control.sendcmd(f"SIZE {_sent(path)}")[4:].strip())
        modified = None
        with suppress(ftplib.error_perm):
            modified = _time(self.control.sendcmd(f"MDTM {_sent(path)}")[4:])
        return RemoteFile(path.rpartition("/")[2], size, modified)

    def download(self, path: str, file: IO[bytes], max_bytes: int) -> int:
        with self._about(path):
            return self._transfer(f"RETR {_sent(path)}", file, max_bytes)

    def _files_one_by_one(self, wanted: Callable[[list[str]], list[str]]) -> list[RemoteFile]:
        names, found = [], []
        with suppress(ftplib.error_perm):  # how some servers say that a folder is empty
            names = self._lines("NLST")
        for name in wanted(names):
            if not self.is_folder(name):
                found.append(self.file(name))
        return found

    def _lines(self, command: str) -> list[str]:
        self._transfer(command, listing := BytesIO(), LISTING_BYTES)
        check_count(len(lines := listing.getvalue().splitlines()))
        return [line.decode(errors="surrogateescape") for line in lines if line]

    def _transfer(self, command: str, file: IO[bytes], max_bytes: int) -> int:
        """Only the port is taken from the passive answer. The address is the one that the guard has passed."""
        port = self.control.makepasv()[1]
        with connections.connect(self.host, port, self.peer) as connection:
            if not self.control.sendcmd(command).startswith("1"):
                self.control.getresp()  # some servers send a 2xx first
            with self._encrypted(connection) as data:
                blocks = iter(lambda: data.recv(connections.BLOCK_BYTES), b"")
                size = connections.save_blocks(self.host, blocks, file, max_bytes)
                if isinstance(data, ssl.SSLSocket):
                    with suppress(OSError):
                        data.unwrap()
        try:
            self.control.voidresp()
        except ftplib.Error as error:
            raise connections.cut_off(self.host) from error
        return size

    def _encrypted(self, connection: socket.socket) -> socket.socket:
        """Many servers take a data connection only if it resumes the control connection's session."""
        session = getattr(self.control.sock, "session", None)
        return self.tls.wrap_socket(connection, server_hostname=self.host, session=session) if self.tls else connection

    def _talk_over(self, connection: socket.socket) -> None:
        self.control.sock, self.control.af = connection, connection.family
        self.control.file = connection.makefile("r", encoding=self.control.encoding)

    @contextmanager
    def _inside(self, folder: str) -> Iterator[None]:
        before = self.control.pwd()
        self.control.cwd(_sent(folder))
        yield
        self.control.cwd(before)

    @contextmanager
    def _about(self, path: str) -> Iterator[None]:
        try:
            yield
        except ftplib.error_perm as error:
            raise RemoteError(Message("remote_file.unknown", host=self.host, path=path)) from error


@contextmanager
def session(address: Address, seconds: float) -> Iterator[Server]:
    with connections.time_limit(address.host, seconds), closing(ftplib.FTP(encoding="latin-1")) as control:
        try:
            server = Server(address, control)
            server.sign_in(address)
            yield server
        except ftplib.error_temp as error:
            raise RemoteError(Message("remote_status", host=address.host, status=str(error)[:3])) from error
        except ftplib.Error as error:
            raise RemoteError(Message("remote_protocol", host=address.host, protocol="FTP")) from error


def _sent(text: str) -> str:
    """As UTF-8, and a listed name as the very bytes that the server has."""
    return text.encode(errors="surrogateescape").decode("latin-1")


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


def _time(text: str) -> float | None:
    try:
        return datetime.strptime(text[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC).timestamp()
    except ValueError:
        return None
