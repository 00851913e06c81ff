"""What a dry run can say about a sample file, whatever the configuration would make of it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.masterdata.options import TransformerConfig
from transformations.messages.errors import Refusal
from transformations.options.delivery import CSV_PARAMETERS, ReaderParameters
from transformations.plan import Delivery
from transformations.readers.csv.records import NO_SEPARATOR
from transformations.readers.delivery import read_delivery
from transformations.readers.encoding import Decoded, pieces
from transformations.readers.garbled import doubtful_words
from transformations.readers.match import OpenFile
from transformations.table import arrays
from transformations.table.table import Table

SAMPLE_ROWS, SAMPLE_VALUES, SAMPLE_LENGTH = 200, 3, 80
JUDGED_PIECES = 16


def probe(
    file: InputFile,
    config: TransformerConfig,
    limits: Limits,
    folder: Path,
    suggest: Callable[[Table], object] | None = None,
) -> dict[str, Any]:
    """`reader` holds the suggested file_reader_kwargs, and `samples` a few values of each of the file's `columns`.

    `folder` is for scratch files.
    """
    reader, table = _inspect(file, config, limits, folder)
    samples = {} if table is None else {name: sample_values(column.text) for name, column in table.columns.items()}
    found: dict[str, Any] = {"reader": reader, "columns": list(samples), "samples": samples}
    return found | {"suggestions": suggest(table)} if suggest and table is not None else found


def _inspect(
    file: InputFile, config: TransformerConfig, limits: Limits, folder: Path
) -> tuple[dict[str, str], Table | None]:
    """The suggested reader parameters, and the file's first rows as they read them."""
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.suggest.formats.sample import write_sample

    reader: dict[str, str] = {}
    with suppress(Refusal):
        if not config.input_format:  # whose pivots may find a new column in the very last row
            with suppress(Refusal), closing(OpenFile(file, limits)) as whole:
                if whole.type == "xml":
                    return reader, None
                if whole.type == "csv":  # the encoding, too, may only show at the end
                    reader = _suggest_reader(whole, config.file_reader_kwargs)
            write_sample(file, folder / "sample", limits, lambda label, fraction: None)
            file = InputFile(folder / "sample", file.label)
        stated = config.file_reader_kwargs.model_copy(update=dict.fromkeys(CSV_PARAMETERS) | reader)
        alone = {"file_reader_kwargs": stated, "file_name_patterns": [], "script": None}
        return reader, read_delivery([file], Delivery.of(config.model_copy(update=alone)), Context(limits))[0]
    return reader, None


def sample_values(text: arrays.Text) -> list[str]:
    values = (value[:SAMPLE_LENGTH] for value in text.slice(0, SAMPLE_ROWS).to_pylist() if value.strip())
    return list(dict.fromkeys(values))[:SAMPLE_VALUES]


def _is_in_doubt(text: Decoded) -> bool:
    """A proposed encoding passes for a person's word, so it would silence the question."""
    if not text.is_detected:
        return False
    accented = islice((piece for piece in pieces(text.view) if not piece.isascii()), JUDGED_PIECES)
    lines = pc.split_pattern(arrays.texts([b"".join(accented).decode(errors="ignore")]), "\n").flatten()
    return bool(doubtful_words([lines], text.encoding))


def _suggest_reader(file: OpenFile, configured: ReaderParameters) -> dict[str, str]:
    decoded = file.csv.text(configured.encoding)
    reader = {} if _is_in_doubt(decoded) else {"encoding": decoded.encoding}
    head = file.csv.head(configured.encoding, None)
    separator = head.best_layout(configured.delimiter, []).dialect.separator
    if separator != NO_SEPARATOR:
        reader["delimiter"] = separator
    cells = [cell for record in head.records(separator) for cell in record.fields if cell]
    single_quoted = sum(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in cells) * 4 > len(cells)
    quote = "'" if single_quoted and separator != "'" else configured.quotechar
    if quote:
        reader["quotechar"] = quote
    # An escape character is suggested only where it mends rows that are broken without it.
    broken = [
        sum(r.broken for r in file.csv.head(configured.encoding, None, quote or '"', mark).records(separator))
        for mark in (None, "\\")
    ]
    if escape := ("\\" if broken[1] < broken[0] else configured.escapechar):
        reader["escapechar"] = escape
    return reader
