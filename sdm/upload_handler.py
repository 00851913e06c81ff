"""Streams a large upload to disk, but never fills the disk with it and never leaves a part of it behind."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext_lazy as _

NO_ROOM = _(
    "The server has no room on its disk for this upload, so nothing was stored. Ask your administrator for space."
)
SPARE_BYTES = 50_000_000  # the database may be on the same disk


class UploadToDisk(TemporaryFileUploadHandler):
    lacks_room = has_part = False
    to_come = 0

    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: Any, encoding: Any = None
    ) -> None:
        self.to_come = content_length

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        with self._writing():
            super().new_file(*args, **kwargs)
            self.has_part = True

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        with self._writing():
            # For each chunk, since other uploads and jobs fill the disk meanwhile.
            if shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free < self.to_come + SPARE_BYTES:
                raise OSError(errno.ENOSPC, str(NO_ROOM))
            self.file.write(raw_data)
            self.to_come -= len(raw_data)

    def file_complete(self, file_size: int) -> Any:
        with self._writing():
            whole = super().file_complete(file_size)
        self.has_part = False
        return whole

    def discard_part(self) -> None:
        """Django deletes the files that came whole, but leaves this one to the garbage collector."""
        if self.has_part:
            self.has_part = False
            with suppress(OSError):  # closing deletes it, even if its last bytes cannot be written
                self.file.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            self.lacks_room = True
            self.discard_part()
            raise MultiPartParserError(NO_ROOM) from error
