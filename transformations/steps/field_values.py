"""Reads a field's numbers and dates as its sheet spells them, and asks where nothing proves how."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.steps import evidence
from transformations.steps.evidence import DATE_ORDER, DECIMAL_MARK, Convention, Proofs, Verdict
from transformations.steps.field import NUMERIC, Field
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import EARLIER_READINGS, Column, Writer
from transformations.values.dates import Dates, read_dates
from transformations.values.measures import measure_proofs, split
from transformations.values.numbers import Numbers, read_numbers

SHOWN_VALUES = 3
GROUPED = "[0-9][%s][0-9]{3}(?:[^0-9]|$)"
SHORT_DATE = r"\b[0-9]{1,2}[-/.] ?[0-9]{1,2}[-/.] ?[0-9]{2}"
MARK_IN_MEASURES = replace(DECIMAL_MARK, proofs=measure_proofs)


def numbers_of(field: Field, purpose: str = "") -> Numbers:
    place = f"{field.name}:{field.stage}{purpose}"
    proved = set(field.column.proved)

    def marks(proofs: Proofs, doubtful: Proofs) -> Proofs:
        convention = MARK_IN_MEASURES if field.type == "measure" else DECIMAL_MARK
        found = list(evidence.verdicts(convention, proofs, field.column, field.table, field.context, place))
        for verdict in found:
            supplied = verdict.rows & field.column.rows_of(Writer.SUPPLIER)
            proved.update((verdict.sheet, "mark", mark) for mark, rows in proofs.items() if (rows & supplied).any())
        return _marks(field, found, doubtful)

    numbers = read_numbers(
        field.column, marks, lambda seen: field.context.settled(f"{place}:currency", seen), codes=field.type in NUMERIC
    )
    field.column = replace(field.column, proved=frozenset(proved))
    return numbers


def _marks(field: Field, verdicts: list[Verdict], doubtful: Proofs) -> Proofs:
    """For each decimal mark, the doubtful rows that are to be read with it."""
    in_doubt = doubtful["."] | doubtful[","]
    if field.decimal_separator or not in_doubt.any():
        return {field.decimal_separator or ".": in_doubt}
    settled = {mark: np.zeros(len(in_doubt), bool) for mark in ".,"}
    # What a configuration spells must mean the same for every file.
    in_doubt &= ~field.column.rows_of(Writer.USER)
    for mark, rows in doubtful.items():
        # A transformation that puts in a mark, as one does that turns commas into points, means a decimal mark.
        rows = rows & field.column.rows_of(Writer.SUPPLIER)
        settled[mark] = rows & ~evidence.in_supplied_cells(field.table, field.column, rows, f"[0-9][{mark}][0-9]{{3}}")
        settled[mark] |= in_doubt & field.column.rows_of(EARLIER_READINGS[mark])
        in_doubt &= ~settled[mark]
    for verdict in verdicts:
        if verdict.reading:
            settled[verdict.reading] |= in_doubt & verdict.rows
        elif (in_doubt & verdict.rows).any() and not verdict.is_contradicted and field.type != "integer":
            others = evidence.proved_elsewhere(DECIMAL_MARK, field.column, verdict.sheet, field.context)
            plain = ["."] if verdict.sheet in field.context.comma_separated else []
            others = others or field.context.settled("file:plain_mark", plain, verdict.sheet)
            # Neighbours show that a mark is a decimal mark. That it groups thousands, only its column can show.
            for mark in others if len(others) == 1 else ():
                settled[mark] |= in_doubt & verdict.rows & doubtful[mark] & ~field.column.rows_of(Writer.EARLIER)
    return settled


def reject_doubtful_numbers(field: Field, numbers: Numbers, rows: Mask | bool = True) -> None:
    """Asks about the decimal marks in doubt, and rejects those rows and the amounts in several currencies."""
    doubtful, mixed = field.newly_doubted(numbers.ambiguous & rows), field.newly_doubted(numbers.mixed & rows)
    configured = doubtful & field.column.rows_of(Writer.USER)
    field.fault(configured, Message("decimal_mark.configured", **field.about))
    field.fault(doubtful & ~configured, Message("decimal_mark.value", **field.about))
    field.fault(mixed, Message("mixed_currencies", **field.about, currencies=sorted(numbers.currencies)))

    def read(column: Column, mark: str) -> Text:
        digits, unit = split(column.text) if field.type == "measure" else (column.text, "")
        found = read_numbers(Column(digits), lambda _, both: {mark: both["."] | both[","]}, frozenset, codes=True)
        return arrays.trimmed(arrays.joined(found.values, unit, separator=" "))

    labels = {",": Message("decimal_mark.comma"), ".": Message("decimal_mark.point")}
    _ask(field, DECIMAL_MARK, Message("decimal_mark", name=field.name), doubtful & ~configured, labels, read)


def tell_currency(field: Field, numbers: Numbers) -> None:
    message = Message("currency_removed", name=field.name, currencies=sorted(numbers.currencies))
    field.tell(message, numbers.priced & numbers.valid)


def dates_of(field: Field, purpose: str = "") -> Dates:
    place = f"{field.name}:{field.stage}{purpose}"
    return read_dates(
        field.column, lambda proofs, doubtful: _orders(field, proofs, doubtful, place), field.input_format
    )


def _orders(field: Field, proofs: Proofs, doubtful: Mask, place: str) -> Proofs:
    """For each order, the doubtful rows that are to be read in it."""
    settled = {order: doubtful & field.column.rows_of(EARLIER_READINGS[order]) for order in proofs}
    settled["neither"] = doubtful & field.column.rows_of(Writer.USER)
    doubtful = doubtful & ~np.logical_or.reduce(list(settled.values()))
    for verdict in evidence.verdicts(DATE_ORDER, proofs, field.column, field.table, field.context, place):
        rows, reading = doubtful & verdict.rows, verdict.reading
        if not reading and rows.any() and not verdict.is_contradicted:
            settled["neither"] |= (earlier := rows & field.column.rows_of(Writer.EARLIER))
            others = evidence.proved_elsewhere(DATE_ORDER, field.column, verdict.sheet, field.context)
            rows, reading = (
                rows & ~earlier,
                next(iter(others)) if len(others) == 1 else None if others else "neither",
            )
        if reading:
            settled[reading] |= rows
    return settled


def for_storing(field: Field) -> Column:
    """Each of this file's cells is marked with the reading that the file proves for it, if it has two."""
    column = field.column
    own = column.rows_of(Writer.SUPPLIER) | column.rows_of(Writer.CORRECTION)
    spelt = own & ~column.numbers & arrays.found(column.text, f"{GROUPED % '.,'}|{SHORT_DATE}", needing="-/.,")
    values, readings = arrays.kept(column.text, spelt), dict[str, Mask]()

    def holding(pattern: str, needing: str) -> Mask:
        rows = spelt.copy()
        rows[spelt] = arrays.found(values, pattern, needing)
        return rows

    numbers = {mark: holding(GROUPED % mark, mark) for mark in ".,"}
    if any(rows.any() for rows in numbers.values()):
        proofs, _ = measure_proofs(column)
        found = evidence.verdicts(MARK_IN_MEASURES, proofs, column, field.table, field.context, f"{field.name}:stored")
        readings |= _marks(field, list(found), numbers)
    if (dates := holding(SHORT_DATE, "-/.")).any():
        readings |= _orders(field, DATE_ORDER.proofs(column)[0], dates, f"{field.name}:stored")
    # A number cell's fraction stays the supplier's, which is how text transformations know to leave it alone.
    column = column.written_by(Writer.EARLIER, own & ~column.numbers)
    for reading, writer in EARLIER_READINGS.items():
        column = column.written_by(writer, readings.get(reading, own & False))
    return Column(column.text, column.known, writers=column.writers)


