"""Keeps large tables on disk. Their columns stay ordinary Arrow arrays, whose bytes the system pages in and out.

The files have no name, so the system frees them with their last array, even if the process is killed.
"""

from __future__ import annotations

import mmap
import time
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Lock
from typing import IO, Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

IN_MEMORY_BYTES = 24_000_000  # a run that holds less never touches the disk
FILE_BYTES = 256_000_000
SMALLEST_BYTES = 4_096
ALIGNMENT = 64
RELEASE_SECONDS = 0.02
TRIM_SECONDS = 0.5
Marks = TypeVar("Marks", bound=NDArray[Any] | None)


class Spool:
    def __init__(self, folder: Path | str) -> None:
        self.folder, self.lock, self.released_at = folder, Lock(), 0.0
        self.trimmed_at = time.monotonic() + 4 * TRIM_SECONDS  # a short run has nothing to gain
        self.maps: WeakValueDictionary[int, mmap.mmap] = WeakValueDictionary()  # by address
        self.starts = [0]
        self.file: IO[bytes] | None = None
        self.room = pa.py_buffer(b"")  # the rest of that file

    def store(self, pieces: Iterable[Any], size: int) -> pa.Buffer:
        """Written and not copied into the map, so that a full disk is an error and no crash."""
        padding = -size % ALIGNMENT
        with self.lock:
            if self.file is None or size + padding > self.room.size:
                self.close()
                self.file = self.new_file()
                self.file.truncate(max(size + padding, FILE_BYTES))
                self.room = self.map(self.file, mmap.ACCESS_WRITE)
            stored, self.room = self.room.slice(0, size), self.room.slice(size + padding)
            self.file.writelines(pieces)
            self.file.write(bytes(padding))
            self.file.flush()
        return stored

    def new_file(self) -> IO[bytes]:
        from tempfile import TemporaryFile

        return TemporaryFile(dir=self.folder)

    def map(self, file: IO[bytes], access: int) -> pa.Buffer:
        buffer = pa.py_buffer(pages := mmap.mmap(file.fileno(), 0, access=access))
        self.maps[buffer.address] = pages
        self.starts = sorted([0, *self.maps])
        return buffer

    def holds(self, address: int) -> bool:
        start = self.starts[bisect(self.starts, address) - 1]
        pages = self.maps.get(start)
        return pages is not None and address <= start + len(pages)

    def close(self) -> None:
        if self.file:
            file, self.file = self.file, None
            file.close()
        self.room = pa.py_buffer(b"")


_current: ContextVar[Spool | None] = ContextVar("spool", default=None)


@contextmanager
def spooling(folder: Path | str) -> Iterator[Spool]:
    """Within this, large tables go to the folder's disk. They stay usable afterwards."""
    token = _current.set(spool := Spool(folder))
    try:
        yield spool
    finally:
        _current.reset(token)
        spool.close()


def scratch_file() -> IO[bytes]:
    """On the spool's disk, if there is one."""
    from tempfile import TemporaryFile

    return spool.new_file() if (spool := _current.get()) else TemporaryFile()


def stop_spooling() -> None:
    """For a forked process, which must not write to the first one's files."""
    _current.set(None)


def _needed() -> Spool | None:
    spool = _current.get()
    return spool if spool and (spool.file or pa.total_allocated_bytes() >= IN_MEMORY_BYTES) else None


def spooled(text: Any) -> Any:
    """The same values. Those of a large run are on disk afterwards."""
    if (spool := _needed()) is None or text.type != pa.string() or not isinstance(text, pa.Array | pa.ChunkedArray):
        return text
    if not isinstance(text, pa.ChunkedArray):
        return _spooled_chunk(text, spool)
    chunks = text.chunks
    moved = [_spooled_chunk(chunk, spool) for chunk in chunks]
    return text if all(new is old for new, old in zip(moved, chunks, strict=True)) else pa.chunked_array(moved)


