"""The mapped files of one run.

They have no name, so the system frees them with their last array, even if the process is killed.
"""

from __future__ import annotations

import mmap
import time
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import IO, Any
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa

from transformations.table.memory import trim_heaps

FILE_BYTES = 256_000_000
ALIGNMENT = 64
WRITE_BYTES = 262_144
REUSED_BYTES = 16_000_000
RELEASE_SECONDS = 0.015
TRIM_SECONDS = 0.5


@dataclass
class Tail:
    """A file that is still being filled."""

    file: IO[bytes]
    room: pa.Buffer


class Spool:
    def __init__(self, folder: Path | str) -> None:
        self.folder, self.lock, self.released_at = folder, Lock(), 0.0
        self.trimmed_at = time.monotonic() + 4 * TRIM_SECONDS  # a short run has nothing to gain
        self.maps: WeakValueDictionary[int, mmap.mmap] = WeakValueDictionary()  # by address
        self.starts = [0]
        self.columns: WeakValueDictionary[int, pa.ChunkedArray] = WeakValueDictionary()  # those stored, by identity
        self.tails: list[Tail] = []  # each thread takes one, since the system lets only one write to a file
        self.is_used = False

    def store(self, pieces: Iterable[Any], size: int) -> pa.Buffer:
        """Written and not copied into the map, so that a full disk is an error and no crash."""
        padding = -size % ALIGNMENT
        tail = self._take_tail(size + padding)
        try:
            write_pieces(tail.file, chain(pieces, [bytes(padding)]))
            tail.file.flush()
        except BaseException:
            tail.file.close()
            raise
        stored, tail.room = tail.room.slice(0, size), tail.room.slice(size + padding)
        self.tails.append(tail)
        return stored

    def _take_tail(self, size: int) -> Tail:
        with self.lock:
            if self.tails:
                if size <= (tail := self.tails.pop()).room.size:
                    return tail
                tail.file.close()
            if not self.is_used:
                # Once it has freed such a block, glibc reuses its memory, instead of fetching it anew for each slice.
                np.empty(REUSED_BYTES, np.uint8)
            self.is_used = True
            (file := self.new_file()).truncate(max(size, FILE_BYTES))
            return Tail(file, self.map(file, mmap.ACCESS_WRITE))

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

    def release(self, *, at_once: bool) -> None:
        now = time.monotonic()
        if self.is_used and now - self.trimmed_at > TRIM_SECONDS:
            self.trimmed_at = now
            trim_heaps()
        if (at_once or now - self.released_at > RELEASE_SECONDS) and hasattr(mmap, "MADV_DONTNEED"):
            self.released_at = now
            for reference in self.maps.valuerefs():
                if (pages := reference()) is not None:
                    pages.madvise(mmap.MADV_DONTNEED)

    def close(self) -> None:
        while self.tails:
            self.tails.pop().file.close()


def write_pieces(file: IO[bytes], pieces: Iterable[Any]) -> None:
    """In small writes. For a large one the system takes huge pages, which cost a virtual machine five times as much."""
    for piece in pieces:
        data = memoryview(piece).cast("B")
        for start in range(0, len(data), WRITE_BYTES):
            file.write(data[start : start + WRITE_BYTES])
