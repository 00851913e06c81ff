"""Watches the anonymous memory of a process and its descendants, which leaves out what is mapped from files."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

import psutil

SAMPLE_SECONDS = 0.02
SAMPLES_PER_SEARCH = 10  # finding the descendants costs far more than asking them


@dataclass
class Peak:
    """In MB: of all the processes together, and of each by its id."""

    together: float = 0
    each: dict[int, float] = field(default_factory=dict)

    @property
    def largest(self) -> float:
        return max(self.each.values(), default=0)


def _anonymous_megabytes(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        memory = process.memory_info()
        return float(memory.rss - getattr(memory, "shared", 0)) / 1e6
    return 0


@contextmanager
def watching(pid: int) -> Iterator[Peak]:
    """The peak of the descendants of `pid` while the block runs."""
    peak, ended, root = Peak(), threading.Event(), psutil.Process(pid)

    def watch() -> None:
        processes: list[psutil.Process] = []
        with suppress(psutil.Error):
            for sample in count():
                if ended.wait(SAMPLE_SECONDS):
                    return
                if sample % SAMPLES_PER_SEARCH == 0 or not processes:
                    processes = root.children(recursive=True)
                sizes = {process.pid: _anonymous_megabytes(process) for process in processes}
                peak.together = max(peak.together, sum(sizes.values()))
                peak.each |= {pid: max(size, peak.each.get(pid, 0)) for pid, size in sizes.items()}

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield peak
    finally:
        ended.set()
        watcher.join()
