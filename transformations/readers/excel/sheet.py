"""Turns one sheet's grid into a table, and settles what its cells leave in doubt."""

from __future__ import annotations

import numpy as np

from transformations.context import Context
from transformations.options.formats import Sheet
from transformations.readers.cell_parts import sources_of, with_parts
from transformations.readers.excel import odd_cells, sheet_parts
from transformations.readers.excel.grid import with_texts
from transformations.readers.excel.layout import SheetLayout
from transformations.readers.excel.placing import Placing
from transformations.readers.excel.struck_out import settle_strike_rules, settle_struck_out
from transformations.readers.excel.usage import Usage
from transformations.readers.excel.workbook import Workbook
from transformations.readers.header import name_columns, note_titles
from transformations.readers.odd_rows import settle_odd_rows
from transformations.table import arrays, threads
from transformations.table.table import Table


def read_sheet(book: Workbook, layout: SheetLayout, label: str, option: Sheet, context: Context) -> Table:
    grid, reading = layout.grid, context.reading(label)
    placing = Placing(book.grid(grid.name), layout, option)
    odd_cells.note_odd_cells(placing, context)
    runs = book.runs(grid.name) if option.read_rich_text_formatting else {}
    markup = {cell: "".join(run.as_html() for run in each) for cell, each in runs.items()}
    columns = placing.merged_down(with_texts(grid.columns, placing.turned(markup)))
    data = grid.filled & (np.arange(grid.height) >= layout.first_row)
    kept = threads.in_threads(lambda column: column.keep(data), columns, worthwhile=grid.height > arrays.SLICE_ROWS)
    table = name_columns(label, layout.header, kept, np.flatnonzero(data) + 1)
    note_titles(label, layout.titles, context)
    # First, since a total may count the struck-out rows, and rows that are set aside would leave gaps.
    table = settle_odd_rows(table, label, context)

    usage = Usage.of(table, option, context)
    named, used = usage.named, usage.used
    table = settle_struck_out(table, placing, book.source.styles, used, reading.struck_out, context)
    table = settle_strike_rules(table, placing, used, reading, context)
    table = odd_cells.settle_long_numbers(table, placing, used, reading.long_numbers, context)
    table = odd_cells.settle_unsaved_formulas(table, placing, named, reading.unsaved_formulas, context)
    table = sheet_parts.without_unknown_links(table, placing, context)
    odd_cells.note_hidden(table, placing, context)

    taken = sources_of(table, option.columns, "currency")
    prefix = label.removesuffix(grid.name)  # names the file, if it is one of several
    signs = sheet_parts.currencies_of(table, placing, book, all_of_them=bool(taken or prefix))
    currencies = sheet_parts.without_units({name: signs[name] for name in taken if name in signs}, book)
    others = [name for name in book.grids if name != grid.name and prefix + name in context.readings]
    untaken = {name: codes for name, codes in signs.items() if name not in taken or codes != currencies[name]}
    for name, codes in untaken.items():
        context.currencies[label, name] = max(codes.unique().to_pylist(), default="")
    links = sheet_parts.links_of(table, placing, used, context)
    table = sheet_parts.with_mixed_currencies_shown(table, untaken, book, others, usage.with_currency)
    return with_parts(table, option.columns, links, currencies)
