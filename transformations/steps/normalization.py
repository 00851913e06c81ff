"""The normalization step: transformations, default, type, requirement and rules, in that order."""

from __future__ import annotations

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.steps import NormalizationStep, NormalizedField
from transformations.steps.checks import check
from transformations.steps.field import Field
from transformations.steps.transform import transform
from transformations.steps.types import apply_type
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table


def apply_normalization(table: Table, step: NormalizationStep, context: Context) -> Table:
    options: dict[str, NormalizedField] = {}
    for listed in step.fields:
        name = table.name_of(listed.name, Message("needed_by.normalization"))
        if options.setdefault(name, listed) is not listed:
            raise Refusal(Message("same_column", first=options[name].name, second=listed.name))
    fields: dict[str, Field] = {}
    for position, (name, column) in enumerate(table.columns.items()):
        context.advance(position / len(table.columns))
        option = options.get(name) or NormalizedField.model_construct(name=name)
        field = Field(context, table, option.name, column, option.type, option.decimal_separator, option.input_format)
        transform(field, [*step.transformations, *option.transformations])
        if option.default is not None:
            field.column = field.column.where(arrays.blank(field.column.text), Column.of(option.default, len(table)))
        apply_type(field, option)
        fields[name] = field

    # Rules come last, so that an expression sees every column in its final form.
    table = table.with_columns({field.name: field.column for field in fields.values()})
    for name, option in options.items():
        fields[name].table = table
        check(fields[name], option)
    return context.reject(table, [fault for field in fields.values() for fault in field.faults])
