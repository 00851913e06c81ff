"""The sizes past which a file is refused, each checked before the memory is spent."""

from __future__ import annotations

from dataclasses import dataclass

from transformations.messages.errors import Refusal
from transformations.messages.message import Message

SPLIT_THE_FILE = Message("table_too_large.advice")


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 2_000_000_000
    cells: int = 100_000_000
    columns: int = 16_384
    xml_depth: int = 256
    unpacked_bytes: int = 8_000_000_000
    added_bytes: int = 4_000_000_000
    text_growth: int = 100
    xml_attributes: int = 1_000
    number_digits: int = 1_000

    def check_table(self, what: Message, rows: int, columns: int, advice: Message = SPLIT_THE_FILE) -> None:
        """`what` is the subject of the sentence, and `advice` follows it."""
        if columns > self.columns:
            raise Refusal(
                Message("table_too_large.wide", what=what, columns=columns, limit=self.columns, advice=advice)
            )
        if rows * columns > self.cells:
            raise Refusal(
                Message("table_too_large", what=what, rows=rows, columns=columns, limit=self.cells, advice=advice)
            )


def in_bytes(size: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= factor:
            return f"{size / factor:.4g} {unit}"
    return Message("size_in_bytes", size=size)
