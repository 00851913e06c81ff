"""Shares work among the cores. Arrow's and NumPy's kernels release the GIL.

The threads live for one call, so that a worker can fork safely.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

import pyarrow as pa

from transformations.table.spool import release

MOST_THREADS = 8
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_is_helper = ContextVar("is_helper", default=False)


def _cores() -> int:
    """A helper has none to share, since each has work already."""
    return 1 if _is_helper.get() else min(int(pa.cpu_count()), MOST_THREADS)


def _helping(work: Callable[[Item], Outcome], item: Item) -> Outcome:
    _is_helper.set(True)
    release()
    return work(item)


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item], *, worthwhile: bool = True) -> list[Outcome]:
    """Like map, also in which error is raised. The caller works too, since waking it for each result takes time."""
    listed = list(items)
    if not worthwhile or len(listed) < 2:
        return list(map(work, listed))
    waiting, outcomes, errors = deque(enumerate(listed)), dict[int, Outcome](), dict[int, BaseException]()

    def take_turns() -> None:
        while not errors:
            try:
                place, item = waiting.popleft()
            except IndexError:
                return
            try:
                outcomes[place] = context.copy().run(_helping, work, item)
            except BaseException as error:  # noqa: BLE001  raised below
                errors[place] = error

    context, helpers = copy_context(), min(_cores(), len(listed)) - 1
    with ThreadPoolExecutor(max(helpers, 1)) as pool:
        try:
            for _ in range(helpers):
                pool.submit(take_turns)
            take_turns()
        finally:
            waiting.clear()
    if errors:
        # One that is no Exception stops the job from outside, and must not be lost.
        raise errors[min(errors, key=lambda place: (isinstance(errors[place], Exception), place))]
    return [outcomes[place] for place in range(len(listed))]


def ahead(work: Callable[[Item], Outcome], items: Iterable[Item], lead: int = MOST_THREADS) -> Iterator[Outcome]:
    """Like map, with threads working up to `lead` items ahead."""
    if _is_helper.get():
        yield from (_helping(work, item) for item in items)
        return
    pool, pending = ThreadPoolExecutor(_cores()), deque[Future[Any]]()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, _helping, work, item))
            if len(pending) >= lead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
