"""Storage in an S3 bucket, made to behave as local files do. Needs the extra `s3`."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

READ_AHEAD_BYTES = 2**21


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """Whatever copes with a failing disk then copes with a failing bucket."""
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        code = error.response.get("Error", {}).get("Code") if isinstance(error, ClientError) else None
        raise OSError(errno.EIO, f"S3 storage failed: {code or type(error).__name__}") from error


class _Ranges(io.RawIOBase):
    """Fetches only the bytes that are read. The library's own file would load the whole object into memory."""

    def __init__(self, client: Any, bucket: str, key: str, size: int) -> None:
        self._client, self._object, self._size = client, {"Bucket": bucket, "Key": key}, size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        content = self._fetch(len(buffer))
        buffer[: len(content)] = content
        return len(content)

    def readall(self) -> bytes:
        return self._fetch(self._size)

    @_as_os_errors()
    def _fetch(self, length: int) -> bytes:
        end = min(self._position + length, self._size)
        if end <= self._position:
            return b""
        content = self._client.get_object(**self._object, Range=f"bytes={self._position}-{end - 1}")["Body"].read()
        self._position += len(content)
        return content


class BucketStorage(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        config = Config(
            connect_timeout=5,
            retries={"mode": "standard", "total_max_attempts": 3},
            request_checksum_calculation="when_required",  # many S3-compatible servers refuse the newer checksums
        )
        return super().get_default_settings() | {"client_config": config}

    @_as_os_errors()
    def _open(self, name: str, mode: str = "rb") -> File:
        ranges = _Ranges(self.connection.meta.client, self.bucket_name, self._normalize_name(name), self.size(name))
        return File(io.BufferedReader(ranges, READ_AHEAD_BYTES), name)

    _save = _as_os_errors()(S3Storage._save)
    delete = _as_os_errors()(S3Storage.delete)
    exists = _as_os_errors()(S3Storage.exists)
    listdir = _as_os_errors()(S3Storage.listdir)
    size = _as_os_errors()(S3Storage.size)
