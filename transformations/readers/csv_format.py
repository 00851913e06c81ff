"""Reads a CSV file as a CSV input format describes it, or by default."""

from __future__ import annotations

from transformations.context import Context
from transformations.limits import Limits
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.formats import CsvParams
from transformations.readers.cell_parts import with_currencies
from transformations.readers.columns import select_columns, wanted_columns
from transformations.readers.csv.layout import Head
from transformations.readers.csv.reader import CsvFile
from transformations.readers.fit import Fit
from transformations.readers.header import Spellings
from transformations.readers.listed import Row, as_in_file, best_row, needs_header
from transformations.readers.recognition import recognizing
from transformations.table.table import Table


class CsvReader:
    def __init__(self, file: CsvFile, limits: Limits, quote: str = '"') -> None:
        self.file, self.limits, self.quote = file, limits, quote
        self.rows: dict[tuple[object, ...], list[Row]] = {}

    def head(self, params: CsvParams) -> Head:
        if params.column_starts:
            return self.file.cut(params.encoding, params.skip_rows, params.column_starts, self.limits)
        # A quote that escapes itself is how CSV works anyway.
        escape = None if params.escapechar == self.quote else params.escapechar
        return self.file.head(params.encoding, params.skip_rows, self.quote, escape)

    def _rows(self, params: CsvParams) -> list[Row]:
        if (key := _key(params)) not in self.rows:
            head = self.head(params)
            separators = dict.fromkeys(filter(None, (params.separator, head.detect())))
            self.rows[key] = [Row(record.fields) for mark in separators for record in head.records(mark)]
        return self.rows[key]

    def _as_in_file(self, params: CsvParams, context: Context) -> tuple[CsvParams, list[str]]:
        params = context.answered(params, self.file.sheet)
        if not needs_header(params):
            return params, []
        return as_in_file(params, self._rows(params), [*params.unique_columns, *params.ffill_columns])

    def fit(self, params: CsvParams, context: Context) -> Fit:
        try:
            self._rows(params)
            own, lost = self._as_in_file(params, context)
            self.file.check_fit(self.head(own), own, _wanted(own))
        except Misfit as misfit:
            found = best_row(params, self.rows.get(_key(params), []))[1].values()
            return Fit(misfit.message, fits=False, found=sum(map(bool, found)), names=len(found))
        except Refusal as refusal:
            # Only a format with the right encoding can read such a file.
            return Fit(refusal.message, fits=not _wanted(params))
        names = [spellings[0] for spellings in _wanted(own)]
        reason = Message("fits.columns", names=names) if names else Message("fits.any_csv")
        return Fit(reason, fits=True, is_exact=not lost)

    def read(self, params: CsvParams, context: Context) -> Table:
        params, lost = self._as_in_file(params, context)
        context.read_as(self.file.sheet, params)
        table = self.file.read(self.head(params), params, _wanted(params), context)
        return select_columns(with_currencies(table, params.columns), params, params.unique_columns, lost, context)

    def read_plainly(self, context: Context) -> Table:
        params = context.answered(CsvParams.model_construct())
        header = self.head(params).best_layout(params.separator, []).header.fields
        try:
            return self.read(params, context)
        finally:
            context.report.plain_format = {"file_type": "csv", "params": recognizing(header, self.file.sheet, context)}


def _key(params: CsvParams) -> tuple[object, ...]:
    return params.encoding, params.skip_rows, params.separator, params.escapechar, *(params.column_starts or ())


def _wanted(params: CsvParams) -> list[Spellings]:
    return wanted_columns(params.columns, params.unique_columns, params.ffill_columns)
