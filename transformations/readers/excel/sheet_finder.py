"""Finds the sheets of a workbook that a format's entries stand for."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.hints import instead
from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.options.formats import ExcelParams, Sheet
from transformations.readers.columns import wanted_columns
from transformations.readers.excel.layout import SheetLayout, head_rows, lay_out
from transformations.readers.excel.workbook import Workbook
from transformations.readers.header import HEAD_ROWS, Spellings
from transformations.readers.listed import Row, as_in_file, needs_header

TELLING_COLUMNS = 3


@dataclass(frozen=True)
class FoundSheet:
    name: str  # in the workbook
    option: Sheet  # with the file's own spellings
    layout: SheetLayout | None  # None where the sheet only has to be there
    lost: Sequence[str] = ()


def keys_of(option: Sheet) -> list[str]:
    return option.join.right_keys if option.join else []


def wanted_of(option: Sheet) -> list[Spellings]:
    return wanted_columns(option.columns, keys_of(option), option.ffill_columns)


def same_header(own: Collection[str], other: Collection[str]) -> bool:
    ours, theirs = (set(map(fold, names)) - {""} for names in (own, other))
    return len(ours & theirs) >= 0.75 * len(ours | theirs) > 0


def trial(context: Context) -> Context:
    """Trying a sheet must leave no notice or question behind."""
    return Context(context.limits, answers=context.answers)


class SheetFinder:
    def __init__(self, book: Workbook, prefix: str) -> None:
        self.book, self.prefix, self.names = book, prefix, Names(book.names)
        self.heads: dict[tuple[object, ...], list[Row]] = {}

    def rows(self, name: str, option: Sheet, context: Context) -> list[Row]:
        """The rows that may be the header."""
        key, grid = (name, option.skip_rows, option.header_rows, option.transpose), self.book.grid(name)
        if key not in self.heads and option.transpose:
            self.heads[key] = [Row(lay_out(grid, option, [], context).header)]
        elif key not in self.heads:
            skip = option.skip_rows or 0
            numbers = (np.flatnonzero(grid.filled[skip:])[:HEAD_ROWS] + skip).tolist()
            self.heads[key] = [Row(row.cells) for row in head_rows(grid, numbers, option.header_rows)]
        return self.heads[key]

    def sheet(self, name: str, option: Sheet, params: ExcelParams, context: Context) -> FoundSheet:
        """Raises Misfit if the sheet lacks the entry's columns."""
        label, lost = self.prefix + name, list[str]()
        option = context.answered(context.answered(option, name), label)
        context.read_as(label, params, option)
        if not option.load and not wanted_of(option):
            return FoundSheet(name, option, None)
        if needs_header(option):
            joined_on = [key for sheet in params.sheets if sheet.join for key in sheet.join.left_keys]
            needed = [*keys_of(option), *option.ffill_columns, *params.unique_columns, *joined_on]
            option, lost = as_in_file(option, self.rows(name, option, context), needed)
        return FoundSheet(name, option, lay_out(self.book.grid(name), option, wanted_of(option), context, label), lost)

    def listed(self, params: ExcelParams, context: Context) -> list[FoundSheet | Sheet]:
        """For each entry its sheet, or the entry itself where an optional one is missing. Raises Misfit."""
        first = next(option for option in params.sheets if option.load)
        names = [self.names.find(option.name) for option in params.sheets]
        may_be_any = params.similar_sheets in ("append", "append_new") and len(wanted_of(first)) > 1
        for position, option in enumerate(params.sheets):
            takes_first = may_be_any and option is first
            if names[position] is None and (option.any_name or takes_first):
                found = [sheet.name for sheet in self._others(option, params, names, context)]
                # Of two that would do, neither is taken: one may hold last month's prices.
                if len(found) > 1 and not takes_first:
                    raise Misfit(Message("misfit.several_sheets", name=option.name, names=found))
                names[position] = next(iter(found), None)
            is_replaced = takes_first and any(
                name for name, other in zip(names, params.sheets, strict=True) if other.load and not other.join
            )
            if names[position] is None and option.required and not is_replaced:
                raise Misfit(Message("misfit.sheet", name=option.name, instead=instead(option.name, self.book.names)))
        entries = list(zip(names, params.sheets, strict=True))
        if not any(name and option.load for name, option in entries):
            raise Misfit(Message("misfit.no_sheet", names=[option.name for option in params.sheets if option.load]))
        self.book.load(name for name, option in entries if name and (option.load or any(option.columns)))
        return [self.sheet(name, option, params, context) if name else option for name, option in entries]

    def similar(self, params: ExcelParams, listed: Sequence[FoundSheet], context: Context) -> list[FoundSheet]:
        """The visible sheets that no entry takes, and which have rows under the columns of the first."""
        option = next(option for option in params.sheets if option.load)
        model = next(sheet.layout.header for sheet in listed if sheet.option.load and sheet.layout)
        is_telling = len(wanted_of(option)) >= TELLING_COLUMNS
        return [
            self.sheet(sheet.name, option, params, context)
            for sheet in self._others(option, params, [sheet.name for sheet in listed], context)
            if (layout := sheet.layout) and layout.grid.filled[layout.first_row :].any()
            if is_telling or (len(model) > 1 and same_header(layout.header, model))
        ]

    def _others(
        self, option: Sheet, params: ExcelParams, taken: Collection[str | None], context: Context
    ) -> list[FoundSheet]:
        found, context = [], trial(context)
        for name in self.book.visible:
            with suppress(Refusal):  # a sheet that cannot be read is named among those that were not
                if name not in taken and (sheet := self.sheet(name, option, params, context)).layout:
                    found += [sheet] if sheet.layout and sheet.layout.header else []
        return found
