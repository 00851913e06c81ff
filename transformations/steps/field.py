"""One column while a step works on it: its notices, its faults, and how its numbers and dates are read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.steps import FieldType
from transformations.steps import evidence
from transformations.steps.evidence import DATE_ORDER, DECIMAL_MARK, Convention, Proofs, Verdict
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import EARLIER_READINGS, Column, Writer
from transformations.table.rejects import Fault, quoted
from transformations.table.table import Table
from transformations.values import decimals
from transformations.values.dates import Dates, read_dates
from transformations.values.numbers import Numbers, read_numbers

NUMERIC = ("number", "integer")
THE_VALUE = Message("the_value")
SHOWN_VALUES = 3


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
        self.fault(self._newly(long & rows), Message("too_many_digits", **self.about, limit=limit))
        return pc.if_else(pa.array(long), None, numbers)

    def read_numbers(self, purpose: str = "") -> Numbers:
        place = f"{self.name}:{self.stage}{purpose}"
        proved = set(self.column.proved)

        def marks(proofs: Proofs, doubtful: Proofs) -> Proofs:
            found = list(evidence.verdicts(DECIMAL_MARK, proofs, self.column, self.table, self.context, place))
            for verdict in found:
                supplied = verdict.rows & self.column.rows_of(Writer.SUPPLIER)
                proved.update((verdict.sheet, "mark", mark) for mark, rows in proofs.items() if (rows & supplied).any())
            return self._marks(found, doubtful)

        numbers = read_numbers(
            self.column, marks, lambda seen: self.context.settled(f"{place}:currency", seen), codes=self.type in NUMERIC
        )
        self.column = replace(self.column, proved=frozenset(proved))
        return numbers

    def _marks(self, verdicts: list[Verdict], doubtful: Proofs) -> Proofs:
        """For each decimal mark, the doubtful rows that are to be read with it."""
        in_doubt = doubtful["."] | doubtful[","]
        if self.decimal_separator or not in_doubt.any():
            return {self.decimal_separator or ".": in_doubt}
        settled = {mark: np.zeros(len(in_doubt), bool) for mark in ".,"}
        # What a configuration spells must mean the same for every file.
        in_doubt &= ~self.column.rows_of(Writer.USER)
        for mark, rows in doubtful.items():
            # A transformation that puts in a mark, as one does that turns commas into points, means a decimal mark.
            rows = rows & self.column.rows_of(Writer.SUPPLIER)
            settled[mark] = rows & ~evidence.in_supplied_cells(
                self.table, self.column, rows, f"[0-9][{mark}][0-9]{{3}}"
            )
            settled[mark] |= in_doubt & self.column.rows_of(EARLIER_READINGS[mark])
            in_doubt &= ~settled[mark]
        for verdict in verdicts:
            if verdict.reading:
                settled[verdict.reading] |= in_doubt & verdict.rows
            elif (in_doubt & verdict.rows).any() and not verdict.is_contradicted and self.type != "integer":
                others = evidence.proved_elsewhere(DECIMAL_MARK, self.column, verdict.sheet, self.context)
                plain = ["."] if verdict.sheet in self.context.comma_separated else []
                others = others or self.context.settled("file:plain_mark", plain, verdict.sheet)
                # Neighbours show that a mark is a decimal mark. That it groups thousands, only its column can show.
                for mark in others if len(others) == 1 else ():
                    settled[mark] |= in_doubt & verdict.rows & doubtful[mark] & ~self.column.rows_of(Writer.EARLIER)
        return settled

    def reject_doubtful_numbers(self, numbers: Numbers, rows: Mask | bool = True) -> None:
        """Asks about the decimal marks in doubt, and rejects those rows and the amounts in several currencies."""
        doubtful, mixed = self._newly(numbers.ambiguous & rows), self._newly(numbers.mixed & rows)
        configured = doubtful & self.column.rows_of(Writer.USER)
        self.fault(configured, Message("decimal_mark.configured", **self.about))
        self.fault(doubtful & ~configured, Message("decimal_mark.value", **self.about))
        self.fault(mixed, Message("mixed_currencies", **self.about, currencies=sorted(numbers.currencies)))

        def read(column: Column, mark: str) -> Text:
            return read_numbers(column, lambda _, both: {mark: both["."] | both[","]}, frozenset, codes=True).values

        labels = {",": Message("decimal_mark.comma"), ".": Message("decimal_mark.point")}
        self._ask(DECIMAL_MARK, Message("decimal_mark", name=self.name), doubtful & ~configured, labels, read)

    def tell_currency(self, numbers: Numbers) -> None:
        message = Message("currency_removed", name=self.name, currencies=sorted(numbers.currencies))
        self.tell(message, numbers.priced & numbers.valid)

    def read_dates(self, purpose: str = "") -> Dates:
        place = f"{self.name}:{self.stage}{purpose}"
        return read_dates(
            self.column, lambda proofs, doubtful: self._orders(proofs, doubtful, place), self.input_format
        )

    def _orders(self, proofs: Proofs, doubtful: Mask, place: str) -> Proofs:
        """For each order, the doubtful rows that are to be read in it."""
        settled = {order: doubtful & self.column.rows_of(EARLIER_READINGS[order]) for order in proofs}
        settled["neither"] = doubtful & self.column.rows_of(Writer.USER)
        doubtful = doubtful & ~np.logical_or.reduce(list(settled.values()))
        for verdict in evidence.verdicts(DATE_ORDER, proofs, self.column, self.table, self.context, place):
            rows, reading = doubtful & verdict.rows, verdict.reading
            if not reading and rows.any() and not verdict.is_contradicted:
                settled["neither"] |= (earlier := rows & self.column.rows_of(Writer.EARLIER))
                others = evidence.proved_elsewhere(DATE_ORDER, self.column, verdict.sheet, self.context)
                rows, reading = (
                    rows & ~earlier,
                    next(iter(others)) if len(others) == 1 else None if others else "neither",
                )
            if reading:
                settled[reading] |= rows
        return settled

    def for_storing(self) -> Column:
        """Each of this file's cells is marked with the reading that the file proves for it, if it has two."""
        column = self.column
        own = column.rows_of(Writer.SUPPLIER) | column.rows_of(Writer.CORRECTION)
        spelt, readings = own & ~column.numbers & arrays.found(column.text, "[0-9][-/.,] ?[0-9]"), dict[str, Mask]()
        numbers = {
            mark: spelt & arrays.found(column.text, rf"[0-9][{mark}][0-9]{{3}}\b") for mark in ".," if spelt.any()
        }
        if any(rows.any() for rows in numbers.values()):
            proofs, _ = DECIMAL_MARK.proofs(column)
            found = evidence.verdicts(DECIMAL_MARK, proofs, column, self.table, self.context, f"{self.name}:stored")
            readings |= self._marks(list(found), numbers)
        if (
            spelt.any()
            and (dates := spelt & arrays.found(column.text, r"\b[0-9]{1,2}[-/.] ?[0-9]{1,2}[-/.] ?[0-9]{2}")).any()
        ):
            readings |= self._orders(DATE_ORDER.proofs(column)[0], dates, f"{self.name}:stored")
        # A number cell's fraction stays the supplier's, which is how text transformations know to leave it alone.
        column = column.written_by(Writer.EARLIER, own & ~column.numbers)
        for reading, writer in EARLIER_READINGS.items():
            column = column.written_by(writer, readings.get(reading, own & False))
        return Column(column.text, column.known, writers=column.writers)

    def reject_doubtful_dates(self, dates: Dates, rows: Mask | bool = True) -> None:
        doubtful = self._newly(dates.ambiguous & rows)
        configured = doubtful & self.column.rows_of(Writer.USER)
        self.fault(configured, Message("date_order.configured", **self.about))
        self.fault(doubtful & ~configured, Message("date_order.value", **self.about))

        def read(column: Column, order: str) -> Text:
            return read_dates(column, lambda _, both: {order.removesuffix("_first"): both}, None).values

        labels = {"day_first": Message("date_order.day"), "month_first": Message("date_order.month")}
        self._ask(DATE_ORDER, Message("date_order", name=self.name), doubtful & ~configured, labels, read)

    def _newly(self, rows: Mask) -> Mask:
        new = rows if self.doubted is None else rows & ~self.doubted
        self.doubted = rows if self.doubted is None else rows | self.doubted
        return new

    def _ask(
        self,
        convention: Convention,
        message: Message,
        rows: Mask,
        labels: dict[str, Message],
        read: Callable[[Column, str], Text],
    ) -> None:
        for sheet, own in evidence.sheets_of(self.table, self.column) if rows.any() else ():
            shown = arrays.whole(arrays.taken(self.column.text, np.flatnonzero(rows & own)[:100])).unique()[
                :SHOWN_VALUES
            ]
            answers = [
                Answer(value, label, arrays.joined(shown, " → ", read(Column(shown), value).fill_null("")).to_pylist())
                for value, label in labels.items()
            ]
            part = sheet if self.table.has_several_sheets else ""
            self.context.ask(
                Question(message, convention.option, answers, part=part), self.table, rows & own, self.column.text
            )
