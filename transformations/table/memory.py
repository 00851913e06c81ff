"""Hands freed memory back to the system, during a long run or after a request."""

from __future__ import annotations

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

LEFT_BYTES = 20_000_000
BUSY_SECONDS = 0.05  # of the thread's own work; a quicker request has not filled much memory


def trim_heaps() -> None:
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):  # the second also trims NumPy's heap
        pool.release_unused()


@contextmanager
def handing_back() -> Iterator[None]:
    """Python's collector does not see the size of a table, and each thread's heap keeps what the thread has freed."""
    held, began = pa.total_allocated_bytes(), time.thread_time()
    try:
        yield
    finally:
        if is_left := pa.total_allocated_bytes() - held > LEFT_BYTES:
            gc.collect()
        if is_left or time.thread_time() - began > BUSY_SECONDS:
            trim_heaps()
