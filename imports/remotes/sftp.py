"""SFTP through the guard, to a server with the pinned host key. None of this machine's SSH settings take part."""

import asyncio
import stat
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

import asyncssh
from asyncssh.public_key import get_default_public_key_algs

from imports.remotes import connections
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from imports.remotes.listing import RemoteFile, check_count
from transformations.messages.message import Message

Result = TypeVar("Result")


class HostKeyCheck(asyncssh.SSHClient):
    def __init__(self, pinned: str) -> None:
        self.pinned = pinned
        self.met: list[asyncssh.SSHKey] = []

    def validate_host_public_key(self, host: str, addr: str, port: int, key: asyncssh.SSHKey) -> bool:
        self.met.append(key)
        return self.pinned in ("", key.get_fingerprint())


class Server:
    """Its methods block, so that the caller may use the database between them."""

    client: asyncssh.SFTPClient

    def __init__(self, host: str, runner: asyncio.Runner) -> None:
        self.host, self.runner = host, runner

    def is_folder(self, path: str) -> bool:
        return self.wait(self.client.isdir(path), path)

    def files(self, folder: str, wanted: Callable[[list[str]], list[str]] = list) -> list[RemoteFile]:
        async def scan() -> list[asyncssh.SFTPName]:
            entries = []
            async for entry in self.client.scandir(folder):
                entries.append(entry)
                check_count(len(entries))
            return entries

        found, listed = [], {str(entry.filename): entry.attrs for entry in self.wait(scan(), folder)}
        for name in wanted(list(listed)):
            facts = listed[name]
            if stat.S_ISLNK(facts.permissions or 0) and self.wait(self.client.isfile(f"{folder}/{name}")):
                facts = self.wait(self.client.stat(f"{folder}/{name}"), name)
            if stat.S_ISREG(facts.permissions or stat.S_IFREG):
                found.append(RemoteFile(name, facts.size, facts.mtime))
        return found

    def file(self, path: str) -> RemoteFile:
        facts = self.wait(self.client.stat(path), path)
        return RemoteFile(path.rpartition("/")[2], facts.size, facts.mtime)

    def download(self, path: str, file: IO[bytes], max_bytes: int) -> int:
        remote = self.wait(self.client.open(path, "rb"), path)
        blocks: Any = iter(lambda: self.wait(remote.read(connections.BLOCK_BYTES), path), b"")
        size = connections.save_blocks(self.host, blocks, file, max_bytes)
        self.wait(remote.close(), path)
        return size

    def upload(self, file: IO[bytes], path: str) -> None:
        remote = self.wait(self.client.open(path, "wb"), path)
        while block := file.read(connections.BLOCK_BYTES):
            self.wait(remote.write(block), path)
        self.wait(remote.close(), path)

    def rename(self, old: str, new: str) -> None:
        """Replaces a file of that name, in one step where the server can."""

        async def replace() -> None:
            try:
                await self.client.posix_rename(old, new)
            except asyncssh.SFTPOpUnsupported:
                with suppress(asyncssh.SFTPNoSuchFile):
                    await self.client.remove(new)
                await self.client.rename(old, new)

        self.wait(replace(), new)

    def remove(self, path: str) -> None:
        self.wait(self.client.remove(path), path)

    def wait(self, call: Awaitable[Result], path: str = "") -> Result:
        try:
            return self.runner.run(asyncio.wait_for(call, connections.patience()))
        except (asyncssh.SFTPNoSuchFile, asyncssh.SFTPNoSuchPath) as error:
            raise RemoteError(Message("remote_file.missing", host=self.host, path=path)) from error
        except (asyncssh.SFTPConnectionLost, asyncssh.SFTPNoConnection, asyncssh.SFTPBadMessage) as error:
            raise connections.cut_off(self.host) from error
        except asyncssh.SFTPError as error:
            raise RemoteError(Message("remote_file", host=self.host, path=path)) from error
        except asyncssh.PermissionDenied as error:
            raise RemoteError(Message("remote_login", host=self.host), is_lasting=True) from error
        except asyncssh.ConnectionLost as error:
            raise connections.cut_off(self.host) from error
        except asyncssh.Error as error:
            raise RemoteError(Message("remote_protocol", host=self.host, protocol="SFTP")) from error


@contextmanager
def session(address: Address, seconds: float, pin: Callable[[str], None]) -> Iterator[Server]:
    """`pin` is given the server's fingerprint if the address has none yet."""
    with connections.time_limit(address.host, seconds), asyncio.Runner() as runner:
        server, check = Server(address.host, runner), HostKeyCheck(address.host_key)
        connection = server.wait(_sign_in(address, check))
        try:
            if not address.host_key:
                pin(check.met[-1].get_fingerprint())
            server.client = server.wait(connection.start_sftp_client(path_errors="surrogateescape"))
            yield server
        finally:
            connection.abort()
            runner.run(connection.wait_closed())


async def _sign_in(address: Address, check: HostKeyCheck) -> asyncssh.SSHClientConnection:
    """A server has one key of each type and shows only one, so the others are asked for before it is refused."""
    credentials = address.credentials
    key = credentials.private_key and asyncssh.import_private_key(credentials.private_key, credentials.password or None)
    algorithms = get_default_public_key_algs()
    while algorithms:
        met = len(check.met)
        try:
            return await asyncssh.connect(
                address.host,
                sock=connections.connect(address.host, address.port),
                client_factory=lambda: check,
                known_hosts=([], [], []),
                server_host_key_algs=[algorithm.decode() for algorithm in algorithms],
                username=credentials.username or "anonymous",
                password=None if key else credentials.password,
                client_keys=[key] if key else None,
                config=None,
                agent_path=None,
                gss_host=None,
                x509_trusted_certs=None,
            )
        except (asyncssh.HostKeyNotVerifiable, asyncssh.KeyExchangeFailed, asyncssh.ConnectionLost, ConnectionError):
            if not check.met or check.pinned in ("", check.met[-1].get_fingerprint()):
                raise
            if len(check.met) == met or len(check.met) > 5:
                break
            algorithms = [algorithm for algorithm in algorithms if algorithm not in check.met[-1].sig_algorithms]
    found = check.met[0].get_fingerprint()
    raise RemoteError(Message("remote_host_key", host=address.host, fingerprint=found), is_lasting=True)
