"""Reads the files of one delivery into a single table."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

from transformations.context import Context
from transformations.expressions.column import parse_column_expression
from transformations.masterdata.options import ReaderParameters, TransformerConfig
from transformations.masterdata.patterns import matching_names
from transformations.masterdata.schemas import PARTITION
from transformations.messages.errors import Misfit, Refusal
from transformations.names import counted, listing, quote
from transformations.options.formats import file_type_of
from transformations.plan import InputFormat
from transformations.readers.combine import Part, combine
from transformations.readers.csv.layout import separator_name
from transformations.readers.file import InputFile
from transformations.readers.header import Spellings
from transformations.readers.json_rows import is_json_rows, read_json_rows
from transformations.readers.match import OpenFile, read_first_fit
from transformations.table.table import Table


def read_delivery(files: Sequence[InputFile], config: TransformerConfig, context: Context) -> Table:
    parts, several = [], len(files) > 1
    if config.merge.join and len(files) < len(config.file_name_patterns):
        raise Refusal(f"This list is joined from {len(config.file_name_patterns)} files. Deliver them together.")
    for file in _in_pattern_order(files, config.file_name_patterns):
        try:
            if is_json_rows(file):
                parts.append(Part(file.label, _read_json(file, config, context), config.merge.join))
                continue
            with closing(OpenFile(file, context.limits, one_of_several=several)) as opened:
                parts.append(Part(file.label, read_file(opened, config, context), config.merge.join))
        except Refusal as refusal:
            raise Refusal(f"File {quote(file.label)}: {refusal}" if several else str(refusal)) from None
    if config.script:
        from transformations.readers.scripts import run_script

        return run_script(config.script, parts, context)
    if not config.merge.join:
        _note_gaps(parts, config, context)
    return combine(parts, context)


def _note_gaps(parts: Sequence[Part], config: TransformerConfig, context: Context) -> None:
    """Appending would hide both a missing file and a file's missing column."""
    if len(parts) < (expected := len(config.file_name_patterns)):
        message = f"The list has {expected} file name patterns, but this delivery has {counted(len(parts), 'file')}."
        context.report.notice("fewer_files", message)
    wanted = [name for (name,) in _mapped_columns(config)] or [name for part in parts for name in part.table.columns]
    delivered = [name for name in dict.fromkeys(wanted) if any(part.table.names.find(name) for part in parts)]
    for part in parts:
        if lacking := [name for name in delivered if not part.table.names.find(name)]:
            message = f"File {quote(part.name)} lacks {listing(lacking)}, so its rows are empty there."
            context.report.notice("column_missing_in_file", message, len(part.table))


def _in_pattern_order(files: Sequence[InputFile], patterns: Sequence[str]) -> Sequence[InputFile]:
    """A browser hands files over in any order. Where each name fits one pattern, the patterns decide."""
    if len(files) < 2:
        return files
    labels = [file.label for file in files]
    matches = [matching_names(pattern, labels) for pattern in patterns]
    order = [labels.index(names[0]) for names in matches if len(names) == 1]
    return [files[position] for position in order] if sorted(order) == list(range(len(files))) else files


def read_file(file: OpenFile, config: TransformerConfig, context: Context) -> Table:
    if params := config.input_format:
        file_type = file_type_of(type(params).model_fields)
        listed = InputFormat.model_construct(name="input_format", file_type=file_type, params=params)
        return read_first_fit(file, [listed], context, must_fit=True)[0]
    if file.type == "csv":
        return _read_csv(file, config.file_reader_kwargs, _mapped_columns(config), context)
    if any(config.file_reader_kwargs.model_dump().values()):
        context.report.notice(
            "reader_parameters_ignored", "The file reader parameters are for CSV files, and were ignored."
        )
    if file.type == "xml":
        raise Refusal('An XML file can only be read with an "input_format" in the list\'s configuration.')
    return file.read_by_default(context)


def _mapped_columns(config: TransformerConfig) -> list[Spellings]:
    return [(name,) for source in config.columns.values() for name in parse_column_expression(source).columns]


def _read_json(file: InputFile, config: TransformerConfig, context: Context) -> Table:
    """The rows are a table already, so nothing that says how to read a file applies."""
    return read_json_rows(file, [name for (name,) in _mapped_columns(config)] or [PARTITION], context)


def _read_csv(file: OpenFile, reader: ReaderParameters, mapped: list[Spellings], context: Context) -> Table:
    reader = context.answered(reader)
    context.read_as(file.csv.sheet, reader)
    quote_mark = reader.quotechar or '"'
    # A quote that escapes itself is how CSV works anyway.
    head = file.csv.head(
        reader.encoding, None, quote_mark, None if reader.escapechar == quote_mark else reader.escapechar
    )
    try:
        used = head.best_layout(reader.delimiter, mapped).dialect.separator
    except Misfit:
        # The mapping names the missing column later, or finds it in another file.
        used, mapped = head.best_layout(reader.delimiter, []).dialect.separator, []
    if reader.delimiter not in (None, used):
        raise Refusal(
            f"Unexpected delimiter: the configuration says {separator_name(str(reader.delimiter))}, but the file uses "
            f"{separator_name(used)}. Change the delimiter, or unset it."
        )
    return file.csv.read(head, reader.encoding, reader.delimiter, mapped, context)
