"""The one way of reading: the files of a delivery become a single table."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.masterdata.patterns import matching_names
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.answers import GivenAnswer
from transformations.options.delivery import CSV_PARAMETERS
from transformations.options.reading import Reading
from transformations.plan import Delivery, InputFormat
from transformations.readers.appended_currencies import with_differing_currencies_shown
from transformations.readers.by_answer import note_formats_by_answer
from transformations.readers.combine import Part, combine
from transformations.readers.datanorm.sets import gathered
from transformations.readers.file import is_archive
from transformations.readers.gaps import settle_gaps
from transformations.readers.json_feed.sent_start import SENT_NAME, starts_like_rows
from transformations.readers.match import OpenFile, read_first_fit
from transformations.readers.stated_csv import read_stated_csv
from transformations.table.keys import PARTITION
from transformations.table.table import Table


def read_delivery(files: Sequence[InputFile], delivery: Delivery, context: Context) -> tuple[Table, list[str]]:
    """The table, and the columns that its format says are unique."""
    try:
        return _read_unpacked(files, delivery, context)
    except Refusal:
        note_formats_by_answer(partial(_read_unpacked, files, delivery), context)
        raise


def _read_unpacked(files: Sequence[InputFile], delivery: Delivery, context: Context) -> tuple[Table, list[str]]:
    with ExitStack() as stack:
        plain: list[InputFile] = []
        for file in files:
            if is_archive(file):
                from transformations.readers.archives.choice import unpacked

                plain += stack.enter_context(unpacked(file, delivery, context))
            else:
                plain.append(file)
        sets = gathered(plain, context.limits)
        if len(sets) < len(plain) >= len(delivery.patterns):  # the set is all that the patterns ask for
            delivery = replace(delivery, patterns=())
        return _read_files(sets, delivery, context)


def _read_files(files: Sequence[InputFile], delivery: Delivery, context: Context) -> tuple[Table, list[str]]:
    join, several = delivery.merge.join if delivery.merge else None, len(files) > 1
    if not files or (several and not delivery.merge):
        raise Refusal(Message("one_file_only"))
    if join and len(files) < len(delivery.patterns):
        raise Refusal(Message("files_to_join", count=len(delivery.patterns)))
    if delivery.reader:  # its settled doubts hold for every kind of file, as answers do
        kept = delivery.reader.model_dump(include=set(Reading.model_fields), exclude_none=True)
        context.answers = [*(GivenAnswer(option=name, value=value) for name, value in kept.items()), *context.answers]
    parts: list[Part] = []
    unique: list[str] = []
    for file in _in_pattern_order(files, delivery.patterns):
        try:
            table, used = _read_file(file, several, delivery, context)
        except Refusal as refusal:
            if several:
                raise Refusal(Message("in_file", file=file.label, refusal=refusal.message)) from None
            raise
        parts.append(Part(file.label, table, join))
        unique = used.params.unique_columns if used else unique
    if delivery.script:
        from transformations.readers.scripts import run_script

        return run_script(delivery.script, parts, context), unique
    if delivery.merge and not join and (several or not starts_like_rows(files[0])):
        settle_gaps(parts, delivery, context.answered(delivery.merge), context)
    if several and not join:
        return combine(with_differing_currencies_shown(parts, context), context), unique
    return combine(parts, context), unique


def _in_pattern_order(files: Sequence[InputFile], patterns: Sequence[str]) -> Sequence[InputFile]:
    """A browser hands files over in any order. Where each name fits one pattern, the patterns decide."""
    if len(files) < 2:
        return files
    labels = [file.label for file in files]
    matches = [matching_names(pattern, labels) for pattern in patterns]
    order = [labels.index(names[0]) for names in matches if len(names) == 1]
    return [files[position] for position in order] if sorted(order) == list(range(len(files))) else files


def _read_file(
    file: InputFile, several: bool, delivery: Delivery, context: Context
) -> tuple[Table, InputFormat | None]:
    only = delivery.formats[0] if delivery.formats else None
    is_feed = only and only.file_type == "json" and file.label != SENT_NAME
    # Rows that a program sent are a table already, so they need not fit a format.
    if delivery.merge and not is_feed and starts_like_rows(file):
        from transformations.readers.json_feed.sent_rows import read_sent_rows

        if (sent := read_sent_rows(file, delivery.columns or [PARTITION], context)) is not None:
            answered = context.answered(Reading.model_construct())
            context.read_as("", only.params if only else answered, answered)
            return sent, only
    with closing(OpenFile(file, context.limits, one_of_several=several)) as opened:
        if reader := delivery.reader:
            if opened.type == "csv":
                return read_stated_csv(opened.csv, reader, delivery.columns, context), None
            if opened.type == "xml":
                raise Refusal(Message("xml_needs_input_format"))
            if any(getattr(reader, name) for name in CSV_PARAMETERS):
                context.report.tell(Message("reader_parameters_ignored"))
        return read_first_fit(opened, delivery.formats, context, must_fit=delivery.must_fit)
