"""Applies input formats to JSON and JSON Lines files."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.formats import JsonParams
from transformations.readers.cell_parts import with_currencies
from transformations.readers.columns import select_columns, wanted_columns
from transformations.readers.fit import Fit
from transformations.readers.format_reader import FormatReader
from transformations.readers.garbled import settle_text
from transformations.readers.header import HeadRow, find_header, name_columns
from transformations.readers.json_feed.file import JsonFile
from transformations.readers.listed import Row, as_in_file, best_row
from transformations.readers.recognition import recognizing
from transformations.table.column import Column
from transformations.table.table import Table


class JsonFormats(FormatReader):
    @cached_property
    def file(self) -> JsonFile:
        return self.opened.json

    def fits(self, formats: Sequence[JsonParams], context: Context) -> list[Fit]:
        return [self._fit(params, context) for params in formats]

    def _fit(self, params: JsonParams, context: Context) -> Fit:
        fit = Fit(Message("json_without_records"), fits=True)  # and reading it will fail the file
        try:
            for path in self.file.lists(params):
                table = self.file.table(params, path, context)
                try:
                    _, lost, names = _as_in_file(params, table)
                except Misfit as misfit:
                    found = best_row(params, [Row(list(table.columns))])[1].values()
                    fit = Fit(misfit.message, fits=False, found=sum(map(bool, found)), names=len(found))
                    continue
                any_file = Message("fits.file_type", kind=Message("file_kind.json"))
                return Fit(Message("fits.columns", names=names) if names else any_file, fits=True, is_exact=not lost)
        except Refusal as refusal:
            return Fit(refusal.message, fits=not isinstance(refusal, Misfit))
        return fit

    def read(self, params: JsonParams, context: Context) -> Table:
        label = self.file.text.sheet
        params = context.answered(params, label)
        context.read_as(label, params)
        table = self.file.table(params, self.file.path(params, context), context)
        if not len(table):  # an empty list says nothing of its columns
            table = _without_rows(params, label)
        params, lost, _ = _as_in_file(params, table)
        table = settle_text(table, self.file.text.text(params.encoding), label, context)
        return select_columns(with_currencies(table, params.columns), params, params.unique_columns, lost, context)

    def read_plainly(self, context: Context) -> Table:
        params = context.answered(JsonParams.model_construct())
        path = self.file.path(params, context)
        try:
            return self.read(params, context)
        finally:
            known_by = recognizing(list(self.file.table(params, path, context).columns), self.file.text.sheet, context)
            context.report.plain_format = {"file_type": "json", "params": {"records": path, **known_by}}


def _without_rows(params: JsonParams, label: str) -> Table:
    names = [each[0] for each in wanted_columns(params.columns, params.unique_columns, params.ffill_columns)]
    if not names:
        raise Refusal(Message("json_without_records"))
    return name_columns(label, names, [Column.of("", 0)] * len(names), np.empty(0, np.int64))


def _as_in_file(params: JsonParams, table: Table) -> tuple[JsonParams, list[str], list[str]]:
    """With the columns that the file has lost, and those that it fits by. Raises Misfit."""
    header = list(table.columns)
    own, lost = as_in_file(params, [Row(header)], [*params.unique_columns, *params.ffill_columns])
    wanted = wanted_columns(own.columns, own.unique_columns, own.ffill_columns)
    if header:
        find_header([HeadRow(1, header)], wanted, pass_titles=False, subject=Message("subject.file"))
    return own, lost, [spellings[0] for spellings in wanted]
