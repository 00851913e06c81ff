"""The normalization step: transformations, default, type, requirement and rules, in that order."""

from __future__ import annotations

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names
from transformations.options.stage import Merging
from transformations.options.steps import NormalizationStep, NormalizedField
from transformations.steps.checks import check
from transformations.steps.field import Field
from transformations.steps.transform import transform
from transformations.steps.types import apply_type
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.supplied import SUPPLIED, VALUE
from transformations.table.table import Table


def apply_normalization(table: Table, step: NormalizationStep, context: Context) -> Table:
    table = _with_optional_fields(table, step, context)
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


def _with_optional_fields(table: Table, step: NormalizationStep, context: Context) -> Table:
    """A supplier need not have all of the project's fields. But it must not lose one unnoticed."""
    merging = context.stages[0].step if context.stages else None
    if not isinstance(merging, Merging):
        return table
    optional = [each for each in step.fields if not each.is_always_needed]
    lacking = [each.name for each in optional if not table.names.find(each.name)]
    if merging.choosing is None or merging.choosing.keep_unmapped:  # so no person has left them out
        from transformations.values.meanings import is_key_or_price

        earlier = context.references.get(SUPPLIED)
        supplied = Names(earlier.names if earlier else ())
        lacking = [name for name in lacking if not supplied.find(VALUE + name) and not is_key_or_price(name)]
    if not lacking:
        return table
    table = table.with_columns(table.columns | dict.fromkeys(lacking, Column.absent(len(table))))
    listed = filter(None, (table.names.find(each.name) for each in step.fields))
    return table.with_columns({name: table.columns[name] for name in (*listed, *table.columns)})
