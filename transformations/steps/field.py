"""One column while a step works on it: its notices, its faults and how its numbers are read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from transformations.context import Context
from transformations.names import listing, quote
from transformations.options.steps import FieldType
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table
from transformations.values.numbers import Numbers, read_numbers

NUMERIC = ("number", "integer")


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

    @property
    def is_typed(self) -> bool:
        return self.type not in (None, "string")

    def settle(self, question: str, evidence: Iterable[str]) -> frozenset[str]:
        return self.context.settled(f"{self.name}:{self.stage}:{question}", evidence)

    def notice(self, code: str, message: str, rows: Mask) -> None:
        self.context.notice(code, f"Column {quote(self.name)}: {message}", self.table, rows, self.column.text)

    def fault(self, rows: Mask, complaint: str, detail: Text | str = "") -> None:
        if rows.any():
            self.faults.append(Fault.of_values(self.name, self.column, rows, complaint, detail))

    def read_numbers(self) -> Numbers:
        numbers = read_numbers(
            self.column,
            self.settle,
            separator=self.decimal_separator,
            integer=self.type == "integer",
            codes=self.type in NUMERIC,
        )
        self.column = replace(self.column, decimal_marks=numbers.marks)
        self.notice(
            "decimal_point_assumed",
            'the point was read as a decimal mark. If it groups thousands, set "decimal_separator" to ",".',
            numbers.assumed,
        )
        currency = listing(numbers.currencies)
        self.notice(
            "currency_removed", f"the currency {currency} is not part of the number.", numbers.priced & numbers.valid
        )
        return numbers
