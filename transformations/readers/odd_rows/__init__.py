"""Rows between the records: further headers, units, totals, headings and notes."""

from __future__ import annotations

from transformations.context import Context
from transformations.readers.first_row import settle_first_row
from transformations.readers.odd_rows.body import Body, rows_after_gaps
from transformations.readers.odd_rows.headers import settle_further_headers
from transformations.readers.odd_rows.headings import settle_headings
from transformations.readers.odd_rows.totals import settle_totals
from transformations.readers.odd_rows.units import settle_units
from transformations.table.table import Table


def settle_odd_rows(table: Table, label: str, context: Context) -> Table:
    """Leaves out what is proven or configured to be no record, and asks about the rest."""
    table = settle_first_row(table, label, context)
    reading, after_gaps = context.reading(label), rows_after_gaps(table)
    body = Body(table, after_gaps)
    for settle in (settle_units, settle_further_headers, settle_totals, settle_headings):
        if len(table) and table.columns and (table := settle(body, reading, context)) is not body.table:
            body = Body(table, after_gaps)
    return table
