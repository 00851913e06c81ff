"""The links, currencies and units of a sheet's cells."""

from __future__ import annotations

from collections.abc import Collection
from itertools import product

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.names import fold
from transformations.readers.cell_parts import currencies_in, sources_of, with_currency_apart
from transformations.readers.excel.grid import Grid
from transformations.readers.excel.marks import Cell
from transformations.readers.excel.placing import Placing
from transformations.readers.excel.workbook import Workbook
from transformations.readers.header import HEAD_ROWS
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table

UNKNOWN = "\0"  # the address of a formula that works it out


def without_unknown_links(table: Table, placing: Placing, context: Context) -> Table:
    taken = sources_of(table, placing.option.columns, "link")
    unknown = {cell: "" for cell, address in _addresses(placing.sheet).items() if address == UNKNOWN} if taken else {}
    for name in taken:
        if (cells := placing.texts(table, unknown).get(name)) is not None:
            rows = arrays.as_mask(cells.is_valid())
            context.reject_unreadable(table, Fault.of(rows, Message("link_unknown", name=name)))
            table = table.keep(~rows)
    return table


def links_of(table: Table, placing: Placing, used: Collection[str], context: Context) -> dict[str, Text]:
    """The addresses by column. Those that the format leaves behind get a notice, unless their text shows them."""
    links, taken = placing.texts(table, _addresses(placing.sheet)), sources_of(table, placing.option.columns, "link")
    for name, addresses in links.items():
        if name in used and name not in taken:
            bare, shown = (
                pc.replace_substring_regex(each, r"^(?:mailto:|https?://)|/$", "")
                for each in (addresses, table.columns[name].text)
            )
            context.tell(Message("links", name=name), table, arrays.as_mask(pc.not_equal(bare, shown)))
    return links


def _addresses(sheet: Grid) -> dict[Cell, str]:
    addresses: dict[Cell, str] = {}
    for (top, left), (bottom, right), address in sheet.marks.link_ranges:
        rows, columns = range(top, min(bottom + 1, sheet.height)), range(left, min(right + 1, len(sheet.columns)))
        addresses |= dict.fromkeys(product(rows, columns), address)
    unsaved = set(sheet.unsaved_formulas)
    for cell, parts in sheet.marks.links.items():
        if parts is None and not sheet.text_at(cell) and cell not in unsaved:
            continue  # as IF(A2="","",HYPERLINK(…)) gives no link
        address = "".join(part if isinstance(part, str) else sheet.text_at(part) for part in parts or UNKNOWN)
        if not address.startswith("#"):
            addresses[cell] = address
    return addresses


def currencies_of(table: Table, placing: Placing, book: Workbook, *, all_of_them: bool) -> dict[str, Text]:
    """By column, the currency or unit in the format of each number cell, where they can differ or are taken."""
    if not book.signs:
        return {}
    can_differ = len(book.signs) > 1 or any(_written(each) - book.signs for each in table.columns.values())
    if not (all_of_them or can_differ):
        return {}
    found: dict[str, Text] = {}
    for currency, cells in _priced(book, placing.sheet).items():
        for name, rows in placing.masks(table, cells).items():
            found[name] = pc.if_else(rows & table.columns[name].numbers, currency, found.get(name, ""))
    return found


def with_mixed_currencies_shown(
    table: Table, currencies: dict[str, Text], book: Workbook, others: Collection[str], apart: Collection[str]
) -> Table:
    """`others` are the other sheets that are read, whose columns may be appended to those of the same names."""
    elsewhere = [(book.grid(sheet), _priced(book, book.grid(sheet))) for sheet in others if len(book.signs) > 1]
    for name, codes in currencies.items():
        column = table.columns[name]
        present = set(pc.unique(codes).to_pylist()) - {""} | _written(column)
        for grid, priced in elsewhere:
            present |= {code for code, cells in priced.items() if any(_is_headed(grid, n, name) for n, _ in cells)}
        units = present & _units(book)
        is_mixed = len(units) > 1 or len(present - units) > 1  # a weight beside a price is no mixture, but two facts
        if is_mixed and name in apart and not units:
            table = with_currency_apart(table, name, codes)
        elif is_mixed:
            text = pc.if_else(arrays.filled(codes), arrays.joined(column.text, codes, separator=" "), column.text)
            table = table.with_column(name, column.with_text(text))
    return table


def without_units(signs: dict[str, Text], book: Workbook) -> dict[str, Text]:
    units = arrays.texts(list(_units(book)))
    return {name: pc.if_else(pc.is_in(codes, units), "", codes) for name, codes in signs.items()}


def _units(book: Workbook) -> set[str]:
    return {style.format.unit for style in book.source.styles.values()} - {""}


def _priced(book: Workbook, sheet: Grid) -> dict[str, list[tuple[int, Index]]]:
    """By currency or unit, the sheet's columns and their rows."""
    found: dict[str, list[tuple[int, Index]]] = {}
    for column, style, rows, numbers in sheet.styled(book.priced(sheet.name)):
        if (currency := book.source.styles[style].format.sign) and np.isfinite(numbers).any():
            found.setdefault(currency, []).append((column, rows))
    return found


def _written(column: Column) -> set[str]:
    """The currencies in the texts that stand between a column's numbers."""
    if column.known is None or column.known.all() or not column.known.any():
        return set()
    return set(pc.unique(currencies_in(arrays.kept(column.text, ~column.known))).to_pylist()) - {""}


def _is_headed(grid: Grid, position: int, name: str) -> bool:
    return fold(name) in map(fold, grid.columns[position].text.slice(0, HEAD_ROWS).to_pylist())
