"""The classification step: fills empty categories from memory or by proposal, and has the other rows wait."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from transformations.budget import within
from transformations.classification.assignments import Assignments
from transformations.classification.deciding import Decided, decide
from transformations.classification.examples import text_of
from transformations.classification.reasons import waiting_faults
from transformations.classification.tutor import Tutor
from transformations.context import Context
from transformations.messages.message import Message
from transformations.options.classification import ClassificationStep
from transformations.options.stage import Merging, Target
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Anchor, Column, Writer
from transformations.table.supplied import key_text
from transformations.table.table import Table


def apply_classification(table: Table, step: ClassificationStep, context: Context) -> Table:
    name = table.names.find(step.name) or step.name
    given = table.columns[name] if name in table.columns else Column.absent(len(table))
    sources = [table.column(each, Message("needed_by.classification", name=step.name)) for each in step.sources]
    # An update of a list has no say about its records' categories, unless it brings the column.
    is_absent = given.is_absent and _updates_list(context)
    if is_absent and all(source.is_absent for source in sources):
        return table.with_column(name, given)
    tutor, articles = Tutor.of(step, context.references), _articles(table, context)

    def described(rows: Mask) -> tuple[arrays.Index, Text, Text]:
        texts = text_of([arrays.kept(source.text, rows) for source in sources])
        return table.ids[rows], arrays.kept(articles, rows), texts

    is_empty = arrays.blank(given.text)
    is_corrected = np.isin(table.ids, list(context.corrections.by_column.get((context.step, name), ())))
    with within(None):  # what the work needs is bounded by itself, and does not stay in the table
        decided = decide(*described(is_empty), step.precision, tutor, lambda: context.advance(0.5))
        tutor.note_placed(decided.rows.keep(decided.is_to_remember & ~is_corrected[is_empty]))
        if context.file_name:  # elsewhere the rows are tried alone, or are numbered otherwise than the file's
            tutor.note_filled(context.step, decided.rows.keep(decided.is_placed | decided.is_kept))
            tutor.note_corrected(Anchor(context.step, name), Assignments.of(*described(is_corrected)))
    _tell(decided, step.precision, name, table.with_columns({}).keep(is_empty), context)

    column = given.with_text(arrays.replaced(given.text, is_empty, decided.rows.categories))
    column = column.written_by(Writer.USER, is_empty).fed_by([given, *sources])
    column = context.introduce(table, name, replace(column, is_absent=is_absent, lookups=(*column.lookups, decided)))
    with within(None):
        faults = waiting_faults(decided, table.ids, name, column, tutor)
    return context.reject(table.with_column(name, column), faults)


def _tell(decided: Decided, precision: float | None, name: str, rows: Table, context: Context) -> None:
    context.tell(Message("categories_kept", name=name), rows, decided.is_kept, decided.rows.categories)
    if not (decided.classifier and precision):
        return
    achieved = decided.classifier.calibration.achieved(precision)
    if achieved.percent_right is None:
        context.report.tell(Message("categories_placed.none", name=name, tested=achieved.tested))
    else:
        shares = {"placed": achieved.percent_placed, "right": achieved.percent_right}
        message = Message("categories_placed", name=name, tested=achieved.tested, **shares)
        context.tell(message, rows, decided.is_placed, decided.rows.categories)


def _articles(table: Table, context: Context) -> Text:
    """Each row's key, if the rows have one and all its columns are there by now."""
    keys = [stage.step.key for stage in context.stages or () if isinstance(stage.step, Target) and stage.step.key]
    return key_text(table, keys[0]) if keys and all(map(table.names.find, keys[0])) else arrays.repeated("", len(table))


def _updates_list(context: Context) -> bool:
    steps = [stage.step for stage in context.stages or ()]
    is_update = any(isinstance(step, Target) and (step.is_update or context.is_update) for step in steps)
    return is_update and not any(isinstance(step, Merging) for step in steps)
