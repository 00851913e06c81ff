"""Keeps large tables on disk. Their columns stay ordinary Arrow arrays, whose bytes the system pages in and out."""

from __future__ import annotations

import mmap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from transformations.table.spool_files import Spool, write_pieces

IN_MEMORY_BYTES = 24_000_000  # a run that holds less never touches the disk
SMALLEST_BYTES = 4_096
Marks = TypeVar("Marks", bound=NDArray[Any] | None)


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
    return spool if spool and (spool.is_used or pa.total_allocated_bytes() >= IN_MEMORY_BYTES) else None


def spooled(text: Any) -> Any:
    """The same values. Those of a large run are on disk afterwards."""
    if (spool := _needed()) is None or text.type != pa.string() or not isinstance(text, pa.Array | pa.ChunkedArray):
        return text
    if not isinstance(text, pa.ChunkedArray):
        return _spooled_chunk(text, spool)
    if id(text) not in spool.columns:
        chunks = text.chunks
        moved = [_spooled_chunk(chunk, spool) for chunk in chunks]
        text = text if all(new is old for new, old in zip(moved, chunks, strict=True)) else pa.chunked_array(moved)
        spool.columns[id(text)] = text
    return text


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
    if spool is None or marks is None or len(marks) <= IN_MEMORY_BYTES // 12 or spool.holds(marks.ctypes.data):
        return marks
    return np.frombuffer(spool.store([np.ascontiguousarray(marks)], marks.nbytes), marks.dtype)  # type: ignore[return-value]


def spooled_field(field: pa.ChunkedArray) -> pa.ChunkedArray:
    """As `spooled`, for part of a stored table, which also has numbers for each row."""
    if (spool := _needed()) is None or not pa.types.is_integer(field.type) or field.null_count:
        return spooled(field)
    stored = spool.store((part.to_numpy() for part in field.chunks if len(part)), len(field) * field.type.byte_width)
    return pa.chunked_array([pa.Array.from_buffers(field.type, len(field), [None, stored])])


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
        write_pieces(file, pieces)
        file.flush()
        with spool.lock:
            return memoryview(spool.map(file, mmap.ACCESS_READ) if file.tell() else b"").cast("B")


def release(*, at_once: bool = False) -> None:
    """Now and then, hands the pages that were read back to the system's cache, and freed memory to the system."""
    if spool := _current.get():
        spool.release(at_once=at_once)
