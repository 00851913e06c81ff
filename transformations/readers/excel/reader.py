"""Reads a workbook as an Excel input format describes it, or by default."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from transformations.budget import reading
from transformations.context import Context
from transformations.dates_in_names import is_dated
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.formats import ExcelParams, Sheet
from transformations.readers.columns import named_columns, select_columns
from transformations.readers.combine import Part, combine
from transformations.readers.excel.layout import lay_out
from transformations.readers.excel.sheet import read_sheet
from transformations.readers.excel.sheet_finder import FoundSheet, SheetFinder, keys_of, trial, wanted_of
from transformations.readers.excel.similar_sheets import settle_similar, treatment
from transformations.readers.excel.title_page import refuse_title_page
from transformations.readers.excel.workbook import Workbook
from transformations.readers.fit import Fit
from transformations.readers.listed import best_row
from transformations.readers.recognition import recognizing
from transformations.table.table import Table


class ExcelReader:
    """`prefix` goes before each sheet's name where several files are read."""

    def __init__(self, book: Workbook, prefix: str) -> None:
        self.book, self.prefix, self.finder = book, prefix, SheetFinder(book, prefix)

    def fit(self, params: ExcelParams, context: Context) -> Fit:
        context = trial(context)
        try:
            sheets = [sheet for sheet in self.finder.listed(params, context) if isinstance(sheet, FoundSheet)]
        except Misfit as misfit:
            found = names = 0
            for option in (option for option in params.sheets if option.required):
                found += bool(self.finder.names.find(option.name)) + self._likeliest(option, context)[0]
                names += 1 + sum(1 for column in option.columns if column and column.name)
            return Fit(misfit.message, fits=False, found=found, names=names)
        except Refusal as refusal:
            return Fit(refusal.message, fits=True)  # and reading it will fail the file
        marks = [
            Message("fits.sheet", sheet=sheet.name, names=wanted)
            if wanted
            else Message("fits.any_sheet", sheet=sheet.name)
            for sheet in sheets
            for wanted in [[spellings[0] for spellings in wanted_of(sheet.option)]]
        ]
        return Fit(Message("fits", marks=marks), fits=True, is_exact=not any(sheet.lost for sheet in sheets))

    def _likeliest(self, option: Sheet, context: Context) -> tuple[int, str]:
        """How many of an entry's columns the sheet of its name has, or else the sheet with the most of them."""
        best, own = (0, ""), self.finder.names.find(option.name)
        for name in [own] if own else self.book.visible if any(option.columns) else []:
            with suppress(Refusal):
                count = sum(map(bool, best_row(option, self.finder.rows(name, option, context))[1].values()))
                best = (count, name) if count > best[0] or own else best
        return best

    def beyond_plain(self, params: ExcelParams, context: Context) -> list[str]:
        """The sheets that hold what a format reads, and which the plain reading would leave out."""
        names = (self._likeliest(option, trial(context))[1] for option in params.sheets if option.load)
        plain = self._first_sheet()
        return [name for name in dict.fromkeys(names) if name and name != plain and self.book.holds_data(name)]

    def read(self, params: ExcelParams, context: Context) -> Table:
        with reading(self.book.file.path, context.limits):
            return self._read(params, context)

    def _read(self, params: ExcelParams, context: Context) -> Table:
        entries = self.finder.listed(params, context)
        context.advance(0.7)
        sheets = [entry for entry in entries if isinstance(entry, FoundSheet)]
        similar = [] if treatment(params) == "skip" else self.finder.similar(params, sheets, context)
        for entry in entries:
            if isinstance(entry, Sheet) and entry.load:
                context.report.tell(Message("optional_sheet_missing", name=entry.name))
            elif isinstance(entry, FoundSheet) and not self.finder.names.find(entry.option.name):
                context.report.tell(Message("sheet_renamed", found=entry.name, name=entry.option.name))
        parts = self._parts(sheets, params, context)
        appended = next((n for n, part in enumerate(parts) if n and part.join), len(parts))
        if similar:
            others = [
                replace(p, name=s.name) for s, p in zip(similar, self._parts(similar, params, context), strict=True)
            ]
            is_named = any(self.finder.names.find(part.name) for part in parts[:appended])
            parts[appended:appended] = settle_similar(parts[:appended], others, params, context, is_named=is_named)
        used = {sheet.name for sheet in (*sheets, *similar)}
        unread = [Message("sheet_name", name=n) for n in self.book.names if n not in used and self.book.holds_data(n)]
        context.report.tell(Message("sheets_not_read"), len(unread), unread)
        return combine(parts, context)

    def _parts(self, sheets: Sequence[FoundSheet], params: ExcelParams, context: Context) -> list[Part]:
        parts = []
        for sheet in sheets:
            if (option := sheet.option).load and sheet.layout:
                table = read_sheet(self.book, sheet.layout, self.prefix + sheet.name, option, context)
                table = select_columns(table, option, [*keys_of(option), *params.unique_columns], sheet.lost, context)
                named = named_columns(option.columns)
                parts.append(Part(option.name.strip(), table, option.join, option.drop_duplicated_columns, named))
        return parts

    def read_plainly(self, context: Context) -> Table:
        option = Sheet.model_construct(name=self._first_sheet(), columns=[None])
        params = context.answered(ExcelParams.model_construct(sheets=[option], similar_sheets="ask"))
        if params.similar_sheets == "ask":  # an answer about the other sheets says that the first is the table
            refuse_title_page(self.book, option.name)
        header = lay_out(self.book.grid(option.name), option, [], context).header
        try:
            return self.read(params, context)
        finally:
            entry = {"name": option.name, **recognizing(header, self.prefix + option.name, context)}
            entry |= {"any_name": True} if is_dated(option.name) and len(entry["columns"]) > 2 else {}
            context.report.plain_format = {"file_type": "excel", "params": {"sheets": [entry], "similar_sheets": "ask"}}

    def _first_sheet(self) -> str:
        book = self.book
        name = next((name for name in book.visible if book.holds_data(name) and book.grid(name).filled.any()), None)
        if name is not None:
            return name
        if any(grid.unsaved_formulas for grid in book.grids.values()):
            raise Refusal(Message("only_unsaved_formulas"))
        hidden = [name for name in book.names if name not in book.visible and book.holds_data(name)]
        raise Refusal(Message("workbook_is_empty.but_hidden", names=hidden) if hidden else Message("workbook_is_empty"))
