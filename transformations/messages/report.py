"""What a run tells its user: counts, the time of each stage, and notices."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from transformations.messages.message import Message
from transformations.messages.questions import Question

SAMPLE_PLACES = 10
NAMED_PICTURES = 200


@dataclass
class Notice:
    code: str
    message: Message
    count: int
    places: list[str]

    def __str__(self) -> str:
        if not self.places:
            return self.message
        more = self.count - len(self.places)
        return f"{self.message} [{'; '.join(self.places)}{f'; and {more:,} more' if more > 0 else ''}]"


@dataclass
class Rows:
    read: int = 0
    output: int = 0
    rejected: int = 0
    filtered: int = 0


@dataclass
class StageCounts:
    name: Message
    rows_in: int
    rows_out: int
    rejected: int
    filtered: int
    seconds: float


@dataclass
class Report:
    format: str | None = None
    chosen_because: Message | None = None
    also_fit: list[str] = field(default_factory=list)  # the other formats that would take the file
    misfits: list[dict[str, str]] = field(default_factory=list)  # the nearest first
    near_miss: Message | None = None  # what the nearest format missed, if none fits but that one nearly does
    rows: Rows = field(default_factory=Rows)
    stages: list[StageCounts] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # For a file that no format read: a format that reads it alike and fits its like, in which answers can be kept.
    plain_format: dict[str, Any] | None = None
    unpacked: list[str] = field(default_factory=list)  # the files that were read from archives
    pictures: list[str] = field(default_factory=list)  # the first of those beside them
    picture_count: int = 0
    unused_pictures: list[str] = field(default_factory=list)
    missing_pictures: list[str] = field(default_factory=list)  # names of files, or codes of articles
    causes: list[dict[str, Any]] = field(default_factory=list)
    # What each column's values proved about decimal marks and date order, so that a correction cannot change it.
    conventions: dict[str, list[str]] = field(default_factory=dict)

    def tell(self, message: Message, count: int = 1, places: Iterable[str] = ()) -> None:
        """A notice states a fact. Where there is a doubt, ask."""
        if count:
            self.notices.append(Notice(message.code, message, count, list(islice(places, SAMPLE_PLACES))))

    def ask(self, question: Question) -> None:
        """One answer settles the same doubt in every column and sheet, so it is asked once."""
        if asked := next((other for other in self.questions if other.id == question.id), None):
            asked.count = max(asked.count, question.count)
            asked.places = list(dict.fromkeys([*asked.places, *question.places]))[:SAMPLE_PLACES]
        else:
            self.questions.append(question)

    def as_json(self) -> dict[str, Any]:
        """Plain data. Its messages are `str`s that `dump` can store with their keys."""
        return asdict(self) | {"questions": [question.as_json() for question in self.questions]}
