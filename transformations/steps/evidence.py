"""Settles values that have two readings, such as 1.299 and 04/03/2027, by what each sheet of the file proves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from transformations.context import Context
from transformations.names import fold
from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.column import Column, Writer
from transformations.table.table import Table
from transformations.values.dates import order_proofs
from transformations.values.numbers import mark_proofs

# 4711.01 under such a name is a code, and says nothing about the file's numbers.
CODE_NAME = re.compile(
    r"(?:\b|_)(?:sku|id|ref\w*|réf\w*|pos\w*|art|artikel|article|item|no|n°|rev\w*|din|iso|norm)(?:\b|_|\d)"
    r"|nr\b|nummer|number|numéro|code|version|class|klasse|group|kapitel|model|ean|gtin"
)
SAMPLE_ROWS = 200
Proofs = Mapping[str, Mask]  # for each reading, the rows whose value has no other


@dataclass(frozen=True)
class Convention:
    name: str
    option: str  # of the format
    proofs: Callable[[Column], tuple[Proofs, Mask]]  # and the values that are of this kind at all


DECIMAL_MARK = Convention("mark", "decimal_separator", mark_proofs)
DATE_ORDER = Convention("order", "date_order", order_proofs)


@dataclass(frozen=True)
class Verdict:
    """For the rows that one sheet supplied."""

    sheet: str
    rows: Mask
    reading: str | None  # what the column proves, or else what the format says
    is_contradicted: bool  # the column proves both


def verdicts(
    convention: Convention, proofs: Proofs, column: Column, table: Table, context: Context, place: str
) -> Iterator[Verdict]:
    """Rows that have left the table count too, so rejecting one never changes another."""
    supplied = column.rows_of(Writer.SUPPLIER)
    gone = _proved_by_others(convention, column, table, context)
    for sheet, rows in sheets_of(table, column):
        proved = {reading for reading, proving in proofs.items() if (proving & rows & supplied).any()}
        earlier = {reading for own, name, reading in column.proved if (own, name) == (sheet, convention.name)}
        found = context.settled(f"{place}:{convention.name}", proved | earlier | gone.get(sheet, set()), sheet)
        stated = getattr(context.reading(sheet), convention.option)
        answers = context.settled(f"{place}:stated_{convention.name}", [stated] if stated else [], sheet)
        reading = next(iter(found if len(found) == 1 else answers), None)
        yield Verdict(sheet, rows, reading and reading.removesuffix("_first"), len(found) > 1)


def proved_elsewhere(convention: Convention, column: Column, sheet: str, context: Context) -> frozenset[str]:
    """What the sheet's other columns prove."""

    def readings(table: Table) -> Iterator[str]:
        for name, other in table.columns.items():
            rows = dict(sheets_of(table, other)).get(sheet)
            if rows is not None and other.cells != column.cells and not CODE_NAME.search(fold(name)):
                yield from _proved_throughout(convention, other, rows)

    key = f"{'|'.join(column.cells)}:other_{convention.name}"
    return context.settled(key, readings(context.as_read) if context.as_read else (), sheet)


def proved_by_columns(columns: Mapping[str, Column]) -> set[str]:
    """The decimal marks that a table's columns of numbers prove."""
    numeric = (column for name, column in columns.items() if not CODE_NAME.search(fold(name)))
    return {mark for column in numeric for mark in _proved_throughout(DECIMAL_MARK, column, np.ones(len(column), bool))}


def _proved_throughout(convention: Convention, column: Column, rows: Mask) -> set[str]:
    """Only a column of such values counts: a title may hold anything."""
    rows = rows & column.rows_of(Writer.SUPPLIER) & ~column.numbers & arrays.filled(column.text)
    sample = column.keep(rows & (np.cumsum(rows) <= SAMPLE_ROWS))
    if convention.proofs(sample)[1].sum() * 2 <= len(sample):
        return set()
    return {reading for reading, proving in convention.proofs(column.keep(rows))[0].items() if proving.any()}


def _proved_by_others(convention: Convention, column: Column, table: Table, context: Context) -> dict[str, set[str]]:
    """By sheet, what the same cells prove in the rows that were rejected or filtered."""
    read = context.as_read
    if read is None or len(read) == len(table) or len(column.cells) != 1:
        return {}
    source = next((other for other in read.columns.values() if other.cells == column.cells), None)
    if source is None:
        return {}
    gone = ~np.isin(read.ids, table.ids) & source.rows_of(Writer.SUPPLIER)
    proofs, _ = convention.proofs(source.keep(gone))
    return {
        sheet: {reading for reading, proving in proofs.items() if (proving & rows[gone]).any()}
        for sheet, rows in sheets_of(read, source)
    }


def sheets_of(table: Table, column: Column) -> list[tuple[str, Mask]]:
    """The sheets or files that the column's values come from, each with its rows."""
    origins = [origin for origin in table.origins if any(cell in origin.supplied for cell in column.cells)]
    origin = next(iter(origins or table.origins), None)
    if origin is None or len(set(origin.sheets)) == 1:
        return [(origin.sheets[0] if origin else "", np.ones(len(table), bool))]
    labels = list(dict.fromkeys(origin.sheets))
    own = np.array([labels.index(sheet) for sheet in origin.sheets])[origin.sheet_numbers(origin.index.clip(0))]
    return [(label, own == position) for position, label in enumerate(labels)]


def in_supplied_cells(table: Table, column: Column, rows: Mask, pattern: str) -> Mask:
    """Those of the rows in which one of the supplier's own cells holds the pattern. Unknown cells are taken to."""
    cells = [(origin, cell) for origin in table.origins for cell in column.cells if cell in origin.supplied]
    found = rows & (not cells)
    for origin, cell in cells:
        found[rows] |= arrays.found(arrays.taken(origin.supplied[cell], origin.index[rows]), pattern)
    return found
