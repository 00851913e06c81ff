"""Reads a file with the first input format that fits it, or else with the default reader."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from transformations.context import Context
from transformations.limits import Limits
from transformations.messages.errors import Misfit, Refusal
from transformations.names import quote
from transformations.options.formats import CsvParams, ExcelParams, FormatParams
from transformations.plan import InputFormat
from transformations.readers.cell_parts import with_currencies
from transformations.readers.columns import select_columns, wanted_columns
from transformations.readers.csv.reader import CsvFile
from transformations.readers.file import FILE_TYPE_NAMES, InputFile, detect_type
from transformations.table.table import Table

if TYPE_CHECKING:
    from transformations.readers.excel.workbook import Workbook


class OpenFile:
    """A file that several formats can be tried on without reading it again. Each type's libraries load on demand."""

    def __init__(self, file: InputFile, limits: Limits, *, one_of_several: bool = False) -> None:
        self.file, self.limits = file, limits
        self.type = detect_type(file, limits)
        self.prefix = f"{file.label} / " if one_of_several else ""
        self.csv = CsvFile(file, file.label if one_of_several else "")

    @cached_property
    def workbook(self) -> Workbook:
        from transformations.readers.excel.workbook import Workbook

        return Workbook(self.file, self.limits)

    def close(self) -> None:
        self.csv = CsvFile(self.file)
        if "workbook" in vars(self):
            self.workbook.close()

    def read(self, input_format: InputFormat, context: Context) -> Table:
        """Raises Misfit if the format does not fit."""
        if input_format.file_type != self.type:
            raise Misfit(
                f"it reads {FILE_TYPE_NAMES[input_format.file_type]}, and the file is {FILE_TYPE_NAMES[self.type]}"
            )
        return self._read(input_format.params, context)

    def read_by_default(self, context: Context) -> Table:
        if self.type == "xml":
            raise Refusal(
                "An XML file can only be read with an input format that fits it. Add one under Files > Input formats."
            )
        if self.type == "csv":
            return self._read(CsvParams.model_construct(), context)
        from transformations.readers.excel.reader import default_params

        return self._read(default_params(self.workbook), context)

    def _read(self, params: FormatParams, context: Context) -> Table:
        params = context.answered(params)
        if isinstance(params, CsvParams):
            context.read_as(self.csv.sheet, params)
            wanted = wanted_columns(params.columns, params.unique_columns, params.ffill_columns)
            head = self.csv.head(params.encoding, params.skip_rows)
            table = self.csv.read(head, params.encoding, params.separator, wanted, context)
            table = with_currencies(table, params.columns)
            return select_columns(table, params.columns, params.ffill_columns, params.unique_columns, context)
        if isinstance(params, ExcelParams):
            from transformations.readers.excel.reader import read_excel

            return read_excel(self.workbook, params, self.prefix, context)
        from transformations.readers.xml.reader import read_xml

        return read_xml(self.file, params, self.prefix, context)


def read_first_fit(
    file: OpenFile, formats: Sequence[InputFormat], context: Context, *, must_fit: bool
) -> tuple[Table, InputFormat | None]:
    report = context.report
    if file.type == "excel":
        _ = file.workbook  # a damaged file is no format's fault
    for input_format in formats:
        notices = len(report.notices)
        try:
            table = file.read(input_format, context)
        except Misfit as misfit:
            # A misfit shows before any row is read, so only notices have to be taken back.
            del report.notices[notices:]
            report.misfits.append({"format": input_format.name, "reason": str(misfit)})
        except Refusal:
            report.format = input_format.name
            raise
        else:
            report.format = input_format.name
            return table, input_format
    reasons = " ".join(
        f"Format {quote(misfit['format'])}: {misfit['reason'].rstrip('.')}." for misfit in report.misfits
    )
    if formats and (must_fit or file.type == "xml"):
        raise Refusal(
            f"{'The input format does not fit' if must_fit else 'XML needs an input format, and none fits'}. {reasons}"
        )
    if formats:
        report.notice("no_format_fits", f"No input format fits, so the file was read as it is. {reasons}")
    return file.read_by_default(context), None
