"""An SSH session that offers SFTP and nothing else. Only this module relies on asyncssh's private names."""

from contextlib import suppress
from typing import Any, cast

import asyncssh
from asyncssh.sftp import MAX_SFTP_PACKET_LEN, SFTPLimits, SFTPServerHandler
from asyncssh.stream import SSHServerStreamSession

from imports.deliveries.sftp.folder import Folder
from imports.deliveries.sftp.operations import MAX_OPEN_FILES, Operations

SFTP_VERSION = 3  # the one that every client speaks
EXTENSIONS = (b"posix-rename@openssh.com", b"fsync@openssh.com", b"limits@openssh.com")


class Handler(SFTPServerHandler):
    _server: Operations
    _extensions = [entry for entry in SFTPServerHandler._extensions if entry[0] in EXTENSIONS]

    async def _cleanup(self, exc: Exception | None) -> None:
        """asyncssh would now close the open files exactly as if the client had, and so deliver half a file."""
        self._file_handles.clear()
        await self._server.abandon_open_files()
        await super()._cleanup(exc)

    async def _process_limits(self, packet: Any) -> SFTPLimits:
        return SFTPLimits(MAX_SFTP_PACKET_LEN, 2**18, self._server.block_size, MAX_OPEN_FILES)

    _packet_handlers = {
        request: handler
        for request, handler in SFTPServerHandler._packet_handlers.items()
        if isinstance(request, int) or request in EXTENSIONS
    } | {b"limits@openssh.com": cast(Any, _process_limits)}


class Session(SSHServerStreamSession[bytes]):
    def __init__(self, folder: Folder) -> None:
        super().__init__(None)  # with no factory, it refuses shells and commands
        self.folder = folder

    def subsystem_requested(self, subsystem: str) -> bool:
        return subsystem == "sftp"

    def session_started(self) -> None:
        channel = cast(asyncssh.SSHServerChannel, self._chan)
        channel.get_connection().create_task(self._serve(channel))

    async def _serve(self, channel: asyncssh.SSHServerChannel) -> None:
        operations = Operations(channel, self.folder)
        reader, writer = asyncssh.SSHReader(self, channel), asyncssh.SSHWriter(self, channel)
        try:
            with suppress(EOFError):  # the client left before its first request
                await Handler(operations, reader, writer, SFTP_VERSION).run()
        finally:
            await operations.abandon_open_files()
            channel.close()
