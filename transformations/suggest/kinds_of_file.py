"""How a mapping can tell one supplier's files from those that its project has taken before."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypedDict

from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.suggest.formats.words import is_dated


class Layout(TypedDict):
    format: str | None  # the name of the input format that read the file
    columns: list[str]


def recognition(
    file: Layout, earlier: Sequence[Layout], own: Sequence[str], chosen: Sequence[str], shared: Sequence[str]
) -> dict[str, Any]:
    """The conditions of an exception: as few as will do, so that next month's file still meets them.

    They prefer the `own` columns, without which such a file is refused anyway, and then the `chosen` ones. The `shared`
    ones are the mapping's usual sources: if lacking one of them made a file this kind, it would no longer be refused.
    """
    names, lasting = Names(file["columns"]), _lasting(file)
    present = list(own[:1])
    absent: list[str] = []
    for other in earlier:
        theirs = Names(other["columns"])
        # A file from before this format was made will be read by it from now on, if it has the same columns and more.
        would_fit = other["format"] is None and lasting.keys() <= _lasting(other).keys()
        if not (would_fit or file["format"] in (None, other["format"])) or _lasting(other).keys() == lasting.keys():
            continue
        if not all(map(theirs.find, present)) or any(map(theirs.find, absent)):
            continue
        if lacking := [name for name in (*own, *chosen, *lasting.values()) if not theirs.find(name)]:
            present.append(lacking[0])
        else:
            extra = [name for name in _lasting(other).values() if not names.find(name)]
            absent.append(min(extra, key=lambda name: Names(shared).find(name) is not None))
    if not (file["format"] or present or absent):
        present = list(chosen[:1] or lasting.values() or file["columns"])
    conditions = {"format": file["format"], "with_columns": present, "without_columns": absent}
    return {option: value for option, value in conditions.items() if value}


def in_words(conditions: dict[str, Any]) -> Message:
    parts = [Message("exception_holds.format", name=conditions["format"])] if "format" in conditions else []
    for side in ("with", "without"):
        if names := conditions.get(f"{side}_columns"):
            parts.append(Message(f"exception_holds.{side}", names=names))
    return Message("exception_holds", conditions=parts)


def _lasting(layout: Layout) -> dict[str, str]:
    return {fold(name): name for name in layout["columns"] if not is_dated(name)}
