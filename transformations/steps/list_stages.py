"""Compiles a Transformer Configuration into the stages of the one pipeline."""

from __future__ import annotations

from functools import partial

from transformations.context import Context
from transformations.expressions.column import parse_column_expression
from transformations.masterdata.options import ListImport
from transformations.masterdata.schemas import SCHEMAS, Schema
from transformations.messages.errors import Refusal
from transformations.names import Names, listing, nearest, quote
from transformations.options.steps import MappedField, MappingStep
from transformations.steps.list_functions import apply_function, fill_empty, keep_where
from transformations.steps.mapping import apply_mapping
from transformations.steps.stage import Stage
from transformations.table.column import Column
from transformations.table.table import Table


def list_stages(list_import: ListImport) -> list[Stage]:
    config, schema = list_import.config, SCHEMAS[list_import.list_type]
    stages = []
    if query := config.query:
        stages.append(Stage("Query", lambda table, context: keep_where(table, query, context)))
    fields = [
        MappedField.model_construct(name=target, source=source)
        for target, source in config.columns.items()
        if parse_column_expression(source).kind != "nothing"
    ]
    step = MappingStep.model_construct(fields=fields)
    stages.append(
        Stage("Column mappings", partial(apply_mapping, step=step) if fields else partial(_as_named, schema=schema))
    )
    if config.replace_nan:
        stages.append(Stage("Defaults", partial(_with_defaults, defaults=config.replace_nan)))
    stages += [
        Stage(function.name, partial(apply_function, function=function)) for function in config.apply_common_functions
    ]
    return stages


def in_schema_order(table: Table, list_import: ListImport) -> Table:
    ordered = [name for name in SCHEMAS[list_import.list_type].columns if name in table.columns]
    return table.with_columns({name: table.columns[name] for name in ordered})


def _as_named(table: Table, context: Context, schema: Schema) -> Table:
    targets = Names(schema.columns)
    columns = {target: table.columns[name] for name in reversed(table.columns) if (target := targets.find(name))}
    if foreign := [
        name for name, column in table.columns.items() if columns.get(targets.find(name) or "") is not column
    ]:
        close = nearest(foreign[0], schema.columns)
        raise Refusal(
            f"The file has columns that {schema.label.lower()} lists do not: {listing(foreign)}. "
            f"Add column mappings, or name the columns as the list does{f', such as {quote(close)}' if close else ''}."
        )
    return table.with_columns(dict(reversed(columns.items())))


def _with_defaults(table: Table, context: Context, defaults: dict[str, str]) -> Table:
    for name, default in defaults.items():
        table = fill_empty(table, name, Column.of(default, len(table)))
    return table
