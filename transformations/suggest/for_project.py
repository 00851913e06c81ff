"""Suggestions for a project's mapping step, each with the type of its field."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.options.steps import MappedField, MappingStep
from transformations.plan import Plan
from transformations.steps.mapped_sources import doubt_about, for_file, further_dates, source_of
from transformations.suggest.field_types import Typing, is_padding, propose_type
from transformations.suggest.header_units import conversion_in_words, measure_units, unit_of_field
from transformations.suggest.kinds_of_file import KindOfFile
from transformations.suggest.later_steps import is_scaled, needed_after, normalized
from transformations.suggest.mappings import Pair, Suggester, Suggestion
from transformations.table import arrays
from transformations.table.table import Table
from transformations.values.meanings import read_name

# After any other transformation, the file's values no longer say which type the field can have.
KEEPS_TYPE = {"multiply", "round", "trim_whitespaces", "empty", "pad", "capitalize", "strip_html"}


def mapping_position(steps: Sequence[object]) -> int | None:
    return next((position for position, step in enumerate(steps) if isinstance(step, MappingStep)), None)


def suggest_for_project(
    table: Table,
    plan: Plan,
    earlier: Sequence[Pair],
    file: KindOfFile | None = None,
    earlier_files: Sequence[KindOfFile] = (),
) -> dict[str, Any]:
    """`table` is what reaches the plan's first mapping step, or the file as read if a mapping is yet to be put first.

    Each target has a `role`: a `field` of that step, `needed` further on, or `optional`.
    """
    file = file or KindOfFile(format=None, columns=list(table.columns))
    position = mapping_position(plan.steps)
    mapping = MappingStep() if position is None else plan.steps[position]
    assert isinstance(mapping, MappingStep)
    start = 0 if position is None else position + 1
    fields = {field.name: for_file(field, file["format"], table.names) for field in mapping.fields}
    settled = {name: found for name, (field, _) in fields.items() if (found := _settled(field, table))}
    in_doubt = [f.name for f in mapping.fields if doubt_about(f, file["format"], table.names, file.get("name", ""))]
    for name in in_doubt:  # only a person can say whose file this is
        theirs = (each.source for field in mapping.fields if field.name == name for each in field.exceptions)
        sources_so_far = [fields[name][0].source or name, *filter(None, theirs)]
        found_here = list(dict.fromkeys(filter(None, map(table.names.find, sources_so_far))))
        found_here += further_dates(found_here, table.columns)
        settled[name] = Suggestion(name, candidates=found_here)
    roles = dict.fromkeys(fields, "field")
    for name in needed_after(plan, start):
        if not Names(roles).find(name) and not (mapping.keep_unmapped and table.names.find(name)):
            roles[name] = "needed"
    measured = {fold(name): unit for name, unit in measure_units(plan.steps[start:]).items()}
    units = {name: unit_of_field(name, measured.get(fold(name))) for name in roles if not is_scaled(name, plan)}
    suggester = Suggester(table, earlier, {field.name: field.source or field.name for field in mapping.fields}, units)
    suggestions = _suggestions(suggester, plan, roles, settled, offers_more=not fields)

    sources = {source.name: source for source in suggester.sources}
    answer = suggester.as_json(suggestions)
    for column in answer["columns"]:
        column |= asdict(propose_type(table, sources[column["name"]], None))
        column |= {"may_be_missing": table.open_ended, "empty_twins": suggester.empty_twins(column["name"])}
    columns = {column["name"]: column for column in answer["columns"]}
    for line in answer["targets"]:
        name = line["target"]
        field, first = fields.get(name, (MappedField(name=name), []))
        fixed, later = normalized(plan, start, name)
        changes = [entry.model_dump() for entry in (*first, *mapping.transformations, *field.transformations, *later)]
        meaning = suggester.wanted(name).meaning
        if any(entry["name"] not in KEEPS_TYPE and not is_padding(entry) for entry in changes):
            typing = Typing(fixed)
        elif line["source"]:
            typing = propose_type(table, sources[line["source"]], meaning, fixed)
            columns[line["source"]]["padding"] = typing.padding
        else:
            typing = Typing(fixed or (meaning.type if meaning else None))
        is_padded = any(entry["name"] == "pad" for entry in changes)
        line |= {
            "role": roles.get(name, "optional"),
            "settled": settled.get(name) in suggestions and name not in in_doubt,
            "in_doubt": name in in_doubt,
            "by_exception": field.required and field not in mapping.fields and name in fields,
            "is_output": field.source is None or field.source.strip() not in ("", "PASS"),
            "type": typing.type,
            "caution": typing.caution,
            "unit": units.get(name),
            "conversions": {own: text for own in columns if (text := conversion_in_words(own, units.get(name)))},
            "needs_padding": typing.restores_zeros and not is_padded,
        }
        if line["settled"] and not first:  # it stays as it is
            line["conversions"].pop(line["source"], None)
        if not line["is_output"]:  # a normalization field would refuse the files that leave it out
            line |= {"type": fixed, "caution": ""}
    return {**answer, "position": position, "file": file, "earlier_files": list(earlier_files)}


def _suggestions(
    suggester: Suggester, plan: Plan, roles: dict[str, str], settled: dict[str, Suggestion], *, offers_more: bool
) -> list[Suggestion]:
    filled = {source.name for source in suggester.sources if source.traits.samples}
    taken = [found.source for found in settled.values() if found.source]
    # A field whose column is empty here is looked at again, since the file may have its values elsewhere.
    open_targets = [name for name in roles if name not in settled or settled[name].source not in {None, *filled}]
    by_target = dict(settled)
    for found in suggester.suggest(open_targets, taken):
        so_far = suggester.so_far.get(found.target)
        if found.source and is_scaled(found.target, plan) and not _same_scale(found, so_far):
            found = Suggestion(found.target, candidates=[found.source])
        if found.source or found.target not in settled:
            by_target[found.target] = found
    suggestions = [by_target[name] for name in roles]
    if offers_more:
        taken = [name for found in suggestions for name in ([found.source] if found.source else found.candidates)]
        further = suggester.suggest([name for name in suggester.usual_targets() if not Names(roles).find(name)], taken)
        suggestions += [found for found in further if found.source or found.candidates]
    return suggestions


def _settled(field: MappedField, table: Table) -> Suggestion | None:
    """A field that already works on this file needs no proposal."""
    source = source_of(field, table.names)
    if source is None:
        return None if (field.source or "").strip() else Suggestion(field.name, None, Message("proposed.left_out"))
    if not all(map(table.names.find, source.columns)):
        return None
    if source.kind != "column":
        return Suggestion(field.name, None, Message("proposed.set", source=field.source))
    first_filled = min(source.columns, key=lambda name: bool(arrays.blank(table.columns[name].text).all()))
    return Suggestion(field.name, first_filled, Message("proposed.mapped"))


def _same_scale(found: Suggestion, so_far: str | None) -> bool:
    reading = read_name(found.source or "")
    if so_far is None:
        return not reading.qualifier
    return reading.meaning is not None and reading == read_name(so_far)
