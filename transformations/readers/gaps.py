"""Asks about what appending would hide: a file that is missing, and a column that one of the files lacks."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.delivery import Merge
from transformations.plan import Delivery
from transformations.readers.combine import Part

ASKING = {
    "missing_file": ("fewer_files.question", "fewer_files.accept"),
    "missing_column": ("column_missing_in_file.question", "column_missing_in_file.accept"),
}


def settle_gaps(parts: Sequence[Part], delivery: Delivery, merge: Merge, context: Context) -> None:
    if len(parts) < len(delivery.patterns):
        gap = Message("fewer_files", expected=len(delivery.patterns), count=len(parts))
        # An update removes nothing, so any of its files may come alone.
        answer = merge.missing_file or ("accept" if delivery.is_update else None)
        _settle(gap, "missing_file", answer, [part.name for part in parts], 1, context)

    def has(part: Part, name: str) -> bool:
        found = part.table.names.find(name)
        return found is not None and not (delivery.is_update and part.table.columns[found].is_absent)

    wanted = dict.fromkeys(delivery.columns or [name for part in parts for name in part.table.columns])
    delivered = [name for name in wanted if any(has(part, name) for part in parts)]
    for part in parts:
        if len(part.table) and (lacking := [name for name in delivered if not has(part, name)]):
            gap = Message("column_missing_in_file", file=part.name, names=lacking)
            _settle(gap, "missing_column", merge.missing_column, list(part.table.columns), len(part.table), context)


def _settle(gap: Message, option: str, answer: str | None, shown: list[str], count: int, context: Context) -> None:
    if answer == "refuse":
        raise Refusal(Message("incomplete_delivery", gap=gap))
    if answer is None:
        question, accept = (
            Message(ASKING[option][0], **gap.params),
            Answer("accept", Message(ASKING[option][1]), shown[:10]),
        )
        context.report.ask(
            Question(question, option, [accept, Answer("refuse", Message("incomplete_delivery.refuse"))])
        )
        raise Refusal(question)
    context.report.tell(gap, count)
