"""A file while it arrives: a local draft, which enters the folder only if the client closes it complete."""

import errno
import logging
import os
import shutil
from pathlib import Path
from tempfile import mkstemp

from asyncssh import FXF_APPEND, FXF_CREAT, FXF_EXCL, FXF_TRUNC
from django.conf import settings

from imports.deliveries.sftp.folder import Folder, missing
from imports.deliveries.sftp.models import Delivery, Ending
from imports.deliveries.sftp.writes import Writes
from imports.files.limits import configured_limits
from transformations.limits import in_bytes
from transformations.messages.message import Message

DISCONNECTED = Message("upload_broken.disconnected")
STOPPED = Message("upload_broken.stopped")
NOT_RESUMABLE = Message("upload_broken.not_resumable")
NOT_STORED = Message("upload_broken.not_stored")

logger = logging.getLogger(__name__)


class Incoming:
    """`write` and `resize` touch only the local disk. Everything else may wait for the database or storage."""

    def __init__(self, folder: Folder, name: str, flags: int, promised_size: int | None, block_size: int) -> None:
        finished, unfinished = folder.find(name)
        if finished and flags & FXF_EXCL:
            raise FileExistsError(errno.EEXIST, "A file of this name exists.")
        if not (finished or unfinished or flags & FXF_CREAT):
            raise missing()
        # What follows a broken-off upload continues that upload, never the earlier file.
        base = None if flags & (FXF_TRUNC | FXF_EXCL) else unfinished or finished
        self.folder, self.promised_size, self.block_size = folder, promised_size or 0, block_size
        self.limit = configured_limits().file_bytes
        self.resumes = base is not None and base is unfinished
        self.appends = bool(flags & FXF_APPEND) and not self.resumes
        self.problem = ""
        self.is_touched = False

        descriptor, path = mkstemp(prefix="sftp-", dir=settings.FILE_UPLOAD_TEMP_DIR)
        self.path, self.draft = Path(path), os.fdopen(descriptor, "r+b")
        if base and base.upload:
            with base.upload.file.open("rb") as stored:
                shutil.copyfileobj(stored, self.draft, 2**20)
        self.size = self.draft.tell()
        self.sound_size = self.size if self.resumes else 0  # up to here, the draft is the sender's file with no gap
        self.awaits_more = self.resumes
        self.writes = Writes(self.size)
        try:
            self.delivery: Delivery = folder.begin(name)
        except BaseException:
            self._discard_draft()
            raise

    def write(self, offset: int, data: bytes) -> None:
        offset = self.size if self.appends else offset
        end = offset + len(data)
        self._admit(end)
        if self.resumes and not self.is_touched and offset > self.size:
            raise self._refusal(NOT_RESUMABLE)
        self.problem = NOT_STORED  # stays if the disk is full
        self.draft.seek(offset)
        self.draft.write(data)
        self.problem = ""
        if not self.is_touched and offset <= self.size:
            self.sound_size = end
        elif offset <= self.sound_size:
            self.sound_size = max(self.sound_size, end)
        self.writes.add(offset, len(data))
        self.size, self.is_touched = max(self.size, end), True
        self.awaits_more = len(data) == self.block_size

    def resize(self, size: int) -> None:
        self._admit(size)
        self.draft.truncate(size)
        self.size, self.sound_size = size, min(self.sound_size, size)
        self.awaits_more = self.awaits_more and self.is_touched

    def read(self, offset: int, size: int) -> bytes:
        self.draft.seek(offset)
        return self.draft.read(size)

    def close(self) -> None:
        """The client closes the file. Many go on to do so after a failed write, or when their user cancels."""
        has_gaps = self.writes.bytes < self.size  # as when a client sets the size first, or writes in parallel
        if self.problem or self.awaits_more or has_gaps or self.size < self.promised_size:
            self.break_off(STOPPED)
            raise OSError(errno.EIO, self.problem or f"{STOPPED} If it had, send it again.")
        if self.size == self.promised_size:
            self.delivery.ending = Ending.AS_ANNOUNCED
        elif self.writes.end_on_full_block:
            self.delivery.ending = Ending.FULL_BLOCK
        stored = False
        try:
            self.draft.flush()
            os.fsync(self.draft.fileno())
            self.folder.finish(self.delivery, self.path)
            stored = True
            logger.info("delivery %s: received %s bytes", self.delivery.pk, self.size)
        finally:
            if not stored:
                self.problem = NOT_STORED
                self.break_off(NOT_STORED)
            self._discard_draft()

    def break_off(self, reason: str) -> None:
        try:
            is_resumable = self.sound_size and not self.problem
            if is_resumable:
                self.draft.truncate(self.sound_size)
            self.folder.break_off(self.delivery, self.problem or reason, self.path if is_resumable else None)
            logger.info("delivery %s: %s", self.delivery.pk, self.problem or reason)
        finally:
            self._discard_draft()

    def _admit(self, size: int) -> None:
        if self.problem:
            raise self._refusal(self.problem)
        if max(size, self.promised_size) > self.limit:
            raise self._refusal(Message("upload_broken.too_large", limit=in_bytes(self.limit)))

    def _refusal(self, problem: str) -> OSError:
        self.problem = problem
        return OSError(errno.EIO, problem)

    def _discard_draft(self) -> None:
        self.path.unlink(missing_ok=True)
        self.draft.close()
