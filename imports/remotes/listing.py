"""A file in a folder of another server."""

from typing import NamedTuple

from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

MOST_FILES = 50_000


class RemoteFile(NamedTuple):
    name: str
    size: int | None
    modified: float | None  # by the server's clock


def check_count(count: int) -> None:
    if count > MOST_FILES:
        raise RemoteError(Message("remote_too_large.folder", most=MOST_FILES), is_lasting=True)
