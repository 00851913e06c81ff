"""A row of units or further names below the header."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.names import fold
from transformations.options.reading import Reading
from transformations.readers.cell_kinds import (
    LETTER_CODE,
    VALUE_KINDS,
    Kind,
    column_kinds,
    count_filled,
    is_figure,
)
from transformations.readers.data_or_names import outline
from transformations.readers.first_row import header_cells
from transformations.readers.odd_rows.body import Body, Cells
from transformations.readers.odd_rows.headers import is_header, repeats_header
from transformations.table import arrays
from transformations.table.table import Table

MEASURE = (
    r"(?:[%€$£]|euro?|usd|gbp|chf|[mk]?g|t|[mckµ]?m[²³23]?|[mc]?l|k?wh?|k?v|m?ah?|k?n|nm|bar|lbs?|inch|zoll|h|min"
    r"|pcs?|pce|pieces?|pièces?|stk?|stück|°c?|days|tage|jours)\.?"
)
UNIT = re.compile(
    rf"[(\[][^0-9]{{1,20}}[)\]]|(?:in |en )?{MEASURE}(?: ?(?:/|per |pro |je )[0-9 ]*{MEASURE})?(?: (?:net|netto|ht))?"
)
NO_UNIT = re.compile(r"[-–]?|(?:units?|einheit(?:en)?|unités?):?|text|nr\.?|no\.?")


def settle_units(body: Body, reading: Reading, context: Context) -> Table:
    if reading.units_row == "keep" or reading.has_header is False or len(body.texts) < 2:
        return body.table
    first, *below = body.cells(range(min(len(body.table), 20)))
    kinds, header = column_kinds(below, len(first)), header_cells(body.table)
    units = [(fold(cell), kind) for cell, kind in zip(first, kinds, strict=True) if not NO_UNIT.fullmatch(fold(cell))]
    gives_units = all(UNIT.fullmatch(cell) for cell, _ in units) and any(
        cell[0] in "([" or kind is Kind.FIGURE for cell, kind in units
    )
    gives_units = gives_units or (not repeats_header(first, header) and _describes_columns(first, below, kinds))
    if not gives_units and (repeats_header(first, header) or not is_header(first, header, below, follows_gap=False)):
        return body.table
    # They are repeated with the header on each page.
    rows = np.ones(len(body.table), bool)
    for text, cell in sorted(zip(body.texts, first, strict=True), key=lambda pair: not pair[1]):
        rows[rows.copy()] = arrays.as_mask(pc.equal(arrays.kept(text, rows), cell))
    return body.skip_or_ask(rows, "units_row", reading.units_row, ("units_row", "units_row.skipped"), context)


def _describes_columns(cells: Cells, below: list[Cells], kinds: list[Kind]) -> bool:
    """Whatever the words are, such as U/min or Required: they stand above figures, and beside no article."""
    over_figures = [cell.strip() for cell, kind in zip(cells[1:], kinds[1:], strict=True) if kind is Kind.FIGURE]
    words = [cell for cell in over_figures if re.search(r"[^\W\d]", cell) and not is_figure(cell)]
    key = cells[0].strip()
    if len(words) < 2 or any(map(is_figure, over_figures)) or len({cell for cell in cells if cell}) < 2:
        return False
    if not key:
        return all(row[0].strip() for row in below) and count_filled(cells) == len(words)
    is_code = LETTER_CODE.fullmatch(key) or outline(key) in (outline(row[0]) for row in below)
    return kinds[0] in VALUE_KINDS and not is_code and all(cell.strip() for cell in cells)
