"""Turns reader parameters into the CSV format that they stand for, so that every CSV file is read alike."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.delivery import ReaderParameters
from transformations.options.formats import CsvParams, ListedColumn
from transformations.readers.csv.layout import separator_name
from transformations.readers.csv.reader import CsvFile
from transformations.readers.csv_format import CsvReader
from transformations.table.table import Table


def read_stated_csv(file: CsvFile, stated: ReaderParameters, mapped: Sequence[str], context: Context) -> Table:
    """Unlike a format's separator, a stated delimiter that the file does not use refuses it."""
    reader = CsvReader(file, context.limits, stated.quotechar or '"')
    alike = stated.model_dump(include={"encoding", "escapechar", "column_starts"})
    params = context.answered(CsvParams.model_construct(separator=stated.delimiter, **alike))
    head, mapped = reader.head(context.answered(params, file.sheet)), list(dict.fromkeys(mapped))
    try:
        used = head.best_layout(params.separator, [(name,) for name in mapped]).dialect.separator
    except Misfit:
        # The mapping names the missing column later, or finds it in another file.
        used, mapped = head.best_layout(params.separator, []).dialect.separator, []
    if params.separator not in (None, used) and not params.column_starts:
        configured = separator_name(str(params.separator))
        raise Refusal(Message("unexpected_delimiter", configured=configured, used=separator_name(used)))
    columns = [*(ListedColumn.model_construct(name=name) for name in mapped), None]
    return reader.read(params.model_copy(update={"columns": columns}), context)
