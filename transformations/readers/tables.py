"""Applies input formats to CSV files and workbooks."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.context import Context
from transformations.options.formats import CsvParams, ExcelParams
from transformations.readers.csv_format import CsvReader
from transformations.readers.fit import Fit
from transformations.readers.format_reader import FormatReader
from transformations.table.table import Table


class CsvFormats(FormatReader):
    def fits(self, formats: Sequence[CsvParams], context: Context) -> list[Fit]:
        reader = CsvReader(self.opened.csv, self.opened.limits)
        return [reader.fit(params, context) for params in formats]

    def read(self, params: CsvParams, context: Context) -> Table:
        return CsvReader(self.opened.csv, self.opened.limits).read(params, context)

    def read_plainly(self, context: Context) -> Table:
        return CsvReader(self.opened.csv, self.opened.limits).read_plainly(context)


class ExcelFormats(FormatReader):
    def fits(self, formats: Sequence[ExcelParams], context: Context) -> list[Fit]:
        return [self.opened.excel.fit(params, context) for params in formats]

    def read(self, params: ExcelParams, context: Context) -> Table:
        return self.opened.excel.read(params, context)

    def read_plainly(self, context: Context) -> Table:
        return self.opened.excel.read_plainly(context)
