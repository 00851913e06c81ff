"""The filter step: keeps the rows that pass a test."""

from __future__ import annotations

from transformations.context import Context
from transformations.messages.message import Message
from transformations.options.row_steps import FilterStep
from transformations.steps.evaluate import Evaluator
from transformations.table.table import Table


def apply_filter(table: Table, step: FilterStep, context: Context) -> Table:
    """A row on which the test cannot be worked out is rejected, not filtered."""
    evaluator = Evaluator(table, context, step.keep, Message("needed_by.expression", expression=step.keep))
    unwanted = ~evaluator.test()
    sound = context.reject(table, evaluator.faults)
    return context.drop(sound, unwanted[table.ids.searchsorted(sound.ids)], Message("filtered", expression=step.keep))
