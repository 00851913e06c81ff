"""The common functions of a Transformer Configuration."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.masterdata.options import CommonFunction, Computed, LengthFilter, PatternFilter
from transformations.names import quote
from transformations.steps.duplicates import remove_duplicates
from transformations.steps.evaluate import Evaluator
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.keys import first_rows, group_codes
from transformations.table.table import Table

ORDER_UNITS, SALES_UNITS = "order_units", "sales_units"
LISTED_UNIT = re.compile(r"""(?:'([^']*)'|"([^"]*)"|([^,\s][^,]*))""")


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
            key = list(table.columns) if argument is True else argument
            return remove_duplicates(table, key, context) if key else table
        case "set_default_order_unit", str():
            return fill_empty(table, ORDER_UNITS, Column.of(argument, len(table)))
        case "set_default_order_unit_to_sales_unit", _:
            return fill_empty(table, ORDER_UNITS, table.column(SALES_UNITS, purpose))
        case "ensure_sales_unit_in_order_unit", _:
            sales = table.column(SALES_UNITS, purpose)
            order = table.columns.get(ORDER_UNITS, Column.of("", len(table)))
            return table.with_column(ORDER_UNITS, order.with_text(_with_sales_units(order.text, sales.text)))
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
            found = context.matcher(pattern).search(table.column(target, purpose).text)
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
    """One zero stays where nothing else would, or before a mark: 0.5 must not become .5, nor 0-1 become -1."""
    stripped = pc.ascii_ltrim(text, "0")
    needs_zero = pc.and_(pc.starts_with(text, "0"), pc.match_substring_regex(stripped, r"^(?:[^\pL\pN]|$)"))
    return pc.if_else(needs_zero, arrays.joined("0", stripped), stripped)


def _with_sales_units(order: Text, sales: Text) -> Text:
    """Units compare exactly, since mg is not Mg."""
    codes = group_codes([order, sales], len(order))
    pairs = zip(*(arrays.taken(text, first_rows(codes)).to_pylist() for text in (order, sales)), strict=True)
    return arrays.taken(arrays.texts(["|".join(dict.fromkeys(_units(a) + _units(b))) for a, b in pairs]), codes)


def _units(cell: str) -> list[str]:
    """From A|B or ['A', 'B']."""
    cell = cell.strip()
    listed = cell.startswith("[") and cell.endswith("]")
    parts = map("".join, LISTED_UNIT.findall(cell[1:-1])) if listed else cell.split("|")
    return [unit for part in parts if (unit := part.strip())]
