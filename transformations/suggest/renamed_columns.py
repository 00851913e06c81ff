"""Finds the columns that a supplier's file has lost and what they may be called now, and learns a new name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import ConfigError, Refusal
from transformations.names import Names, fold, is_similar, nearest
from transformations.options.steps import MappingStep
from transformations.pipeline import run
from transformations.plan import Plan
from transformations.readers.fit import NEAR
from transformations.steps.mapped_sources import for_file, source_of
from transformations.suggest.header_units import split_name
from transformations.suggest.layout import layout_fields
from transformations.suggest.mappings import Source, Suggester
from transformations.suggest.new_layouts import meaning_of
from transformations.table.table import Table

Json = dict[str, Any]
MOST_CANDIDATES = 12


def renamed_columns(file: InputFile, plan: Json, refusal: Refusal, limits: Limits) -> Json | None:
    """For the format that comes nearest. None if the file is like none of them, as another supplier's would be."""
    found = []
    for input_format in plan["formats"] if plan["must_fit"] else [None]:
        with suppress(Refusal, ConfigError):
            lenient = (
                {"formats": [_lenient(input_format)], "must_fit": True}
                if input_format
                else {"formats": plan["formats"]}
            )
            table = run([file], Plan.parse(lenient | {"answers": _about_reading(plan)}), limits=limits).table
            count, asked = _compared(table, input_format, Plan.parse(plan), refusal.cause.params.get("name"))
            is_whole = not (input_format and input_format["params"].get("is_update"))
            found.append(((count, asked is not None, is_whole), asked))
    _, best = max(found, key=lambda entry: entry[0], default=(0, None))
    return best


def _about_reading(plan: Json) -> list[Json]:
    return [answer for answer in plan.get("answers", []) if answer.get("scope") != "field"]


def _tables(params: Json) -> list[Json]:
    return [part for part in params.get("sheets", [params]) if "columns" in part]


def _entries(params: Json) -> Iterator[Json]:
    return (entry for part in _tables(params) for entry in part["columns"] if entry and entry.get("name"))


def _lenient(input_format: Json) -> Json:
    """It reads the file whichever columns are gone, and takes the new ones too."""
    params = {name: value for name, value in deepcopy(input_format["params"]).items() if name != "unique_columns"}
    for entry in _entries(params):
        entry["required"] = False
    for part in _tables(params):
        part["columns"] += [] if None in part["columns"] else [None]
    return input_format | {"params": params}


def _compared(table: Table, input_format: Json | None, plan: Plan, refused: str | None) -> tuple[int, Json | None]:
    """How many of the expected columns the file has, and what to ask."""
    name, entries = (input_format["name"], list(_entries(input_format["params"]))) if input_format else (None, [])
    present = Names(column for column, values in table.columns.items() if not values.is_absent)
    taken = dict(_taken(plan, name, present, refused))
    used = [column for column, is_needed in taken.items() if is_needed]
    listed = [entry["name"] for entry in entries if entry.get("required", True) and "{" not in entry["name"]]
    expected = {fold(column): column for column in (*listed, *used)}
    lost = [column for column in expected.values() if not present.find(column)]
    known = Names([*taken, *(entry["name"] for entry in entries)])
    new = [each for each in Suggester(table).sources if present.find(each.name) and not known.find(each.name)]
    count = len(expected) - len(lost)
    if not lost or not new or count < NEAR * len(expected):
        return count, None
    asked = [column for column in lost if Names(used).find(column)]
    questions = [{"column": column, "candidates": _likeliest_first(column, new)} for column in asked or lost]
    if not all(each["candidates"] for each in questions):
        return count, None
    return count, {
        "format": name,
        "questions": questions,
        "unused": [each for each in lost if asked and each not in asked],
    }


def _taken(plan: Plan, format_name: str | None, present: Names, refused: str | None) -> Iterator[tuple[str, bool]]:
    """The columns that the steps take from such a file, and whether they insist on each."""
    mapping = plan.steps[0] if plan.steps and plan.articles and plan.articles.own_steps else None
    if not isinstance(mapping, MappingStep) or not mapping.fields or mapping.keep_unmapped:
        shared = plan.model_copy(update={"steps": plan.steps[plan.articles.own_steps if plan.articles else 0 :]})
        for each in layout_fields(shared, plan.articles.key if plan.articles else ()):
            yield each.name, bool(each.name == refused or present.find(each.name))
    for listed in mapping.fields if isinstance(mapping, MappingStep) else ():
        field = for_file(listed, format_name, present)[0]
        if source := source_of(field, present):
            yield from ((column, field.required) for column in source.columns)


def _likeliest_first(column: str, new: Sequence[Source]) -> list[Json]:
    closest, meaning = nearest(column, [each.name for each in new]), meaning_of(column)

    def likeness(source: Source) -> tuple[bool, ...]:
        means_it = bool(meaning and source.key and source.key.endswith(meaning))
        return bool(source.traits.samples), means_it, is_similar(column, source.name), source.name == closest

    unit = split_name(column)[1]  # the steps would take grams for kilograms
    alike = (each for each in new if unit is None or split_name(each.name, unit.kind)[1] in (None, unit))
    ranked = sorted(alike, key=likeness, reverse=True)[:MOST_CANDIDATES]
    return [{"name": source.name, "samples": source.traits.samples} for source in ranked]


def with_new_names(
    params: Json | None, steps: Sequence[Json], new_names: Mapping[str, str], unused: Sequence[str]
) -> tuple[Json | None, list[Json]]:
    """The format's options and the supplier's steps, with which a file may have either name."""
    params, changed = deepcopy(params), deepcopy(list(steps))
    for old, new in new_names.items():
        entries = [entry for entry in _entries(params or {}) if fold(entry["name"]) == fold(old)]
        if not entries and params and (tables := _tables(params)):
            entries = [{"name": old}]
            tables[0]["columns"] += entries
        for entry in entries or _fields_taking(changed, old):
            entry["aliases"] = list(dict.fromkeys([*entry.get("aliases", []), new]))
            if converting := [each for each in entry.get("exceptions", []) if each.get("with_columns") == [old]]:
                entry["exceptions"] += [each | {"with_columns": [new]} for each in converting if "from" not in each]
    for entry in _entries(params or {}):
        if entry["name"] in unused:
            entry["required"] = False
    return params, changed


def _fields_taking(steps: list[Json], column: str) -> list[Json]:
    """Where no format lists columns. A supplier without a mapping gets one that keeps all others."""
    if not (steps and steps[0]["type"] == "mapping" and steps[0].get("fields")):
        steps.insert(0, {"type": "mapping", "fields": [], "keep_unmapped": True})
    fields = steps[0]["fields"]
    if steps[0].get("keep_unmapped") and not any(fold(field["name"]) == fold(column) for field in fields):
        fields.append({"name": column})
    return [field for field in fields if fold(field.get("from") or field["name"]) == fold(column)]
