"""Answers one SFTP session's requests from a Folder. No path from a client ever reaches the machine's own files."""

import logging
import secrets
import stat
import time
from collections.abc import AsyncIterator
from typing import IO, Any

import asyncssh
from asyncssh import SFTPAttrs, SFTPName, SFTPPermissionDenied
from django.utils.translation import gettext as _

from imports.deliveries.sftp import names
from imports.deliveries.sftp.blocking import in_thread
from imports.deliveries.sftp.folder import Folder, missing
from imports.deliveries.sftp.incoming import DISCONNECTED, Incoming
from imports.deliveries.sftp.models import Delivery

MAX_OPEN_FILES = 64

logger = logging.getLogger(__name__)


class Outgoing:
    """A file that the client downloads."""

    def __init__(self, delivery: Delivery) -> None:
        if delivery.upload is None:
            raise missing()
        self.delivery, self.size = delivery, delivery.size
        self.file: IO[bytes] = delivery.upload.file.open("rb")

    def read(self, offset: int, size: int) -> bytes:
        self.file.seek(min(offset, self.size))
        return self.file.read(size)

    def close(self) -> None:
        self.file.close()


class Operations(asyncssh.SFTPServer):
    def __init__(self, channel: asyncssh.SSHServerChannel, folder: Folder) -> None:
        super().__init__(channel)
        self.folder = folder
        self.open_files: set[Incoming | Outgoing] = set()
        # On Ctrl-C, OpenSSH closes half a file just as it would a whole one, but only ever after a full block of the
        # size that we ask for. A whole file all but never ends there, and if it does, the next session's size differs.
        self.block_size = 200_001 + 2 * secrets.randbelow(30_000)

    def map_path(self, path: bytes) -> bytes:
        """Every inherited operation, such as making links and folders, starts here."""
        raise SFTPPermissionDenied(_("Only plain files in /export are possible: no folders and no links."))

    def realpath(self, path: bytes) -> bytes:
        return names.absolute(path)

    async def open(self, path: bytes, pflags: int, attrs: SFTPAttrs) -> Incoming | Outgoing:
        name = names.file_name(path)
        if len(self.open_files) >= MAX_OPEN_FILES:
            raise asyncssh.SFTPFailure(f"A session may have at most {MAX_OPEN_FILES} files open.")
        file: Incoming | Outgoing
        if pflags & (asyncssh.FXF_WRITE | asyncssh.FXF_APPEND):
            file = await in_thread(Incoming, self.folder, name, pflags, attrs.size, self.block_size)
        else:
            file = await in_thread(Outgoing, await self._find(path))
        self.open_files.add(file)
        return file

    async def read(self, file_obj: Any, offset: int, size: int) -> bytes:
        return await in_thread(file_obj.read, offset, size)

    def write(self, file_obj: Any, offset: int, data: bytes) -> int:
        _writable(file_obj).write(offset, data)
        return len(data)

    def fsync(self, file_obj: Any) -> None:
        """Closing does it."""

    async def close(self, file_obj: Any) -> None:
        self.open_files.remove(file_obj)
        await in_thread(file_obj.close)

    async def abandon_open_files(self) -> None:
        while self.open_files:
            file = self.open_files.pop()
            try:
                await (in_thread(file.break_off, DISCONNECTED) if isinstance(file, Incoming) else in_thread(file.close))
            except OSError as error:
                logger.warning("delivery %s: its part could not be kept: %s", file.delivery.pk, error)

    def exit(self) -> None:
        self.channel.exit(0)  # without a status, scp reports a failure

    async def lstat(self, path: bytes) -> SFTPAttrs:
        return _folder_attributes() if names.is_folder(path) else _attributes(await self._find(path))

    async def stat(self, path: bytes) -> SFTPAttrs:
        # OpenSSH's `reput` asks here where to go on. Other clients take this size for that of a download.
        if not names.is_folder(path) and "OpenSSH" in self.channel.get_extra_info("client_version"):
            return _attributes(await self._find(path, unfinished_first=True))
        return await self.lstat(path)

    def fstat(self, file_obj: Any) -> SFTPAttrs:
        attributes = _attributes(file_obj.delivery)
        attributes.size = file_obj.size
        return attributes

    async def setstat(self, path: bytes, attrs: SFTPAttrs) -> None:
        """Owners and permissions mean nothing here, but refusing them would make clients report a failed upload."""
        if names.is_folder(path):
            return
        name = names.file_name(path)
        for file in self.open_files:
            if isinstance(file, Incoming) and file.delivery.name == name:
                return self.fsetstat(file, attrs)
        delivery = await self._find(path)
        if attrs.size not in (None, delivery.size):
            raise SFTPPermissionDenied(_("A delivered file cannot be cut. Send it again."))
        if attrs.mtime is not None:
            await in_thread(self.folder.set_time, delivery, attrs.mtime)

    def fsetstat(self, file_obj: Any, attrs: SFTPAttrs) -> None:
        if attrs.size is not None:
            _writable(file_obj).resize(attrs.size)
        if attrs.mtime is not None:
            _writable(file_obj).delivery.client_time = attrs.mtime

    async def scandir(self, path: bytes) -> AsyncIterator[SFTPName]:
        if not names.is_folder(path):
            raise missing()
        for name in (b".", b".."):
            yield SFTPName(name, attrs=_folder_attributes())
        if names.absolute(path) == names.ROOT:
            yield SFTPName(b"export", attrs=_folder_attributes())
        else:
            for delivery in await in_thread(self.folder.listing):
                yield SFTPName(delivery.name.encode(), attrs=_attributes(delivery))

    def format_user(self, uid: int | None) -> str:
        return names.username(self.folder.organization_id, self.folder.supplier_id)

    def format_group(self, gid: int | None) -> str:
        return "sdm"

    async def remove(self, path: bytes) -> None:
        await in_thread(self.folder.remove, names.file_name(path))

    async def rename(self, oldpath: bytes, newpath: bytes) -> None:
        await in_thread(self.folder.rename, names.file_name(oldpath), names.file_name(newpath))

    posix_rename = rename

    async def _find(self, path: bytes, unfinished_first: bool = False) -> Delivery:
        finished, unfinished = await in_thread(self.folder.find, names.file_name(path))
        if found := (unfinished or finished) if unfinished_first else (finished or unfinished):
            return found
        raise missing()


def _writable(file: Incoming | Outgoing) -> Incoming:
    if not isinstance(file, Incoming):
        raise SFTPPermissionDenied(_("This file was opened for reading."))
    return file


def _attributes(delivery: Delivery) -> SFTPAttrs:
    seconds = int(delivery.arrived_at.timestamp()) if delivery.client_time is None else delivery.client_time
    return SFTPAttrs(size=delivery.size, permissions=stat.S_IFREG | 0o644, atime=seconds, mtime=seconds, nlink=1)


def _folder_attributes() -> SFTPAttrs:
    now = int(time.time())
    return SFTPAttrs(size=0, permissions=stat.S_IFDIR | 0o755, atime=now, mtime=now, nlink=1)
