"""What SDM asks where a file can be read in two ways and nothing proves one of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from transformations.messages.message import Message


@dataclass(frozen=True)
class Answer:
    value: Any  # for the question's option, as JSON
    label: Message
    shows: list[str] = field(default_factory=list)  # a few of the file's own values, as this answer reads them


@dataclass
class Question:
    """Each answer is a value for one ordinary option, so keeping it is no more than setting that option."""

    message: Message
    option: str
    answers: list[Answer]
    count: int = 0  # the rows concerned
    places: Sequence[str] = field(default_factory=list)
    scope: Literal["format", "field"] = "format"  # whose option it is
    part: str = ""  # the sheet or the field that has the option; empty for the whole format

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def id(self) -> str:
        return f"{self.option}:{self.part}" if self.part else self.option

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, "code": self.code, **vars(self), "answers": [dict(vars(each)) for each in self.answers]}
