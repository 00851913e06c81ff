"""Reads a workbook as an Excel input format describes it, or by default."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress

from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.hints import instead
from transformations.names import Names, listing, quote
from transformations.options.formats import ExcelParams, Sheet
from transformations.readers.columns import select_columns, wanted_columns
from transformations.readers.combine import Part, combine
from transformations.readers.excel.layout import lay_out
from transformations.readers.excel.sheet import read_sheet
from transformations.readers.excel.workbook import Workbook
from transformations.table.table import Table


def read_excel(book: Workbook, params: ExcelParams, prefix: str, context: Context) -> Table:
    """`prefix` goes before each sheet's name where several files are read."""
    present = _present_sheets(book, params, context)
    book.load(name for name, option in present if option.load or any(option.columns))
    context.advance(0.7)
    layouts = []
    for name, option in present:
        context.read_as(prefix + name, params, context.answered(option, name))
        wanted = wanted_columns(option.columns, _keys(option), option.ffill_columns)
        if option.load or wanted:
            layouts.append((name, option, lay_out(book.grid(name), option, wanted, context, prefix + name)))

    parts = []
    for name, option, layout in layouts:
        if option.load:
            table = read_sheet(book, layout, prefix + name, option, context)
            keys = [*_keys(option), *params.unique_columns]
            table = select_columns(table, option.columns, option.ffill_columns, keys, context)
            parts.append(Part(option.name.strip(), table, option.join, option.drop_duplicated_columns))
    if not parts:
        raise Misfit(f"the workbook has none of the sheets {listing([s.name for s in params.sheets if s.load])}")
    _note_other_sheets(book, {name for name, _ in present}, context)
    return combine(parts, context)


def default_params(book: Workbook) -> ExcelParams:
    name = next((name for name in book.visible if book.holds_data(name) and book.grid(name).filled.any()), None)
    if name is None:
        if any(grid.unsaved_formulas for grid in book.grids.values()):
            raise Refusal(
                "The workbook holds only formulas with no saved result. Open and save it in a spreadsheet program."
            )
        hidden = [name for name in book.names if name not in book.visible and book.holds_data(name)]
        rest = f" Only the hidden {listing(hidden)} holds data; name it in an input format." if hidden else ""
        raise Refusal(f"The workbook is empty.{rest}")
    return ExcelParams.model_construct(sheets=[Sheet.model_construct(name=name, columns=[None])])


def _keys(option: Sheet) -> list[str]:
    return option.join.right_keys if option.join else []


def _present_sheets(book: Workbook, params: ExcelParams, context: Context) -> list[tuple[str, Sheet]]:
    names = Names(book.names)
    present: list[tuple[str, Sheet]] = []
    for option in params.sheets:
        if name := names.find(option.name) or _stand_in(book, option, params, present, context):
            present.append((name, option))
        elif option.required:
            raise Misfit(f"the workbook lacks sheet {quote(option.name)}; {instead(option.name, book.names)}")
        else:
            context.report.notice(
                "optional_sheet_missing", f"The workbook lacks the optional sheet {quote(option.name)}."
            )
    return present


def _stand_in(
    book: Workbook, option: Sheet, params: ExcelParams, present: list[tuple[str, Sheet]], context: Context
) -> str | None:
    """For a sheet with `any_name`. Of two that would do, neither is taken: one may hold last month's prices."""
    if not option.any_name:
        return None
    taken = {*(Names(book.names).find(sheet.name) for sheet in params.sheets), *(name for name, _ in present)}
    wanted, found = wanted_columns(option.columns, _keys(option), option.ffill_columns), []
    for name in book.visible:
        with suppress(Misfit):
            if name not in taken and lay_out(book.grid(name), option, wanted, context).header:
                found.append(name)
    if len(found) > 1:
        raise Misfit(f"the workbook lacks sheet {quote(option.name)}, and {listing(found)} each have its columns")
    if found:
        context.report.notice("sheet_renamed", f"Sheet {quote(found[0])} was read in place of {quote(option.name)}.")
    return found[0] if found else None


def _note_other_sheets(book: Workbook, used: Collection[str], context: Context) -> None:
    others = [name for name in book.names if name not in used and book.holds_data(name)]
    context.report.notice(
        "sheets_not_read", "Other sheets hold data too, and were not read.", len(others), map(quote, others)
    )
