"""How much text a run may add to what its files hold. Whatever copies text pays for it first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Lock

from transformations.limits import Limits, in_bytes
from transformations.messages.errors import Refusal
from transformations.messages.message import Message

ANY_FILE_MAY_ADD = 250_000_000


class Budget:
    def __init__(self, limits: Limits, files: Iterable[Path] = ()) -> None:
        self.limits, self.lock = limits, Lock()
        self.spent = self.held = 0
        self.supplied = sum(file.stat().st_size for file in files)  # with the columns taken from lists

    @property
    def allowed(self) -> int:
        return min(max(self.limits.text_growth * self.supplied, ANY_FILE_MAY_ADD), self.limits.added_bytes)

    def covers(self, size: float) -> bool:
        return self.spent + size <= self.allowed

    def check(self, size: float) -> None:
        if self.covers(size):
            return
        limit = in_bytes(self.allowed)
        if self.allowed == self.limits.added_bytes:
            raise Refusal(Message("too_much_text", limit=limit))
        least = in_bytes(ANY_FILE_MAY_ADD)
        raise Refusal(Message("too_much_text.for_size", limit=limit, growth=self.limits.text_growth, least=least))

    def spend(self, size: int) -> None:
        with self.lock:
            self.check(size)
            self.spent += max(size, 0)

    def hold(self, size: int) -> None:
        """A column that a step has made. Each may be no larger than its source, and all together still too much."""
        self.held += size
        self.check(self.held - self.spent)

    def start_over(self, table_bytes: int, as_read: int) -> None:
        """Between steps, only the text that is left in the table counts."""
        self.spent, self.held = 0, -as_read
        self.spend(table_bytes - as_read)


# Text is copied deep inside helpers that know nothing of the run, so they find its budget here.
_current: ContextVar[Budget | None] = ContextVar("budget", default=None)
current_budget = _current.get


@contextmanager
def within(budget: Budget | None) -> Iterator[None]:
    token = _current.set(budget)
    try:
        yield
    finally:
        _current.reset(token)


def reading(file: Path, limits: Limits) -> AbstractContextManager[None]:
    """The run's budget, or one for this file alone, as when the wizard reads it."""
    return within(current_budget() or Budget(limits, [file]))


def spend(size: int) -> None:
    """Outside a run, as for a download, the text has been paid for."""
    if size > 0 and (budget := current_budget()):
        budget.spend(size)
