"""A file that a run reads."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or self.path.name
