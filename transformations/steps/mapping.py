"""The mapping step: chooses, renames and combines columns."""

from __future__ import annotations

from transformations.context import Context
from transformations.expressions.column import ColumnSource, parse_column_expression
from transformations.names import distinct, quote
from transformations.options.steps import MappedField, MappingStep
from transformations.steps.field import Field
from transformations.steps.transform import transform
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table


def apply_mapping(table: Table, step: MappingStep, context: Context) -> Table:
    columns: dict[str, Column] = {}
    used: set[str] = set()
    for option in step.fields:
        source = _source(table, option)
        if source is None:
            continue
        names = [
            table.name_of(name, f"Field {quote(option.name)}") if option.required else table.names.find(name)
            for name in source.columns
        ]
        used.update(name for name in names if name)
        if missing := [name for name, found in zip(source.columns, names, strict=True) if found is None]:
            context.report.notice(
                "optional_column_missing", f"Field {quote(option.name)}: the file has no column {quote(missing[0])}."
            )
        parts = [table.columns[name] if name else Column.of("", len(table)) for name in names]
        if source.kind == "column" and not missing:
            columns[option.name] = parts[0]
        else:
            columns[option.name] = context.introduce(table, option.name, _combined(source, parts, len(table)))
    if step.keep_unmapped or not step.fields:
        _keep_others(table, columns, used, context)

    own = {option.name: option.transformations for option in step.fields}
    for position, (name, column) in enumerate(columns.items()):
        context.advance(position / len(columns))
        field = Field(context, table, name, column)
        transform(field, [*step.transformations, *own.get(name, [])])
        columns[name] = field.column
    return table.with_columns(columns)


def _source(table: Table, option: MappedField) -> ColumnSource | None:
    """None leaves the field out."""
    source = ColumnSource("column", (option.name,)) if option.source is None else parse_column_expression(option.source)
    if source.kind == "template" and option.source and table.names.find(option.source):
        source = ColumnSource("column", (option.source,))  # a name may hold braces
    if source.kind == "pass":
        found = table.names.find(option.name, *option.aliases)
        return ColumnSource("column", (found,)) if found else None
    if source.kind == "column":
        return ColumnSource("column", (table.names.find(*source.columns, *option.aliases) or source.columns[0],))
    return None if source.kind == "nothing" else source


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
                context.report.notice(
                    "column_renamed", f"Column {quote(name)} is kept as {quote(kept_as)}, since a field has its name."
                )
            columns[kept_as] = column
