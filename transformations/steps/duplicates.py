"""Removes rows that repeat a key."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.names import listing, quote
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.keys import find_repeats
from transformations.table.rejects import Fault, quoted
from transformations.table.table import Table


def row_names(table: Table, rows: Index) -> Text:
    """ "row 3", with its sheet where there are several."""
    sheets, numbers = table.locate(rows)
    names = arrays.joined("row ", arrays.as_text(numbers))
    return arrays.joined(names, " of sheet ", quoted(sheets)) if table.has_several_sheets else names


def enforce_unique(table: Table, key: list[str], context: Context) -> Table:
    """An identical repeat is filtered; one that differs is rejected, since a person must choose."""
    names = [table.name_of(name, '"unique_columns"') for name in key]
    repeats, first, keyless = find_repeats([table.columns[name].text for name in names])
    context.notice("empty_key", f"Rows with an empty {listing(names)} were kept.", table, keyless)
    differing = _differing(table, names, repeats, first)
    values = arrays.joined(
        *(quoted(arrays.kept(table.columns[name].text, differing)) for name in names), separator=", "
    )
    subject = f"Column{'s' if len(names) > 1 else ''} {listing(names)}"
    reasons = arrays.joined(
        f"{subject}: ", values, " repeats ", row_names(table, first[differing]), ", with other values."
    )
    cause = f"{subject}: the value repeats an earlier row, with other values."
    table = context.reject(table, [Fault(differing, cause, reasons, names[0], table.columns[names[0]])])
    return context.filter(
        table, repeats[~differing], "duplicate_rows", "Rows that repeat an earlier row exactly were removed."
    )


def remove_duplicates(table: Table, key: list[str], context: Context) -> Table:
    names = [table.name_of(name, quote("remove_duplicated_rows")) for name in key]
    repeats, first, _ = find_repeats([table.columns[name].text for name in names])
    message = f"Rows with the same {listing(names)} as an earlier row were removed, although they differ from it."
    context.notice(
        "duplicates_differed", message, table, _differing(table, names, repeats, first), table.columns[names[0]].text
    )
    return context.filter(
        table, repeats, "duplicate_rows", f"Rows with the same {listing(names)} as an earlier row were removed."
    )


def _differing(table: Table, key: Collection[str], repeats: Mask, first: Index) -> Mask:
    differing = np.zeros(len(table), bool)
    for name, column in table.columns.items():
        rows = np.flatnonzero(repeats & ~differing)
        if name not in key and len(rows):
            text = arrays.whole(column.text)
            differing[rows] = arrays.as_mask(pc.not_equal(arrays.taken(text, rows), arrays.taken(text, first[rows])))
    return differing
