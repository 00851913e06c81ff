"""The compute step: adds or replaces columns with the results of expressions."""

from __future__ import annotations

from dataclasses import replace

from transformations.context import Context
from transformations.expressions.parser import Node
from transformations.messages.message import Message
from transformations.options.row_steps import ComputedField, ComputeStep
from transformations.steps.evaluate import Evaluator
from transformations.steps.text_functions import TEXT_FUNCTIONS
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table


def apply_compute(table: Table, step: ComputeStep, context: Context) -> Table:
    faults: list[Fault] = []
    names: dict[str, None] = {}
    for position, option in enumerate(step.fields):
        context.advance(position / len(step.fields))
        name, purpose = table.names.find(option.name), Message("needed_by.expression", expression=option.expression)
        evaluator = Evaluator(table, context, option.expression, purpose)
        column = _default(table, option, evaluator) if option.only_empty else _computed(table, evaluator)
        faults += evaluator.faults
        name = name or option.name
        # A step has one place to correct each column: its first new value.
        if column.anchor is None and name not in names:
            column, names[name] = context.introduce(table, name, column), None
        elif name not in names:
            context.budget.hold(arrays.size_of(column.text))
        table = table.with_column(name, column)
    table, dropped = context.reject(table, faults), {table.names.find(name) for name in step.drop}
    return table.with_columns({name: column for name, column in table.columns.items() if name not in dropped})


def _default(table: Table, option: ComputedField, evaluator: Evaluator) -> Column:
    """A column that the file lacks stays absent, so that only new records get its default."""
    name = table.names.find(option.name)
    column = table.columns[name] if name else Column.absent(len(table))
    empty = arrays.blank(column.text)
    return column.where(empty, evaluator.value(empty))


def _computed(table: Table, evaluator: Evaluator) -> Column:
    column, tree = evaluator.value(), evaluator.tree
    sources = {name: table.column(name, evaluator.purpose) for name in tree.column_names()}
    absent = {name for name, source in sources.items() if source.is_absent}
    # A value that is only tidied is corrected where it came from, as a mapped one is.
    anchor = column.anchor if _only_tidies(tree) else None
    return replace(column.fed_by(list(sources.values())), anchor=anchor, is_absent=_depends_on(tree, absent))


def _only_tidies(node: Node) -> bool:
    return node.kind == "column" or (node.kind in TEXT_FUNCTIONS and _only_tidies(node.children[0]))


def _depends_on(node: Node, absent: set[str]) -> bool:
    """Whether the result is unknown without these columns. An expression can provide for their being empty."""
    if node.kind in ("column", "isna"):
        return node.kind == "column" and node.value in absent
    if node.kind not in ("coalesce", "if"):
        return any(_depends_on(child, absent) for child in node.children)
    tests, choices = (node.children[:1], node.children[1:]) if node.kind == "if" else ((), node.children)
    unknown = [_depends_on(choice, absent) for choice in choices if choice.column_names()]
    return any(_depends_on(test, absent) for test in tests) or (bool(unknown) and all(unknown))
