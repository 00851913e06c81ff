"""Words a failed delivery for the supplier. Its own message may name steps, lists and other suppliers' formats."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from transformations.messages.message import Message

MERGING = "stage.merging"
# These speak only of the file, and say what to do.
AS_THEY_ARE = ("unsupported_file", "file_too_large")


def failure_for_supplier(error: str, has_own_formats: bool) -> Message | None:
    """None if it is nothing that the supplier is known to be able to mend."""
    if not isinstance(error, Message):
        return None
    if error.code in AS_THEY_ARE:
        return error
    if error.code in ("file_empty", "workbook_is_empty"):
        return Message("refused.empty")
    if error.key == "format_does_not_fit" and has_own_formats:
        return next(filter(None, map(_misfit, _within(error.params["reasons"][:1]))), Message("refused.layout"))
    if error.key == "in_stage" and error.params["stage"].key == MERGING:  # which knows only the file's own columns
        cause = error.params["refusal"]
        if cause.code == "missing_column":
            return Message("refused.column", name=cause.params["name"])
    return None


def _misfit(reason: Message) -> Message | None:
    if reason.code == "header_lacks" and "name" in reason.params:
        return Message("refused.column", name=reason.params["name"])
    return Message("refused.sheet", name=reason.params["name"]) if reason.key == "misfit.sheet" else None


def _within(value: Any) -> Iterator[Message]:
    if isinstance(value, Message):
        yield value
        yield from _within(list(value.params.values()))
    elif isinstance(value, list):
        yield from (message for entry in value for message in _within(entry))
