"""How well a format fits a file, which shows before any row is read."""

from __future__ import annotations

from dataclasses import dataclass

from transformations.messages.message import Message

NEAR = 0.5


@dataclass(frozen=True)
class Fit:
    reason: Message  # why it fits, or why not
    fits: bool
    is_exact: bool = True  # the file has lost none of the format's columns
    found: int = 0  # of the sheets, columns or paths that the format `names`
    names: int = 0

    @property
    def nearness(self) -> float:
        return self.found / self.names if self.names else -1

    @property
    def is_near(self) -> bool:
        return self.found > 1 and self.nearness >= NEAR
