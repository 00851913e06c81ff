"""The sizes past which a file is refused, each checked before the memory is spent."""

from __future__ import annotations

from dataclasses import dataclass

from transformations.messages.errors import Refusal


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 2_000_000_000
    cells: int = 100_000_000
    columns: int = 16_384
    xml_depth: int = 256
    unpacked_bytes: int = 8_000_000_000

    def check_table(self, what: str, rows: int, columns: int, advice: str = "Split the file.") -> None:
        if columns > self.columns:
            raise Refusal(f"{what} has {columns:,} columns; the limit is {self.columns:,} columns. {advice}")
        if rows * columns > self.cells:
            raise Refusal(
                f"{what} has {rows:,} rows of {columns:,} columns; the limit is {self.cells:,} cells. {advice}"
            )


def in_bytes(size: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= factor:
            return f"{size / factor:.4g} {unit}"
    return f"{size} bytes"
