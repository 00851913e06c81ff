"""The sizes past which a file is refused, each checked before the memory is spent."""

from __future__ import annotations

from dataclasses import dataclass

from transformations.messages.errors import Refusal
from transformations.messages.message import Message

SPLIT_THE_FILE = Message("table_too_large.advice")
CELLS_FOR_EACH_FILLED = 10  # empty ones take no memory, but each is still a byte in a CSV file


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 5_000_000_000
    cells: int = 500_000_000
    columns: int = 16_384
    xml_depth: int = 256
    unpacked_bytes: int = 8_000_000_000
    added_bytes: int = 4_000_000_000
    text_growth: int = 100
    xml_attributes: int = 1_000
    number_digits: int = 1_000

    def check_table(
        self, what: Message, rows: int, columns: int, advice: Message = SPLIT_THE_FILE, filled: int | None = None
    ) -> None:
        """`what` is the subject of the sentence, and `advice` follows it. Of a sparse table, `filled` cells count."""
        if columns > self.columns:
            raise Refusal(
                Message("table_too_large.wide", what=what, columns=columns, limit=self.columns, advice=advice)
            )
        most = self.cells
        if filled is not None and filled < rows * columns:
            self.check_filled(what, filled, advice)
            most *= CELLS_FOR_EACH_FILLED
        if rows * columns > most:
            raise Refusal(Message("table_too_large", what=what, rows=rows, columns=columns, limit=most, advice=advice))

    def check_filled(self, what: Message, cells: int, advice: Message = SPLIT_THE_FILE) -> None:
        if cells > self.cells:
            raise Refusal(Message("table_too_large.filled", what=what, limit=self.cells, advice=advice))


def in_bytes(size: int) -> Message:
    for unit, factor in (("giga", 10**9), ("mega", 10**6), ("kilo", 10**3)):
        if size >= factor:
            return Message(f"size_in_bytes.{unit}", size=size / factor)
    return Message("size_in_bytes", size=size)
