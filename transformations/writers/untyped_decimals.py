"""An output with a decimal comma must know whether 12.5 is a number, or text such as a version."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import pyarrow.compute as pc

from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.outputs import CsvOutput
from transformations.plan import Output
from transformations.table import arrays
from transformations.table.table import Table
from transformations.values.decimals import has_point
from transformations.values.numbers import looks_numeric

SHOWN_VALUES = 3


def untyped_decimals(table: Table, outputs: Sequence[Output]) -> Iterator[Question]:
    """A question for each column of such an output that has no type, and holds only numbers, some with a point."""
    names: dict[str | None, None] = {}
    for params in (output.params for output in outputs):
        if isinstance(params, CsvOutput) and params.decimal_separator == ",":
            listed = [table.names.find(column.source or column.name) for column in params.columns]
            names |= dict.fromkeys(listed or table.columns)
    for name in filter(None, names):
        column = table.columns[name]
        pointed = has_point(column.text) & ~column.numbers
        if (
            column.type not in (None, "number", "integer")
            or not pointed.any()
            or not (looks_numeric(column) | arrays.blank(column.text)).all()
        ):
            continue
        pointed &= ~arrays.found(column.text, ",")  # 1.234,50 has its comma already
        shown = arrays.kept(column.text, pointed).slice(0, SHOWN_VALUES)
        with_comma = arrays.joined(shown, " → ", pc.replace_substring(shown, ".", ","))
        answers = [
            Answer("number", Message("untyped_decimals.number"), with_comma.to_pylist()),
            Answer("string", Message("untyped_decimals.text"), arrays.joined(shown, " → ", shown).to_pylist()),
        ]
        if pointed.any():
            places = list(table.places(pointed, column.text))
            yield Question(
                Message("untyped_decimals", name=name), "type", answers, int(pointed.sum()), places, "field", name
            )
