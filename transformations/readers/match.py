"""Reads a file with the first input format that fits it, or else with the default reader."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.file_types import FILE_TYPES, SPREADSHEET_XML, FormatParams, file_type_of
from transformations.options.formats import CsvParams, ExcelParams
from transformations.plan import InputFormat
from transformations.readers.columns import named_columns
from transformations.readers.csv.reader import CsvFile
from transformations.readers.file import ARCHIVE, detect_type, starts_with
from transformations.readers.fit import Fit
from transformations.readers.format_reader import FormatReader
from transformations.table.table import Table

if TYPE_CHECKING:
    from transformations.readers.excel.reader import ExcelReader
    from transformations.readers.excel.workbook import Workbook
    from transformations.readers.json_feed.file import JsonFile

NEAREST_FEW = 3
Judged = tuple[InputFormat, Fit]


class OpenFile:
    """A file that several formats can be tried on without reading it again. Each type's libraries load on demand."""

    def __init__(self, file: InputFile, limits: Limits, *, one_of_several: bool = False) -> None:
        self.type, self.unpacked = detect_type(file, limits), ExitStack()
        if self.type == ARCHIVE:
            from transformations.readers.archives.contents import only_table

            file = self.unpacked.enter_context(only_table(file, limits))
            self.type = detect_type(file, limits)
        self.file, self.limits = file, limits
        self.prefix = f"{file.label} / " if one_of_several else ""
        self.csv = CsvFile(file, file.label if one_of_several else "")

    @cached_property
    def workbook(self) -> Workbook:
        from transformations.readers.excel.opening import open_workbook

        return open_workbook(self.file, self.limits)

    @cached_property
    def json(self) -> JsonFile:
        from transformations.readers.json_feed.file import JsonFile

        return JsonFile(self.csv)

    @cached_property
    def excel(self) -> ExcelReader:
        from transformations.readers.excel.reader import ExcelReader

        return ExcelReader(self.workbook, self.prefix)

    def close(self) -> None:
        self.csv = CsvFile(self.file)
        vars(self).pop("excel", None)
        if "workbook" in vars(self):
            self.workbook.close()
        vars(self).pop("json", None)
        self.unpacked.close()

    def reader(self, file_type: str) -> FormatReader:
        module, name = FILE_TYPES[file_type].reader.split(":")
        made: FormatReader = getattr(import_module(f"transformations.readers.{module}"), name)(self)
        return made

    def judge(self, formats: Sequence[InputFormat], context: Context) -> list[Judged]:
        """How each format fits, from the headers alone, or from one pass through an XML file."""
        fits: dict[str, Iterator[Fit]] = {}
        for kind in dict.fromkeys(each.file_type for each in formats):
            if self.type in (kind, *FILE_TYPES[kind].also_reads) or (
                kind == "xml" and starts_with(self.file, SPREADSHEET_XML)
            ):
                own = [context.answered(each.params) for each in formats if each.file_type == kind]
                fits[kind] = iter(self.reader(kind).fits(own, context))
        return [
            (each, next(fits[each.file_type]) if each.file_type in fits else self._other_type(each)) for each in formats
        ]

    def _other_type(self, input_format: InputFormat) -> Fit:
        wanted, found = (Message("file_kind." + kind) for kind in (input_format.file_type, self.type))
        return Fit(Message("misfit.file_type", wanted=wanted, found=found), fits=False)

    def read(self, input_format: InputFormat, context: Context) -> Table:
        """Raises Misfit if the format does not fit."""
        ((_, fit),) = self.judge([input_format], context)
        if not fit.fits:
            raise Misfit(fit.reason)
        return self.read_fitting(input_format.params, context)

    def read_by_default(self, context: Context) -> Table:
        """Also gives the report a format that reads the file alike."""
        return self.reader(self.type).read_plainly(context)

    def read_fitting(self, params: FormatParams, context: Context) -> Table:
        return self.reader(file_type_of(params)).read(context.answered(params), context)


def fitting(judged: Sequence[Judged]) -> list[Judged]:
    """In their order, but a format that has lost columns never goes before one that has all of its own."""
    # A stock file's few columns are in the whole price list too, even in one that has lost another column.
    whole = [(each, fit) for each, fit in judged if not each.params.is_update and (fit.fits or fit.is_near)]
    most = max((_names_listed(each) - (not fit.is_exact) if fit.fits else fit.found for each, fit in whole), default=0)
    takers = [
        (each, fit)
        for each, fit in judged
        if fit.fits and not (each.params.is_update and 0 < _names_listed(each) < most)
    ]
    return sorted(takers, key=lambda entry: not entry[1].is_exact)


def _names_listed(input_format: InputFormat) -> int:
    """Its required sheets and columns, counted as a `Fit` counts them."""
    params = input_format.params
    if isinstance(params, ExcelParams):
        return sum(1 + len(named_columns(sheet.columns)) for sheet in params.sheets if sheet.required)
    return len(named_columns(params.columns)) if isinstance(params, CsvParams) else 0


def read_first_fit(
    file: OpenFile, formats: Sequence[InputFormat], context: Context, *, must_fit: bool
) -> tuple[Table, InputFormat | None]:
    report, judged = context.report, file.judge(formats, context)
    while takers := fitting(judged):
        (chosen, fit), *others = takers
        position, notices = judged.index(takers[0]), len(report.notices)
        report.format, report.chosen_because = chosen.name, fit.reason
        report.also_fit, report.misfits = [each.name for each, _ in others], _told(_nearest_first(judged[:position]))
        try:
            return file.read_fitting(chosen.params, context), chosen
        except Misfit as misfit:
            # The reader may still find one in the first rows, so only notices have to be taken back.
            del report.notices[notices:]
            judged[position] = chosen, Fit(misfit.message, fits=False, names=1)
    misfits = _nearest_first(judged)
    report.format, report.chosen_because, report.also_fit, report.misfits = None, None, [], _told(misfits)

    reasons = [Message("format_misfit", format=each.name, reason=fit.reason) for each, fit in misfits[:NEAREST_FEW]]
    if len(misfits) > NEAREST_FEW:
        reasons.append(Message("format_misfit.more", count=len(misfits) - NEAREST_FEW))
    if formats and must_fit:
        raise Refusal(Message("format_does_not_fit", reasons=reasons))
    if formats and file.type == "xml":
        raise Refusal(Message("xml_needs_format.none_fits", reasons=reasons))
    if formats:
        _mind_near_miss(file, misfits[0], context)
        report.tell(Message("no_format_fits", reasons=reasons))
    return file.read_by_default(context), None


def _nearest_first(judged: Sequence[Judged]) -> list[Judged]:
    return sorted((entry for entry in judged if not entry[1].fits), key=lambda entry: -entry[1].nearness)


def _told(misfits: Sequence[Judged]) -> list[dict[str, str]]:
    return [{"format": each.name, "reason": fit.reason} for each, fit in misfits]


def _mind_near_miss(file: OpenFile, nearest: Judged, context: Context) -> None:
    """The plain reading takes one sheet. That is not the file, if it is nearly what a format of other sheets reads."""
    input_format, fit = nearest
    if not fit.is_near:
        return
    context.report.near_miss = Message("near_miss", format=input_format.name, reason=fit.reason)
    if isinstance(input_format.params, ExcelParams) and (
        unread := file.excel.beyond_plain(input_format.params, context)
    ):
        raise Refusal(Message("only_part_of_workbook", sheets=unread))
