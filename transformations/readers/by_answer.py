"""Some answers decide which format reads the file. Each is tried, so that it can be kept in the right one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.options.answers import GivenAnswer

DECIDING = ("file_in_zip", "records", "column_starts")


def note_formats_by_answer(read: Callable[[Context], object], context: Context) -> None:
    """For a refused delivery. In place of one plain format, the report gets what each answer leads to."""
    report = context.report
    question = next((each for each in report.questions if each.option in DECIDING), None)
    if question is None or report.format:
        return
    outcomes: list[dict[str, Any]] = []
    for answer in question.answers:
        given = GivenAnswer(option=question.option, value=answer.value)
        trial = Context(context.limits, context.progress, answers=[*context.answers, given], span=context.span)
        with suppress(Refusal):
            read(trial)
        outcomes.append(
            {"value": answer.value, "format": trial.report.format, "plain_format": trial.report.plain_format}
        )
    report.plain_format = {"by_answer": outcomes}
