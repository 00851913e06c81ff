"""The common functions of a Transformer Configuration."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Text
from transformations.context import Context
from transformations.expressions.evaluate import Evaluator
from transformations.masterdata.options import CommonFunction, Computed, LengthFilter, PatternFilter
from transformations.names import quote
from transformations.steps.duplicates import remove_duplicates
from transformations.table import Column, Table
from transformations.values.patterns import search

ORDER_UNITS, SALES_UNITS = "order_units", "sales_units"


def apply_function(table: Table, function: CommonFunction, context: Context) -> Table:
    name = function.name
    argument, purpose = getattr(function, name), f"The function {quote(name)}"
    match name, argument:
        case _, False:
            return table
        case "query", str():
            return keep_where(table, argument, context)
        case "strip", _:
            return _changed(table, argument, purpose, arrays.trimmed)
        case "remove_leading_zeros", _:
            return _changed(table, argument, purpose, _without_leading_zeros)
        case "drop_column", _:
            return table.with_columns({key: column for key, column in table.columns.items() if key not in argument})
        case "remove_duplicated_rows", _:
            return remove_duplicates(table, list(table.columns) if argument is True else argument, context)
        case "set_default_order_unit", str():
            return fill_empty(table, ORDER_UNITS, Column.of(argument, len(table)))
        case "set_default_order_unit_to_sales_unit", _:
            return fill_empty(table, ORDER_UNITS, table.column(SALES_UNITS, purpose))
        case "ensure_sales_unit_in_order_unit", _:
            sales = table.column(SALES_UNITS, purpose)
            order = table.columns.get(ORDER_UNITS, Column.of("", len(table)))
            both = arrays.joined(order.text, sales.text, separator="\0")
            return table.with_column(ORDER_UNITS, order.with_text(arrays.each_distinct(both, _all_units)))
        case "add_incremental_id", str():
            return table.with_column(argument, Column(arrays.as_text(np.arange(1, len(table) + 1))))
        case _, Computed(column=target, expression=expression):
            evaluator = Evaluator(table, context, expression, purpose)
            return context.reject(table.with_column(target, evaluator.value()), evaluator.faults)
        case _, LengthFilter(column=target, min=shortest, max=longest):
            lengths = arrays.as_index(pc.utf8_length(table.column(target, purpose).text))
            outside = (lengths < (shortest or 0)) | (lengths > (np.inf if longest is None else longest))
            return context.filter(
                table, outside, "filtered", f"Rows were filtered out by the length of {quote(target)}."
            )
        case _, PatternFilter(column=target, pattern=pattern, keep=keep):
            found = search(table.column(target, purpose).text, re.compile(pattern))
            message = f"Rows were filtered out because {quote(target)} {'lacks' if keep else 'holds'} {quote(pattern)}."
            return context.filter(table, found ^ keep, "filtered", message)
    raise AssertionError(name)


def keep_where(table: Table, query: str, context: Context) -> Table:
    evaluator = Evaluator(table, context, query, f"The query {quote(query)}")
    holds = evaluator.test()
    sound = context.reject(table, evaluator.faults)
    unwanted = ~holds[np.isin(table.ids, sound.ids)] if len(sound) < len(table) else ~holds
    return context.filter(sound, unwanted, "filtered", f"Rows were filtered out by the query {quote(query)}.")


def fill_empty(table: Table, name: str, default: Column) -> Table:
    if name not in table.columns:
        return table.with_column(name, default)
    column = table.columns[name]
    return table.with_column(name, column.where(arrays.blank(column.text), default))


def _changed(table: Table, names: Sequence[str], purpose: str, change: Callable[[Text], Text]) -> Table:
    for name in names:
        column = table.column(name, purpose)
        table = table.with_column(name, column.with_text(arrays.in_slices(change, column.text)))
    return table


def _without_leading_zeros(text: Text) -> Text:
    """One zero stays where nothing else would, or before a decimal mark."""
    stripped = pc.ascii_ltrim(text, "0")
    needs_zero = pc.and_(pc.starts_with(text, "0"), pc.match_substring_regex(stripped, r"^(?:[.,]|\s*$)"))
    return pc.if_else(needs_zero, arrays.joined("0", stripped), stripped)


def _all_units(both: str) -> str:
    units: dict[str, str] = {}
    for cell in map(str.strip, both.split("\0")):
        listed = cell.startswith("[") and cell.endswith("]")
        for unit in (
            (part.strip(" '\"") for part in cell[1:-1].split(",")) if listed else map(str.strip, cell.split("|"))
        ):
            units.setdefault(unit.casefold(), unit)
    return "|".join(filter(None, units.values()))
