"""A file in a folder of another server."""

from typing import NamedTuple

MOST_FILES = 50_000


class RemoteFile(NamedTuple):
    name: str
    size: int | None
    modified: float | None  # by the server's clock
