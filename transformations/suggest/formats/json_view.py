"""A JSON feed's records, shown as the rows of a sheet."""

from __future__ import annotations

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.options.formats import JsonParams
from transformations.readers.header import HEAD_ROWS, HeadRow
from transformations.readers.match import OpenFile
from transformations.suggest.formats.choices import Choices, SheetChoice
from transformations.suggest.formats.sheets import SheetView, read_as_chosen


def json_view(file: OpenFile, choices: Choices) -> tuple[SheetView, Choices]:
    context = Context(file.limits, answers=choices.answers)
    params = context.answered(JsonParams.model_construct())
    try:
        choices = choices.but(records=file.json.path(params, context))
    except Refusal as refusal:
        refusal.complete(context.report)
        raise
    table = read_as_chosen(file, params, choices)
    header = list(table.columns)
    rows = zip(*(column.text.slice(0, HEAD_ROWS).to_pylist() for column in table.columns.values()), strict=True)
    head = [HeadRow(number, list(cells)) for number, cells in enumerate([header, *rows])]
    choice = (choices.sheets or [SheetChoice(name="")])[0]
    choice = choice.but(name="", use="main", header_row=None, header_rows=1, transpose=False)
    return SheetView(choice, head, header, table, has_names=True), choices
