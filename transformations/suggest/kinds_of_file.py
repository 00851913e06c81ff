"""How a mapping can tell one supplier's files from those that its project has taken before."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any, NotRequired, TypedDict

from transformations.dates_in_names import is_dated
from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.options.steps import FieldException
from transformations.steps.mapped_sources import lasting_name


class KindOfFile(TypedDict):
    format: str | None  # the name of the input format that read the file
    columns: list[str]
    name: NotRequired[str]  # the file's


def recognition(
    file: KindOfFile, earlier: Sequence[KindOfFile], own: Sequence[str], chosen: Sequence[str], shared: Sequence[str]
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


def safeguards(
    file: KindOfFile,
    earlier: Sequence[KindOfFile],
    conditions: dict[str, Any],
    source: str | None,
    *,
    was_in_doubt: bool,
) -> dict[str, Any]:
    """For a field whose usual source these files have too: what refuses one that has lost its telltale column."""
    names, name = Names(file["columns"]), lasting_name(file.get("name", ""))
    exception = FieldException.model_validate(conditions)
    others = [other for other in earlier if not exception.holds_for(other["format"], Names(other["columns"]))]
    their_names = list(dict.fromkeys(filter(None, (lasting_name(other.get("name", "")) for other in others))))
    found: dict[str, Any] = {"named_like": name if name not in their_names else None}
    if was_in_doubt:  # its columns may now be exactly another supplier's
        their_names = list(dict.fromkeys(lasting_name(other.get("name", "")) for other in earlier))
    if exception.without_columns or was_in_doubt:
        found["others_named_like"] = [theirs for theirs in their_names if theirs not in ("", name)]
    if source and not exception.format:
        alike = [other for other in others if Names(other["columns"]).find(source)]
        marks = [[column for column in _lasting(other).values() if not names.find(column)] for other in alike]
        found["others_have"] = list(dict.fromkeys(chain.from_iterable(marks))) if all(marks) else []
    return {option: value for option, value in found.items() if value}


def in_words(conditions: dict[str, Any]) -> Message:
    parts = [Message("exception_holds.format", name=conditions["format"])] if "format" in conditions else []
    for side in ("with", "without"):
        if names := conditions.get(f"{side}_columns"):
            parts.append(Message(f"exception_holds.{side}", names=names))
    return Message("exception_holds", conditions=parts)


def _lasting(layout: KindOfFile) -> dict[str, str]:
    return {fold(name): name for name in layout["columns"] if not is_dated(name)}
