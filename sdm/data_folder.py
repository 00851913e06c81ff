"""Makes the data folder and the secret key and databases in it, all private to their owner."""

import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def prepare(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    # A sticky folder, such as /tmp itself, is shared on purpose and not ours to close.
    if status.st_uid == os.getuid() and status.st_mode & 0o077 and not status.st_mode & stat.S_ISVTX:
        folder.chmod(0o700)
    (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    return folder


def database_file(path: Path) -> Path:
    """SQLite would make it readable by all, which matters in a shared folder. Its side files copy its mode."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return path


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes which start together all read the same, whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(64))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
