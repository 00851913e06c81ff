"""Has a copy of this process do work that threads could not share, as it is Python's and not Arrow's."""

from __future__ import annotations

import gc
import os
import pickle
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Generic, NoReturn, Self, TypeVar

from transformations.budget import current_budget, spend
from transformations.table import threads
from transformations.table.spool import scratch_file, stop_spooling

MOST_COPIES = 3
MOST_GROWTH_KB = 400_000  # nobody watches a copy's memory, so it leaves what needs more to the first process
POLL_SECONDS = 0.1
Item = TypeVar("Item")
Result = TypeVar("Result")


def spare_cores() -> int:
    """None where a fork is unsafe: outside Linux, or while another thread may hold a lock."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 0
    return min(len(os.sched_getaffinity(0)) - 1, MOST_COPIES)


class Forked(Generic[Result]):
    """`work` is given a function to call now and then. If it fails in any way, the caller must do the work itself."""

    def __init__(self, work: Callable[[Callable[[], None]], Iterator[Result]]) -> None:
        self.work, self.pid, self.stack = work, 0, ExitStack()

    def __enter__(self) -> Self:
        with suppress(OSError):
            self.file, parent = self.stack.enter_context(scratch_file()), os.getpid()
            self.verdict, told = os.pipe()
            self.stack.callback(os.close, self.verdict)
            try:
                if not (pid := os.fork()):
                    self._serve(parent, told)
                self.pid = pid
            finally:
                os.close(told)
        return self

    def _serve(self, parent: int, told: int) -> NoReturn:
        try:
            from resource import RUSAGE_SELF, getrusage

            def check() -> None:
                if os.getppid() != parent or getrusage(RUSAGE_SELF).ru_maxrss > most:
                    os._exit(1)

            stop_spooling()
            gc.freeze()  # the first process's garbage may hold connections and files, which are its own to close
            most, budget = getrusage(RUSAGE_SELF).ru_maxrss + MOST_GROWTH_KB, current_budget()
            paid = budget.spent if budget else 0
            for result in self.work(check):
                owed = budget.spent - paid if budget else 0
                pickle.dump((result, owed), self.file, pickle.HIGHEST_PROTOCOL)
                paid += owed
            self.file.flush()
            os.write(told, b"1")
        finally:
            os._exit(0)

    def succeeds(self, meanwhile: Callable[[], None]) -> bool:
        if not self.pid:
            return False
        (waiting := select.poll()).register(self.verdict)
        while not waiting.poll(POLL_SECONDS * 1000):
            meanwhile()
        return bool(os.read(self.verdict, 1))

    def results(self) -> Iterator[Result]:
        self.file.seek(0)
        size = os.fstat(self.file.fileno()).st_size
        while self.file.tell() < size:
            result, owed = pickle.load(self.file)
            spend(owed)
            yield result

    def __exit__(self, *error: object) -> None:
        with self.stack, suppress(ProcessLookupError, ChildProcessError):
            if self.pid:
                os.kill(self.pid, signal.SIGKILL)
                os.waitpid(self.pid, 0)


def in_copies(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Like `in_threads`, to which it falls back."""
    if (count := min(spare_cores() + 1, len(items))) < 2:
        return threads.in_threads(work, items)

    def share(number: int, check: Callable[[], None] = lambda: None) -> Iterator[Result]:
        for item in items[number::count]:
            check()
            yield work(item)

    with ExitStack() as stack:
        others = [stack.enter_context(Forked(partial(share, number))) for number in range(1, count)]
        shares = [list(share(0))]
        for number, other in enumerate(others, 1):
            shares.append(list(other.results() if other.succeeds(lambda: None) else share(number)))
    return [shares[place % count][place // count] for place in range(len(items))]