def reject_doubtful_dates(field: Field, dates: Dates, rows: Mask | bool = True) -> None:
    doubtful = field.newly_doubted(dates.ambiguous & rows)
    configured = doubtful & field.column.rows_of(Writer.USER)
    field.fault(configured, Message("date_order.configured", **field.about))
    field.fault(doubtful & ~configured, Message("date_order.value", **field.about))

    def read(column: Column, order: str) -> Text:
        return read_dates(column, lambda _, both: {order.removesuffix("_first"): both}, None).values

    labels = {"day_first": Message("date_order.day"), "month_first": Message("date_order.month")}
    _ask(field, DATE_ORDER, Message("date_order", name=field.name), doubtful & ~configured, labels, read)


def _ask(
    field: Field,
    convention: Convention,
    message: Message,
    rows: Mask,
    labels: dict[str, Message],
    read: Callable[[Column, str], Text],
) -> None:
    for sheet, own in evidence.sheets_of(field.table, field.column) if rows.any() else ():
        shown = arrays.whole(arrays.taken(field.column.text, np.flatnonzero(rows & own)[:100])).unique()[:SHOWN_VALUES]
        answers = [
            Answer(value, label, arrays.joined(shown, " → ", read(Column(shown), value).fill_null("")).to_pylist())
            for value, label in labels.items()
        ]
        part = sheet if field.table.has_several_sheets else ""
        field.context.ask(
            Question(message, convention.option, answers, part=part), field.table, rows & own, field.column.text
        )
