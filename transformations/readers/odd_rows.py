"""Rows between the records: units, headings, totals and further headers."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.names import fold
from transformations.table.arrays import as_mask, kept
from transformations.table.table import Table

LAST_ROWS = 3  # a note may follow the total
TOTAL = re.compile(
    r"(?:(?:grand |sub|sous-)?total[es]?|totaal|(?:gesamt|end|zwischen)?summe|gesamt(?:ergebnis|betrag)?|ergebnis|sum)"
    r"(?: (?:g[ée]n[ée]ral|ht|ttc|net|netto|brutto|gross|gesamt))? ?(?:[:(].*)?"
)
UNIT = re.compile(r"[(\[]?(?:in )?(?:[-–%€$£]|eur|usd|gbp|chf|[mk]?g|[mck]?m[²³23]?|m?l|k?w|pcs|stk\.?|stück|°c)[)\]]?")


def settle_odd_rows(table: Table, label: str, context: Context) -> Table:
    """Units, totals and repeats of the header are kept like any row, and the user is told."""
    first = [fold(cell) for column in table.columns.values() for cell in column.text.slice(0, 1).to_pylist()]
    if len(first) > 1 and all(map(UNIT.fullmatch, filter(None, first))):
        message = "The row below the header seems to give units. It was kept like any other row."
        context.notice("units_row", message, table, np.arange(len(table)) == 0)

    start = max(len(table) - LAST_ROWS, 0)
    totals = np.zeros(len(table), bool)
    last = zip(*(column.text.slice(start).to_pylist() for column in table.columns.values()), strict=True)
    for position, cells in enumerate(last, start):
        totals[position] = bool(TOTAL.fullmatch(next((fold(cell) for cell in cells if cell.strip()), "")))
    context.notice("total_row", "A row at the end looks like a total. It was kept like any other row.", table, totals)

    repeats = np.full(len(table), len(table.columns) > 1)
    # The first cell may carry a byte-order mark where files were put end to end, so it is left out if others can tell.
    for name, column in list(table.columns.items())[len(table.columns) > 2 :][:3]:
        repeats[repeats.copy()] = as_mask(pc.equal(kept(column.text, repeats), name))
    context.notice("header_repeated", "Rows repeat the header. They were kept like any other row.", table, repeats)
    return table
