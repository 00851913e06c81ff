"""Amounts of appended files, each of which names its one currency only in the cells' number formats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from transformations.context import Context
from transformations.names import fold
from transformations.readers.cell_parts import currencies_in
from transformations.readers.combine import Part
from transformations.table import arrays
from transformations.table.table import Table


def with_differing_currencies_shown(parts: Sequence[Part], context: Context) -> Sequence[Part]:
    """Where the files differ, each amount is spelt with its currency, as within one sheet."""
    formatted = [_formatted(part.table, context) for part in parts]
    present: dict[str, set[str]] = {fold(name): set() for own in formatted for name in own}
    for part, own in zip(parts, formatted, strict=True):
        for name, column in part.table.columns.items():
            if fold(name) in present:
                written = pc.unique(currencies_in(arrays.kept(column.text, ~column.numbers))).to_pylist()
                present[fold(name)] |= {*written, own.get(name, "")} - {""}
    shown = []
    for part, own in zip(parts, formatted, strict=True):
        table = part.table
        for name, code in own.items():
            if len(present[fold(name)]) > 1:
                column = table.columns[name]
                text = pc.if_else(column.numbers, arrays.joined(column.text, code, separator=" "), column.text)
                table = table.with_column(name, column.with_text(text))
        shown.append(replace(part, table=table))
    return shown


def _formatted(table: Table, context: Context) -> dict[str, str]:
    sheets = [sheet for origin in table.origins for sheet in origin.sheets]
    return {
        name: code
        for name, column in table.columns.items()
        for sheet in sheets
        for cell in column.cells
        if (code := context.currencies.get((sheet, cell)))
    }
