"""What options say about lists: where values come from, what people chose, and which lists a step names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from transformations.messages.errors import JsonPath
from transformations.names import fold
from transformations.options.parsing import Options
from transformations.options.scalars import Name

EACH = "*"
LIST_NAMES = (("list",), ("examples", "list"), ("fields", EACH, "options_from", "list"), ("fields", EACH, "tree"))


class OptionsFrom(Options):
    """The list that holds a field's values."""

    list_name: Name = Field(alias="list", description="The name of the list.")
    column: Name = Field(description="The list's column whose value the field gets.")
    synonyms: list[Name] = Field([], description="The list's columns with other spellings, such as white|blanc.")


class Choices(Options):
    """What people said that suppliers' values mean. An empty code empties the cell."""

    list_name: Name = Field(alias="list")
    column: Name
    values: dict[str, str]
    added: list[str] = []  # codes that hold although the list lacks them

    def is_about(self, list_name: str, column: str) -> bool:
        return (self.list_name, fold(self.column)) == (list_name, fold(column))


def named_lists(step: dict[str, Any]) -> Iterator[tuple[JsonPath, str]]:
    """Each list that a step's JSON names, and where. The step need not be valid."""
    for pattern in LIST_NAMES:
        yield from _at(step, pattern, ())


def rename_lists(step: dict[str, Any], names: dict[str, str]) -> None:
    for (*way, key), name in list(named_lists(step)):
        holder: Any = step
        for part in way:
            holder = holder[part]
        holder[key] = names.get(name, name)


def _at(data: Any, pattern: tuple[str, ...], path: JsonPath) -> Iterator[tuple[JsonPath, str]]:
    if not pattern:
        if isinstance(data, str) and data.strip():
            yield path, data
    elif pattern[0] == EACH:
        for position, entry in enumerate(data if isinstance(data, list) else ()):
            yield from _at(entry, pattern[1:], (*path, position))
    elif isinstance(data, dict):
        yield from _at(data.get(pattern[0]), pattern[1:], (*path, pattern[0]))
