"""Compiles a Transformer Configuration to ordinary steps, each under the name that the configuration gives it."""

from __future__ import annotations

from transformations.expressions.column import parse_column_expression
from transformations.expressions.tokens import spelt_name, spelt_text
from transformations.masterdata.functions import CommonFunction, Computed, LengthFilter, PatternFilter
from transformations.masterdata.options import TransformerConfig
from transformations.messages.message import Message, verbatim
from transformations.options.row_steps import ComputedField, ComputeStep, DeduplicateStep, FilterStep
from transformations.options.scalars import NumberText
from transformations.options.stage import Stage
from transformations.options.steps import MappedField, MappingStep, Step

ORDER_UNITS, SALES_UNITS = "order_units", "sales_units"
TEXT_FUNCTIONS = {"strip": "strip", "remove_leading_zeros": "strip_zeros"}


def compile_transformer(config: TransformerConfig) -> list[Stage]:
    stages = []
    if config.query:
        stages.append(Stage(Message("stage.query"), FilterStep.model_construct(keep=config.query)))
    if fields := [
        MappedField.model_construct(name=target, source=source)
        for target, source in config.columns.items()
        if parse_column_expression(source).kind != "nothing"
    ]:
        stages.append(Stage(Message("stage.mappings"), MappingStep.model_construct(fields=fields)))
    if defaults := [_default(name, _literal(value)) for name, value in config.replace_nan.items()]:
        stages.append(Stage(Message("stage.defaults"), _compute(*defaults)))
    switched_on = [function for function in config.apply_common_functions if getattr(function, function.name)]
    return stages + [Stage(verbatim(function.name), _as_step(function)) for function in switched_on]


def _as_step(function: CommonFunction) -> Step:
    name, argument = function.name, getattr(function, function.name)
    match name, argument:
        case "query", _:
            return FilterStep.model_construct(keep=argument)
        case "strip" | "remove_leading_zeros", _:
            return _compute(*(_field(each, f"{TEXT_FUNCTIONS[name]}({spelt_name(each)})") for each in argument))
        case "drop_column", _:
            return ComputeStep.model_construct(drop=argument)
        case "remove_duplicated_rows", _:
            return DeduplicateStep.model_construct(columns=[] if argument is True else argument, differing="drop")
        case "set_default_order_unit", _:
            return _compute(_default(ORDER_UNITS, _literal(argument)))
        case "set_default_order_unit_to_sales_unit", _:
            return _compute(_default(ORDER_UNITS, SALES_UNITS))
        case "ensure_sales_unit_in_order_unit", _:
            return _compute(_default(ORDER_UNITS, "''"), _field(ORDER_UNITS, f"union({ORDER_UNITS}, {SALES_UNITS})"))
        case "add_incremental_id", _:
            return _compute(_field(argument, "row_number()"))
        case _, Computed(column=column, expression=expression):
            return _compute(_field(column, expression))
        case _, LengthFilter(column=column, min=shortest, max=longest):
            parts = (shortest, f"len({spelt_name(column)})", longest)
            return FilterStep.model_construct(keep=" <= ".join(str(part) for part in parts if part is not None))
        case _, PatternFilter(column=column, pattern=pattern, keep=keep):
            found = f"{spelt_name(column)}.str.contains({spelt_text(pattern)})"
            return FilterStep.model_construct(keep=found if keep else f"not {found}")
    raise AssertionError(name)


def _literal(value: str) -> str:
    return value if isinstance(value, NumberText) else spelt_text(value)


def _field(name: str, expression: str) -> ComputedField:
    return ComputedField.model_construct(name=name, expression=expression)


def _default(name: str, expression: str) -> ComputedField:
    return ComputedField.model_construct(name=name, expression=expression, only_empty=True)


def _compute(*fields: ComputedField) -> ComputeStep:
    return ComputeStep.model_construct(fields=list(fields))
