"""Reads a list that a step needs from a file."""

from __future__ import annotations

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.pipeline import run
from transformations.plan import Plan
from transformations.table.reference import Reference


def read_reference(file: InputFile, limits: Limits | None = None) -> Reference:
    """A plain CSV file or workbook, all of whose rows must be readable. Its name stands for its version."""
    try:
        result = run([file], Plan(), limits=limits)
    except Refusal as refusal:
        raise Refusal(Message("unreadable_list", file=file.label, reason=refusal.message)) from None
    if rejected := result.rejections(1):
        raise Refusal(Message("unreadable_list", file=file.label, reason=rejected[0]))
    return Reference.of(result.table, file.label)
