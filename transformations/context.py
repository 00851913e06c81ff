"""The state of one run. Every row that leaves the table leaves through here, so the counts always balance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pyarrow as pa

from transformations.budget import Budget
from transformations.expressions.pattern import compiled
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Question
from transformations.messages.report import Report
from transformations.options.answers import GivenAnswer
from transformations.options.corrections import TODAY, Corrections
from transformations.options.from_lists import Choices
from transformations.options.parsing import Model, Options
from transformations.options.reading import Reading
from transformations.options.stage import Stage
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import READING, Anchor, Column, Writer
from transformations.table.later_fixes import LaterFixes
from transformations.table.pictures import Pictures
from transformations.table.reference import Reference, References
from transformations.table.rejects import Fault, fault_table, reasons_by_row, rejected_table
from transformations.table.supplied import Merged
from transformations.table.table import Table
from transformations.values.patterns import Matcher

Progress = Callable[[str, float], None]
READING_STAGE = Message("stage.reading")
DROPPED = Message("dropped_in_review")


@dataclass
class Context:
    limits: Limits = field(default_factory=Limits)
    progress: Progress = lambda label, fraction: None
    corrections: Corrections = field(default_factory=Corrections)
    answers: Sequence[GivenAnswer] = ()
    report: Report = field(default_factory=Report)
    rejected: list[pa.Table] = field(default_factory=list)
    faults: list[pa.Table] = field(default_factory=list)
    anchored: dict[Anchor, tuple[Index, Text]] = field(default_factory=dict)
    matchers: dict[tuple[str, int], Matcher] = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)  # by the sheet's label in the table's origins
    comma_separated: set[str] = field(default_factory=set)  # the labels of such files
    currencies: dict[tuple[str, str], str] = field(default_factory=dict)  # of number formats, by label and column
    references: References = field(default_factory=dict)  # the lists that steps read, by name
    choices: Sequence[Choices] = ()  # what people said that values mean in those lists
    pictures: Pictures = field(default_factory=Pictures)
    file_name: str = ""  # the first one's
    budget: Budget = field(init=False)
    step: int = READING
    label: Message = READING_STAGE
    span: tuple[float, float] = (0.0, 1.0)  # the part of the whole run that the present stage stands for
    unreadable: int = 0  # with `passed_over`, the rows that count as read but never enter the table
    passed_over: int = 0
    unread: list[Table] = field(default_factory=list)  # the unreadable rows themselves
    as_read: Table | None = None
    is_update: bool | None = None  # for a reader to set, if the file itself says whether it is whole
    noted: tuple[str, ...] = ()  # the columns as read that a reader wants kept with a supplier's articles
    later_fixes: LaterFixes | None = None  # of a supplier's articles, in the stages after the merging
    later_jobs: Sequence[str] = ()  # the deliveries that came after this one, and were published while it was held
    deleted_later: Text | None = None  # the keys of the articles that those removed
    goes_by_day: bool = False  # the same file may give other values tomorrow
    deleted: Table | None = None  # the rows that delete a list's records, in the list's columns
    merged: Merged | None = None
    stages: Sequence[Stage] | None = None  # those that follow the reading, if they are all that does

    def __post_init__(self) -> None:
        self.budget = Budget(self.limits)
        self.report.conventions = dict(self.corrections.conventions)

    @property
    def today(self) -> str:
        """The day of submission, if the plan holds it. A replay keeps the first run's."""
        self.goes_by_day = True
        if TODAY not in self.report.conventions:
            self.report.conventions[TODAY] = [date.today().isoformat()]
        return self.report.conventions[TODAY][0]

    def advance(self, fraction: float) -> None:
        start, end = self.span
        self.progress(self.label, start + (end - start) * fraction)

    def reference(self, list_name: str) -> Reference:
        if list_name not in self.references:
            raise Refusal(Message("missing_list", list=list_name))
        return self.references[list_name]

    def matcher(self, pattern: str, flags: int = 0) -> Matcher:
        if (pattern, flags) not in self.matchers:
            self.matchers[pattern, flags] = Matcher(compiled(pattern, flags))
        return self.matchers[pattern, flags]

    def answered(self, options: Model, part: str = "") -> Model:
        """A format's or a sheet's options, with this run's answers in place of their own values."""
        given = {a.option: a.value for a in self.answers if (a.scope, a.part) == ("format", part)}
        known = {option: value for option, value in given.items() if option in type(options).model_fields}
        return options.model_copy(update=known) if known else options

    def read_as(self, label: str, *options: Options) -> Reading:
        """Notes how a sheet or file is read, for its reader and for the steps. Later options overrule earlier ones."""
        chosen = {name: getattr(each, name, None) for name in Reading.model_fields for each in options[:1]}
        for each in options[1:]:
            chosen |= {name: value for name in chosen if (value := getattr(each, name, None)) is not None}
        self.readings[label] = Reading.model_construct(**chosen)
        return self.readings[label]

    def reading(self, label: str) -> Reading:
        reading = self.readings.get(label) or Reading.model_construct()
        return self.answered(reading, label) if label else reading

    def tell(self, message: Message, table: Table, rows: Mask, values: Text | None = None) -> None:
        """A notice about some rows, with the places of the first few."""
        self.report.tell(message, int(rows.sum()), table.places(rows, values))

    def ask(self, question: Question, table: Table, rows: Mask, values: Text | None = None) -> None:
        """The caller rejects the rows concerned."""
        if rows.any():
            self.report.ask(
                replace(question, count=int(rows.sum()), places=list(dict.fromkeys(table.places(rows, values))))
            )

    def pass_over(self, table: Table, rows: Mask, message: Message, values: Text | None = None) -> Table:
        """For readers: filters rows that are no records, such as totals, before the table is put together."""
        self.tell(message, table, rows, values)
        self.passed_over += int(rows.sum())
        self.report.rows.filtered += int(rows.sum())
        return table.keep(~rows)

    def set_aside(self, table: Table, rows: Mask, question: Question, values: Text | None = None) -> Table:
        """For readers: asks, and rejects the rows concerned with the question as their reason."""
        self.ask(question, table, rows, values)
        self.reject_unreadable(table, Fault.of(rows, question.message))
        return table.keep(~rows)

    def drop(self, table: Table, unwanted: Mask, message: Message) -> Table:
        """For steps: filters rows."""
        self.tell(message, table, unwanted)
        self.report.rows.filtered += int(unwanted.sum())
        return table.keep(~unwanted)

    def reject(self, table: Table, faults: Sequence[Fault]) -> Table:
        faults = [fault.with_sources(table) for fault in faults if fault.rows.any()]
        if not faults:
            return table
        faulty = np.logical_or.reduce([fault.rows for fault in faults])
        rows = np.flatnonzero(faulty)
        self.rejected.append(
            rejected_table(table.ids[rows], *table.locate(rows), reasons_by_row(faults), table.supplied(rows))
        )
        self.report.rows.rejected += len(rows)
        for fault in faults:
            ids = table.ids[fault.rows]
            self.faults.append(fault_table(fault, ids, self._as_supplied(fault.column, ids)))
        return table.keep(~faulty)

    def reject_unreadable(self, table: Table, fault: Fault) -> None:
        """Sets aside rows that a reader could not split into cells. They count as read, and get ids below zero."""
        count = int(fault.rows.sum())
        if not count:
            return
        broken = replace(table.with_columns({}).keep(fault.rows), ids=-1 - self.unreadable - np.arange(count))
        self.unreadable += count
        self.unread.append(broken)
        dropped = np.isin(broken.ids, self.corrections.dropped)
        details = {name: arrays.kept(text, ~dropped) for name, text in fault.details.items()}
        remaining = replace(
            fault, rows=~dropped[~dropped], reasons=arrays.kept(fault.reasons, ~dropped), details=details
        )
        self.reject(self.drop(broken, dropped, DROPPED), [remaining])

    def begin(self, table: Table) -> Table:
        """The table as read, with the corrections made in review."""
        table = table.with_columns(
            {name: self.introduce(table, name, column) for name, column in table.columns.items()}
        )
        self.as_read = table
        return self.drop(table, np.isin(table.ids, self.corrections.dropped), DROPPED)

    def introduce(self, table: Table, name: str, column: Column) -> Column:
        """Anchors a column that is new in this step, and applies the corrections made to it."""
        anchor = Anchor(self.step, name)
        self.budget.hold(0 if self.step == READING else arrays.size_of(column.text))
        edits = self.corrections.by_column.get((self.step, name), {})
        if self.later_fixes and self.step > 0:
            edits = self.later_fixes.edits(name, table.ids, column.text, edits)
        if edits:
            rows = np.isin(table.ids, list(edits))
            self.tell(Message("corrected", name=name), table, rows, column.text)
            values = arrays.texts([edits[row] for row in table.ids[rows].tolist()])
            column = column.with_text(arrays.replaced(column.text, rows, values)).written_by(Writer.CORRECTION, rows)
        self.anchored[anchor] = (table.ids, column.text)
        return replace(column, anchor=anchor)

    def settled(self, convention: str, evidence: Iterable[str], sheet: str = "") -> frozenset[str]:
        """What a sheet's values prove. A replay keeps the first finding, so a correction changes only its own cell."""
        found, key = self.report.conventions, f"{self.step}:{convention}"
        own = f"{key}@{sheet}" if sheet else key
        if own not in found:
            # A row that is tried alone does not know its sheet, so only what all sheets agree on holds for it.
            given = self.corrections.conventions
            others = {tuple(given[name]) for name in given if name == key or (not sheet and name.startswith(f"{key}@"))}
            found[own] = sorted({reading for each in others for reading in each} if others else set(evidence))
        return frozenset(found[own])

    def _as_supplied(self, column: Column | None, ids: Index) -> Text | None:
        if column is None or column.anchor is None:
            return None
        anchored_ids, text = self.anchored[column.anchor]
        return arrays.taken(text, np.searchsorted(anchored_ids, ids))