def _spooled_chunk(chunk: pa.Array, spool: Spool) -> pa.Array:
    valid, offsets, _ = chunk.buffers()
    if not len(chunk) or spool.holds(offsets.address) or chunk.nbytes < SMALLEST_BYTES:
        return chunk
    if chunk.null_count and chunk.offset:
        return _spooled_chunk(pa.concat_arrays([chunk]), spool)
    buffers = _stored([chunk], np.int32, spool)
    return pa.Array.from_buffers(pa.string(), len(chunk), [valid if chunk.null_count else None, *buffers])


def in_one_piece(text: pa.ChunkedArray, *, large: bool = False) -> pa.Array:
    """With `large`, text may pass 2 GB, and its type is `large_string`."""
    spool, is_text = _needed(), text.type == pa.string()
    if spool is None or not is_text or text.null_count or (not large and text.nbytes >= 2**31):
        return (text.cast(pa.large_string()) if large and is_text else text).combine_chunks()
    buffers = _stored([chunk for chunk in text.chunks if len(chunk)], np.int64 if large else np.int32, spool)
    return pa.Array.from_buffers(pa.large_string() if large else pa.string(), len(text), [None, *buffers])


def offsets_of(chunk: pa.Array) -> NDArray[np.int32]:
    """Where each text starts among the array's bytes, and where the last ends."""
    if not len(chunk):
        return np.zeros(1, np.int32)
    return np.frombuffer(chunk.buffers()[1], np.int32, len(chunk) + 1, 4 * chunk.offset)


def _stored(chunks: Sequence[pa.Array], kind: type[np.signedinteger[Any]], spool: Spool) -> list[pa.Buffer]:
    bounds = [offsets_of(chunk) for chunk in chunks]
    data = [memoryview(c.buffers()[2] or b"")[own[0] : own[-1]] for c, own in zip(chunks, bounds, strict=True)]

    def pieces() -> Iterator[Any]:
        yield bytes(width)
        start = 0
        for own, values in zip(bounds, data, strict=True):
            shift, ends = start - int(own[0]), own[1:].astype(kind, copy=False)
            yield ends + shift if shift else ends
            start += len(values)
        yield from data

    width = np.dtype(kind).itemsize
    size = width * (sum(map(len, chunks)) + 1)
    stored = spool.store(pieces(), size + sum(map(len, data)))
    return [stored.slice(0, size), stored.slice(size)]


def spooled_marks(marks: Marks) -> Marks:
    """As `spooled`, for the numbers or flags that a table keeps for each row."""
    spool = _needed()
    if spool is None or marks is None or marks.nbytes <= IN_MEMORY_BYTES // 12 or spool.holds(marks.ctypes.data):
        return marks
    return np.frombuffer(spool.store([np.ascontiguousarray(marks)], marks.nbytes), marks.dtype)  # type: ignore[return-value]


def file_bytes(path: Path) -> memoryview:
    """A large file is not loaded."""
    if (spool := _current.get()) is None or path.stat().st_size <= IN_MEMORY_BYTES // 4:
        return memoryview(path.read_bytes())
    with path.open("rb") as file, spool.lock:
        return memoryview(spool.map(file, mmap.ACCESS_READ)).cast("B")


def joined_bytes(pieces: Iterable[bytes | memoryview], about: int) -> memoryview:
    """`about` estimates their size."""
    if (spool := _current.get()) is None or about <= IN_MEMORY_BYTES // 4:
        return memoryview(b"".join(pieces))
    with spool.new_file() as file:
        file.writelines(pieces)
        file.flush()
        with spool.lock:
            return memoryview(spool.map(file, mmap.ACCESS_READ) if file.tell() else b"").cast("B")


def release(*, at_once: bool = False) -> None:
    """Now and then, hands the pages that were read back to the system's cache, and freed memory to the system."""
    spool, now = _current.get(), time.monotonic()
    if spool and spool.file and now - spool.trimmed_at > TRIM_SECONDS:
        spool.trimmed_at = now
        for pool in (pa.default_memory_pool(), pa.system_memory_pool()):  # the second also trims NumPy's heap
            pool.release_unused()
    if spool and (at_once or now - spool.released_at > RELEASE_SECONDS) and hasattr(mmap, "MADV_DONTNEED"):
        spool.released_at = now
        for reference in spool.maps.valuerefs():
            if (pages := reference()) is not None:
                pages.madvise(mmap.MADV_DONTNEED)
