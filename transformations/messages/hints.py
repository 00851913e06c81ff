"""What to say after a name that is missing or wrong."""

from __future__ import annotations

from collections.abc import Collection

from transformations.messages.message import Message
from transformations.names import nearest


def instead(name: str, names: Collection[str]) -> Message:
    """The end of a message about a missing name: what the file has in its place."""
    found = nearest(name, names)
    return Message("instead", names=[found] if found else names) if names else Message("instead.none")


def suggestion(name: str, valid: Collection[str]) -> Message:
    found = nearest(name, valid)
    return Message("suggestion", name=found) if found else Message("suggestion.choices", names=valid)
