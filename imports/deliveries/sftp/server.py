"""The SSH server: who may sign in, and for how long."""

import asyncio
import logging
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import asyncssh

from imports.deliveries.sftp import keys
from imports.deliveries.sftp.blocking import in_thread
from imports.deliveries.sftp.folder import Folder
from imports.deliveries.sftp.models import Key
from imports.deliveries.sftp.session import Session

KEY_CHECK_SECONDS = 1
GRACE_SECONDS = 3
THREADS = 16

logger = logging.getLogger(__name__)

SignedIn = dict[asyncssh.SSHServerConnection, Key]


class Gate(asyncssh.SSHServer):
    """One connection. What is not allowed here, such as passwords and forwarding, asyncssh refuses."""

    def __init__(self, signed_in: SignedIn) -> None:
        self.signed_in = signed_in
        self.offered: dict[str, Key] = {}

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn

    def connection_lost(self, exc: Exception | None) -> None:
        self.signed_in.pop(self.connection, None)

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Also asked about keys that the client only names. asyncssh checks the signature afterwards."""
        if found := await in_thread(keys.find_key, username, key):
            self.offered[username] = found
        else:
            logger.info("refused the key %s from %s", key.get_fingerprint(), self._address)
        return found is not None

    async def auth_completed(self) -> None:
        key = self.signed_in[self.connection] = self.offered[self.connection.get_extra_info("username")]
        logger.info("key %s signed in from %s", key.pk, self._address)
        await in_thread(keys.note_use, key)

    def session_requested(self) -> Session:
        return Session(Folder(self.signed_in[self.connection]))

    @property
    def _address(self) -> str:
        return self.connection.get_extra_info("peername", ["?"])[0]


async def serve_until_signalled(listener: socket.socket, host_key: str) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await serve(listener, host_key, stopping)


async def serve(listener: socket.socket, host_key: str, stopping: asyncio.Event) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    signed_in: SignedIn = {}
    acceptor = await asyncssh.listen(
        sock=listener,
        server_factory=lambda: Gate(signed_in),
        server_host_keys=[asyncssh.import_private_key(host_key)],
        encoding=None,
        allow_pty=False,
        agent_forwarding=False,
        gss_host=None,
        window=2**24,  # asyncssh's 2 MB would hold a client 50 ms away to 40 MB a second
        max_pktsize=2**17,  # each packet costs Python's time
        login_timeout=60,
        keepalive_interval=30,  # by default, a client that vanishes is never noticed
    )
    while not stopping.is_set():
        with suppress(OSError):
            await _disconnect_deleted_keys(signed_in)
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), KEY_CHECK_SECONDS)
    acceptor.close()
    for connection in list(signed_in):
        connection.abort()
    if sessions := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.wait(sessions, timeout=GRACE_SECONDS)  # they keep what has arrived, for clients to resume


async def _disconnect_deleted_keys(signed_in: SignedIn) -> None:
    """The folder already refuses a deleted key. This also ends its transfers."""
    if checked := dict(signed_in):
        existing = await in_thread(keys.existing, [key.pk for key in checked.values()])
        for connection, key in checked.items():
            if key.pk not in existing:
                connection.disconnect(asyncssh.DISC_BY_APPLICATION, "This key has been deleted.")
