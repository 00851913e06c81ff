"""Writes the choices that a person made among the suggestions into a project's steps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from pydantic import Field

from transformations.expressions.column import parse_column_expression
from transformations.messages.errors import ConfigError, Problem
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.parsing import Options
from transformations.options.steps import OPTIONS_OF_TYPES, FieldType
from transformations.steps.mapped_sources import dated_columns
from transformations.suggest.header_units import conversion, for_that_column, unit_of_column
from transformations.suggest.kinds_of_file import in_words, recognition, safeguards
from transformations.values.meanings import is_key_or_price

Json = dict[str, Any]


class Choice(Options):
    """One ticked line."""

    name: str
    source: str | None = Field(None, description="A column of the file. Unset, a field stays as it is.")
    leave_empty: bool = False
    type: FieldType | None = None


class Choices(Options):
    choices: list[Choice]


@dataclass
class Accepted:
    steps: list[Json]
    added: list[int]  # the places of the new ones among them
    position: int  # the mapping's
    note: str = ""  # which files the new exceptions hold for


def accept(steps: Sequence[Json], suggestions: Mapping[str, Any], choices: Sequence[Choice]) -> Accepted:
    """`suggestions` is what `suggest_for_project` gave for these steps."""
    lines = {line["target"]: line for line in suggestions["targets"] if line["role"] == "field"}
    columns = {column["name"]: column for column in suggestions["columns"]}
    _check(choices, lines, columns)
    result = Accepted(deepcopy(list(steps)), [], suggestions["position"] or 0)
    if suggestions["position"] is None:
        result.steps.insert(0, {"type": "mapping"})
        result.added.append(0)
    fields = result.steps[result.position].setdefault("fields", [])
    if changed := [choice for choice in choices if choice.name in lines and _changes(choice, lines[choice.name])]:
        conditions = _conditions(suggestions, fields, changed, lines, columns)
        result.note = in_words(conditions)
        files = suggestions["file"], suggestions["earlier_files"]
        for choice in changed:
            field = next(field for field in fields if field["name"] == choice.name)
            others = [other for other in field.get("exceptions", []) if _conditions_of(other) != conditions]
            line = lines[choice.name]
            exception = conditions | _exception(choice, line, columns)
            if changes := _conversion(choice, line):
                exception["transformations"] = changes
            if _needs_values(choice, columns) and not field.get("needs_values"):
                exception["needs_values"] = True
            if line.get("in_doubt") or (line["settled"] and choice.source != line["source"]):
                exception |= safeguards(*files, conditions, choice.source, was_in_doubt=bool(line.get("in_doubt")))
            field["exceptions"] = [exception, *others]
    offered = {line["target"]: line for line in suggestions["targets"]}
    for choice in choices:
        if choice.name not in lines:
            fields.append(_new_field(choice, columns, is_late=bool(lines)))
            if changes := _conversion(choice, offered.get(choice.name, {})):
                fields[-1]["exceptions"] = [for_that_column(str(choice.source), changes)]
    _set_types(result, [choice for choice in choices if choice.name not in lines or lines[choice.name]["is_output"]])
    return result


def _conversion(choice: Choice, line: Json) -> list[Json] | None:
    unit = line.get("unit") and line["unit"] | {"is_measure": choice.type == "measure"}
    symbol = unit_of_column(choice.source or "", unit)
    return conversion(symbol, unit) if unit and symbol else None


def _check(choices: Sequence[Choice], lines: Json, columns: Json) -> None:
    problems = [] if choices else [Message("nothing_chosen")]
    seen = set()
    for choice in choices:
        if not choice.name.strip():
            problems.append(Message("choice_without_name"))
        elif choice.source not in columns and (choice.source or choice.name not in lines):
            problems.append(Message("choice_without_column", name=choice.name))
        elif fold(choice.name) in seen and choice.name not in lines:
            problems.append(Message("choice_repeated", name=choice.name))
        seen.add(fold(choice.name))
    if problems:
        raise ConfigError(Problem((), message) for message in problems)


def _changes(choice: Choice, line: Json) -> bool:
    is_other = choice.source is not None and not (line["settled"] and choice.source == line["source"])
    lacks_zeros = choice.type == "gtin" and choice.source == line["source"] and line["needs_padding"]
    return choice.leave_empty or is_other or lacks_zeros


def _conditions(
    suggestions: Mapping[str, Any], fields: list[Json], changed: list[Choice], lines: Json, columns: Json
) -> Json:
    shared = [name for field in fields for name in (field.get("from") or field["name"], *field.get("aliases", []))]
    taken = [choice for choice in changed if choice.source and _is_required(choice, columns)]
    own = [choice.source for choice in taken if choice.source and not _has_source(lines[choice.name])]
    own += [line["source"] for line in lines.values() if line["by_exception"] and line["source"]]
    chosen = [choice.source for choice in taken if choice.source]
    return recognition(suggestions["file"], suggestions["earlier_files"], own, chosen, shared)


def _has_source(line: Json) -> bool:
    return bool(line["settled"] or line.get("in_doubt"))


def _conditions_of(exception: Json) -> Json:
    return {
        option: exception[option] for option in ("format", "with_columns", "without_columns") if exception.get(option)
    }


def _new_field(choice: Choice, columns: Json, *, is_late: bool) -> Json:
    """The files that a mapping takes already need not have a column that is new to it."""
    field = {"name": choice.name, **_source(choice, columns)}
    if twins := columns[str(choice.source)]["empty_twins"]:
        field["aliases"] = twins
    if _needs_values(choice, columns) and not is_late:
        field["needs_values"] = True
    return field | {"required": False} if is_late else field


def _exception(choice: Choice, line: Json, columns: Json) -> Json:
    if choice.leave_empty:
        return {"from": "''"} if line["settled"] else {"required": False}
    return _source(choice, columns)


def as_source(column: str) -> str:
    """A column that is called PASS or 'this' would otherwise be read as an instruction."""
    is_instruction = "{" not in column and parse_column_expression(column).kind != "column"
    return f"{{{column}}}" if is_instruction else column


def _source(choice: Choice, columns: Json) -> Json:
    name = str(choice.source)
    source: Json = {"from": as_source(name)}
    if dated := dated_columns(name, columns):
        source["dated_columns"] = dated
    if not _is_required(choice, columns):
        source["required"] = False
    if choice.type == "gtin" and columns[name]["padding"]:
        source["transformations"] = deepcopy(columns[name]["padding"])
    return source


def _is_required(choice: Choice, columns: Json) -> bool:
    """A feature or an XML element is only there if some item has it. A key or a price must be there all the same."""
    return not columns[str(choice.source)]["may_be_missing"] or _is_essential(choice)


def _needs_values(choice: Choice, columns: Json) -> bool:
    return bool(choice.source and columns[choice.source]["samples"]) and _is_essential(choice)


def _is_essential(choice: Choice) -> bool:
    return is_key_or_price(choice.name) or is_key_or_price(str(choice.source))


def _set_types(result: Accepted, choices: Sequence[Choice]) -> None:
    """In the normalization field that the column has, or else in a new one right after the mapping."""
    after = result.position + 1
    later = list(takewhile(lambda step: step["type"] != "mapping", result.steps[after:]))
    listed = [field for step in later if step["type"] == "normalization" for field in step.get("fields", [])]
    new = []
    for choice in choices:
        own = [field for field in listed if fold(field["name"]) == fold(choice.name)]
        field = next((field for field in own if field.get("type")), own[0] if own else None)
        if field is None:
            new += [{"name": choice.name, "type": choice.type}] if choice.type else []
        elif field.get("type") != choice.type:
            for option in ("type", *OPTIONS_OF_TYPES):  # these belong to the type that goes
                field.pop(option, None)
            field |= {"type": choice.type} if choice.type else {}
    if new and not (later and later[0]["type"] == "normalization"):
        result.steps.insert(after, {"type": "normalization"})
        result.added.append(after)
    if new:
        result.steps[after].setdefault("fields", []).extend(new)
