"""The mapping step: chooses, renames and combines columns."""

from __future__ import annotations

import pyarrow.compute as pc

from transformations.context import Context
from transformations.expressions.column import ColumnSource, parse_column_expression
from transformations.messages.message import Message
from transformations.names import Names, distinct
from transformations.options.steps import MappedField, MappingStep
from transformations.options.transformations import Transformation
from transformations.steps.field import Field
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
        option, first = for_file(listed, context.report.format, table.names)
        if (source := source_of(option, table.names)) is not None:
            columns[option.name] = _column(table, option, source, used, context)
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


def for_file(field: MappedField, input_format: str | None, names: Names) -> tuple[MappedField, list[Transformation]]:
    """The field as it holds for one file, and the transformations that only such files get."""
    for exception in field.exceptions:
        if exception.holds_for(input_format, names):
            source = {} if exception.source is None else {"source": exception.source, "aliases": []}
            return field.model_copy(update={"required": exception.required, **source}), exception.transformations
    return field, []


def source_of(option: MappedField, names: Names) -> ColumnSource | None:
    """None leaves the field out. A single column comes with all of its names that the file has, the preferred first."""
    source = ColumnSource("column", (option.name,)) if option.source is None else parse_column_expression(option.source)
    if source.kind == "template" and option.source and names.find(option.source):
        source = ColumnSource("column", (option.source,))  # a name may hold braces
    if source.kind not in ("column", "pass"):
        return None if source.kind == "nothing" else source
    spellings = [*(source.columns or [option.name]), *option.aliases]
    present = tuple(dict.fromkeys(filter(None, map(names.find, spellings))))
    return ColumnSource("column", present or source.columns) if present or source.columns else None


def _column(table: Table, option: MappedField, source: ColumnSource, used: set[str], context: Context) -> Column:
    needed_by = Message("mapped_field", name=option.name)
    names = [table.name_of(name, needed_by) if option.required else table.names.find(name) for name in source.columns]
    if missing := [name for name, found in zip(source.columns, names, strict=True) if found is None]:
        context.report.tell(Message("optional_column_missing.field", field=option.name, name=missing[0]))
    if source.kind == "column" and not missing:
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
