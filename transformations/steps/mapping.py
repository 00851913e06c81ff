"""The mapping step: chooses, renames and combines columns."""

from __future__ import annotations

import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.column import ColumnSource
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import distinct
from transformations.options.steps import MappedField, MappingStep
from transformations.options.transformations import Transformation
from transformations.steps.field import Field
from transformations.steps.mapped_sources import doubt_about, for_file, may_lack, source_of
from transformations.steps.transform import transform
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table


def apply_mapping(table: Table, step: MappingStep, context: Context) -> Table:
    columns: dict[str, Column] = {}
    changes: dict[str, list[Transformation]] = {}
    used: set[str] = set()
    for listed in step.fields:
        if doubt := doubt_about(listed, context.report.format, table.names, context.file_name):
            raise Refusal(doubt)
        option, first = for_file(listed, context.report.format, table.names)
        if (source := source_of(option, table.names)) is not None:
            columns[option.name] = _column(table, step, option, source, used, context)
            changes[option.name] = [*first, *step.transformations, *option.transformations]
    if step.keep_unmapped or not step.fields:
        _keep_others(table, columns, used, context)

    faults: list[Fault] = []
    for position, (name, column) in enumerate(columns.items()):
        context.advance(position / len(columns))
        field = Field(context, table, name, column)
        transform(field, changes.get(name, step.transformations))
        columns[name] = field.column
        faults += field.faults
    return context.reject(table.with_columns(columns), faults)


def _column(
    table: Table, step: MappingStep, option: MappedField, source: ColumnSource, used: set[str], context: Context
) -> Column:
    names = [table.names.find(name) for name in source.columns]
    if missing := [name for name, found in zip(source.columns, names, strict=True) if found is None]:
        for name in missing:
            if option.required and not may_lack(table, step, option, name, context):
                table.name_of(name, Message("mapped_field", name=option.name))  # refuses, with the nearest name
        context.report.tell(Message("optional_column_missing.field", field=option.name, name=missing[0]))
    if source.kind == "column" and not missing:
        # A format gives its optional columns even if the file has none of them.
        is_gone = len(table) and all(table.columns[name].is_absent for name in source.columns)
        if is_gone and option.required and option.needs_values:
            raise Refusal(Message("missing_column.values", field=option.name, name=source.columns[0]))
        return _among_aliases(table, option.name, source.columns, used, context)
    used.update(name for name in names if name)
    parts = [table.columns[name] if name else Column.absent(len(table)) for name in names]
    column = parts[0] if source.kind == "column" else _combined(source, parts, len(table))
    return context.introduce(table, option.name, column)


def _among_aliases(table: Table, field: str, names: tuple[str, ...], used: set[str], context: Context) -> Column:
    """The first that has values. Another fills its gaps, unless a row shows that the two hold different things."""
    filled = [name for name in names if len(names) > 1 and not arrays.blank(table.columns[name].text).all()]
    first, *others = filled or names[:1]
    column = table.columns[first]
    used.update((names[0], first))
    for name in others:
        other = table.columns[name]
        gaps, offered = arrays.blank(column.text), ~arrays.blank(other.text)
        if (differs := offered & ~gaps & arrays.as_mask(pc.not_equal(column.text, other.text))).any():
            context.tell(Message("alias_differs", field=field, name=first, alias=name), table, differs, other.text)
        elif (gaps & offered).any():
            column = column.where(gaps & offered, other)
            used.add(name)
    return column if column is table.columns[first] else context.introduce(table, field, column)


def _combined(source: ColumnSource, parts: list[Column], length: int) -> Column:
    if source.kind != "template":
        return Column.of("".join(source.texts), length)
    if source.texts == ("", ""):
        return parts[0].with_text(arrays.trimmed(parts[0].text))

    def fill(*values: arrays.Text) -> arrays.Text:
        pieces = [piece for pair in zip(source.texts, values, strict=False) for piece in pair]
        return arrays.trimmed(arrays.joined(*pieces, source.texts[-1]))

    return Column.made_from(parts, arrays.in_slices(fill, *(part.text for part in parts)))


def _keep_others(table: Table, columns: dict[str, Column], used: set[str], context: Context) -> None:
    for name, column in table.columns.items():
        if name not in used:
            kept_as = distinct(name, columns)
            if kept_as != name:
                context.report.tell(Message("column_renamed.by_field", name=name, kept_as=kept_as))
            columns[kept_as] = column
