"""Moves files between Django's storage, which may be remote, and the local paths that the engine needs."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

WORKSPACE_SUFFIX = ".workspace"
SYNCED_AT_ONCE = 16


class _MovableFile(File):
    """Local storage renames such a file into place: no copy, and no reader ever sees half of it."""

    def temporary_file_path(self) -> str | None:
        return self.name


@contextmanager
def _opened(file_or_folder: Path) -> Iterator[int]:
    descriptor = os.open(file_or_folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _locked(folder: Path, wait: bool = True) -> Iterator[None]:
    """Among all threads and processes of this machine. The kernel lifts the lock when its holder dies."""
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def workspace() -> Iterator[Path]:
    """A scratch folder. It gets its suffix once it is locked, so one with the suffix and no lock is abandoned."""
    new = Path(mkdtemp(dir=settings.FILE_UPLOAD_TEMP_DIR))
    with _locked(new):
        folder = new.rename(new.with_suffix(WORKSPACE_SUFFIX))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def delete_abandoned_temporary_files() -> None:
    """A killed process leaves its workspace or half an upload behind."""
    oldest_in_use = time.time() - settings.SDM_MAX_JOB_SECONDS - 3600
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        with suppress(FileNotFoundError, BlockingIOError):
            if path.suffix == WORKSPACE_SUFFIX:
                with _locked(path, wait=False):
                    shutil.rmtree(path)
            elif path.stat().st_mtime < oldest_in_use:
                (shutil.rmtree if path.is_dir() else os.remove)(path)


def local_path(name: str, spare: Path) -> Path:
    """Where a stored file can be read: in place if storage is local, else copied to `spare`."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    with default_storage.open(name) as stored, spare.open("wb") as copy:
        shutil.copyfileobj(stored, copy)
    return spare


def save(name: str, file: File) -> str:
    """Returns the name that it got, once it is on disk: a row that outlives a power cut must find its file."""
    _sync_stored([saved_as := default_storage.save(name, file)])
    return saved_as


def move_in(path: Path, name: str) -> None:
    move_all_in({path: name})


def move_folder_in(folder: Path, name: str) -> None:
    files = (path for path in folder.rglob("*") if path.is_file())
    move_all_in({path: f"{name}/{path.relative_to(folder).as_posix()}" for path in files})


def move_all_in(names: Mapping[Path, str]) -> None:
    """Stores each file under exactly its name. If another process was first, its file stays."""
    if isinstance(default_storage, FileSystemStorage):
        _sync(names)  # so that a power cut leaves no empty file, which would then count as the first
    for path, name in names.items():
        with path.open("rb") as file:
            saved_as = default_storage.save(name, _MovableFile(file, str(path)))
        if saved_as != name:
            default_storage.delete(saved_as)
    _sync_stored(names.values())


def _sync_stored(names: Iterable[str]) -> None:
    """The files, and once each the folders that lead to them."""
    if isinstance(default_storage, FileSystemStorage):
        parts = {part for name in map(PurePosixPath, names) for part in (name, *name.parents)}
        _sync(Path(default_storage.path(str(part))) for part in parts)


def _sync(paths: Iterable[Path]) -> None:
    """A disk serves many such requests in the time of one."""

    def sync(path: Path) -> None:
        with _opened(path) as descriptor:
            os.fsync(descriptor)

    with ThreadPoolExecutor(SYNCED_AT_ONCE) as pool:
        list(pool.map(sync, paths))


def delete_folder(name: str) -> None:
    try:
        folders, files = default_storage.listdir(name)
    except FileNotFoundError:
        return
    for folder in folders:
        delete_folder(f"{name}/{folder}")
    for file in files:
        default_storage.delete(f"{name}/{file}")
    default_storage.delete(name)
