"""The two ways a conversion can fail: the configuration is wrong, or the file is refused."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from transformations.messages.message import Message
from transformations.messages.questions import Question
from transformations.messages.report import Report

JsonPath = tuple[str | int, ...]


class SdmError(Exception):
    """An error whose text is written for the user."""


@dataclass(frozen=True)
class Problem:
    path: JsonPath
    message: Message

    @property
    def location(self) -> str:
        """The path as people write it: sheets[0].columns[2].name."""
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path).removeprefix(".")

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.path else self.message


class ConfigError(SdmError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Invalid(ValueError):
    """Raised while validating an option; `path` leads from that option to the faulty part."""

    def __init__(self, message: Message, *path: str | int) -> None:
        super().__init__(message)
        self.message, self.path = message, path


class Refusal(SdmError):
    """Stops the file. `format` is the one being applied, and `misfits` says why those before it did not fit."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
        self.format: str | None = None
        self.misfits: list[dict[str, str]] = []
        self.questions: list[Question] = []
        self.plain_format: dict[str, Any] | None = None

    def complete(self, report: Report) -> None:
        """Adds what the run had found. A step often misses a column only because the format that has it did not fit."""
        self.format, self.misfits = report.format, report.misfits
        self.questions, self.plain_format = report.questions, report.plain_format
        if report.near_miss and report.format is None:
            self.message = Message("after_near_miss", near_miss=report.near_miss, refusal=self.message)
            self.args = (self.message,)

    @property
    def cause(self) -> Message:
        """The innermost message, without the stage or file that it arose in."""
        message = self.message
        while "refusal" in message.params:
            message = message.params["refusal"]
        return message


class Misfit(Refusal):
    """The file is not what one format describes, so the next format may be tried."""
