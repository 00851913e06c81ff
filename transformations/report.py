"""What a run tells its user: counts, the time of each stage, and notices."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

SAMPLE_PLACES = 10


@dataclass
class Notice:
    code: str
    message: str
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
class Stage:
    name: str
    rows_in: int
    rows_out: int
    rejected: int
    filtered: int
    seconds: float


@dataclass
class Report:
    format: str | None = None
    misfits: list[dict[str, str]] = field(default_factory=list)
    rows: Rows = field(default_factory=Rows)
    stages: list[Stage] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    causes: list[dict[str, Any]] = field(default_factory=list)
    # What each column's values proved about decimal marks and date order, so that a correction cannot change it.
    conventions: dict[str, list[str]] = field(default_factory=dict)

    def notice(self, code: str, message: str, count: int = 1, places: Iterable[str] = ()) -> None:
        if count:
            self.notices.append(Notice(code, message, count, list(islice(places, SAMPLE_PLACES))))

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
