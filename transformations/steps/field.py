"""One column while a step works on it, with its notices and faults."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.options.steps import FieldType
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault, quoted
from transformations.table.table import Table
from transformations.values import decimals

NUMERIC = ("number", "integer", "measure")
THE_VALUE = Message("the_value")


@dataclass
class Field:
    context: Context
    table: Table
    name: str
    column: Column
    type: FieldType | None = None
    decimal_separator: str | None = None
    input_format: str | None = None
    faults: list[Fault] = field(default_factory=list)
    stage: str = ""  # what is being done to the column, since each reading of it is settled apart
    doubted: Mask | None = None  # the rows that have been asked about, so that none is named twice

    @property
    def is_typed(self) -> bool:
        return self.type not in (None, "string")

    @property
    def about(self) -> dict[str, Any]:
        """The parameters of a message about one of its values."""
        return {"name": self.name, "value": THE_VALUE}

    def tell(self, message: Message, rows: Mask) -> None:
        self.context.tell(message, self.table, rows, self.column.text)

    def fault(self, rows: Mask, message: Message, **details: Text) -> None:
        if rows.any():
            values = quoted(arrays.kept(self.column.text, rows))
            self.faults.append(Fault.of(rows, message, self.name, self.column, value=values, **details))

    def within_digits(self, numbers: Text, rows: Mask | bool = True) -> Text:
        """Rejects the rows whose numbers have too many digits to calculate with, and gives null for those."""
        limit = self.context.limits.number_digits
        if not (long := decimals.longer_than(numbers, limit)).any():
            return numbers
        self.fault(self.newly_doubted(long & rows), Message("too_many_digits", **self.about, limit=limit))
        return pc.if_else(pa.array(long), None, numbers)

    def newly_doubted(self, rows: Mask) -> Mask:
        new = rows if self.doubted is None else rows & ~self.doubted
        self.doubted = rows if self.doubted is None else rows | self.doubted
        return new
