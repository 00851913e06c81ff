"""Reads an XML file as an XML input format describes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import reading
from transformations.context import Context
from transformations.expressions.xml_path import shown_path
from transformations.input_file import InputFile
from transformations.messages.message import Message
from transformations.names import distinct
from transformations.options.xml_formats import XmlParams, XmlSource
from transformations.readers.columns import named_columns
from transformations.readers.combine import Part, combine
from transformations.readers.garbled import settle_garbled_text
from transformations.readers.pivot import VALUE_SEPARATOR, Pairs, note_nameless, spread, with_pivoted
from transformations.readers.xml.collector import Collector
from transformations.readers.xml.short_tags import for_document
from transformations.readers.xml.standards import has_decimal_point
from transformations.readers.xml.stream import WantedElements, document_element, stream_records
from transformations.readers.xml.tree import Found
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table

FLUSH_RECORDS = 10_000


def read_xml(file: InputFile, params: XmlParams, prefix: str, context: Context) -> Table:
    with reading(file.path, context.limits):
        return combine(_parts(file, params, prefix, context), context)


def _parts(file: InputFile, params: XmlParams, prefix: str, context: Context) -> list[Part]:
    params = for_document(params, document_element(file, context.limits))
    collectors = [Collector(source) for source in params.sources]
    _collect(file, collectors, context)
    if params.decimal_separator is None and has_decimal_point(file, context.limits):
        params = params.model_copy(update={"decimal_separator": "."})
    parts = []
    for collector in collectors:
        source, name = collector.source, "/".join(sorted(collector.record_tags))
        if not collector.lines:
            context.report.tell(Message("no_records", paths=list(map(shown_path, source.root_paths))))
        label = prefix + name if len(collectors) > 1 else prefix.rstrip(" /")
        context.read_as(label, context.answered(params, label) if label else params)
        table = settle_garbled_text(_table(collector, label, context), label, context)
        table = table.with_origin(open_ended=bool(collector.pivots or collector.rest))
        parts.append(Part(name, table, source.join, source.drop_duplicated_columns, named_columns(source.columns)))
    return parts


def _collect(file: InputFile, collectors: Sequence[Collector], context: Context) -> None:
    needs = WantedElements.of_all([collector.needs for collector in collectors])
    waiting = 0
    for batch in stream_records(file, needs, context.limits, context.advance):
        waiting += len(batch)
        for collector in collectors:
            collector.take(batch)
            rows = max(len(collector.lines), len(collector.row_records))
            context.limits.check_table(Message("the_xml_file"), rows, len(collector.found) + len(collector.leaves))
            if waiting >= FLUSH_RECORDS:
                collector.flush()
        waiting %= FLUSH_RECORDS


def _default_name(tags: Sequence[str | None], source: XmlSource) -> str:
    named = [tag or "*" for tag in tags if tag not in ("/", "..")]
    return named[-1] if source.name_mode == "last" else source.name_separator.join(named)


def _table(collector: Collector, label: str, context: Context) -> Table:
    source, records = collector.source, len(collector.lines)
    row_records = np.array(collector.row_records, np.int64) if collector.repeating else np.arange(records)
    taken = {column.name for column in source.columns if column and column.name}
    placed: list[tuple[int, str, Column]] = []

    def place(position: int, name: str | None, tags: Sequence[str | None], column: Column) -> None:
        placed.append((position, name or distinct(_default_name(tags, source), taken), column))
        taken.add(placed[-1][1])

    for position, option in enumerate(source.columns):
        if option is None:
            continue
        found = collector.found.get(position) or collector.pivots[position].names
        if position in collector.repeating:
            place(position, option.name, option.path, _column(found, len(row_records), first=True))
        elif position in collector.found:
            column = _column(found, records, first=option.repeat == "first")
            place(position, option.name, option.path, column.take(row_records))
        if option.required and records and found.is_empty():
            context.report.tell(Message("path_not_found", path=shown_path(option.path)))
    # The wildcard's columns are named last, so that they never take a listed one's name.
    for leaf, found in collector.leaves.items():
        place(source.columns.index(None), None, leaf, _column(found, records, first=False).take(row_records))
    placed.sort(key=lambda item: item[0])

    lines = np.array(collector.lines, np.int64)
    table = Table.from_sheet(label, {name: column for _, name, column in placed}, lines[row_records])
    if not collector.pivots:
        return table
    pairs = _pairs(collector)
    note_nameless(Table.from_sheet(label, {}, lines), pairs.rows, pairs.names, pairs.values.text, context)
    new = spread(pairs, records, len(placed), context)
    context.limits.check_table(Message("table_after_pivot"), len(row_records), len(placed) + len(new))
    placed = [(position, name, table.columns[name]) for position, name, _ in placed]
    return with_pivoted(table, placed, [replace(made, column=made.column.take(row_records)) for made in new], set())


def _column(found: Found, height: int, *, first: bool) -> Column:
    if found.is_empty():
        return Column.absent(height)
    rows, text = found.result()
    if len(rows) == height and np.array_equal(rows, np.arange(height)):
        return Column(text)
    starts = arrays.run_starts(rows)
    if len(starts) < len(rows) and not first:
        # Empty repeats keep their place among others, so that neighbouring columns stay in step.
        values = arrays.join_runs(text, starts, VALUE_SEPARATOR)
        text = pc.if_else(pa.array(np.logical_or.reduceat(arrays.filled(text), starts)), values, "")
    else:
        text = arrays.taken(text, starts)
    index = np.full(height, -1)
    index[rows[starts]] = np.arange(len(starts))
    return Column(arrays.taken(text, index))


def _pairs(collector: Collector) -> Pairs:
    names = {position: pivot.names.result() for position, pivot in collector.pivots.items()}
    repeats = [np.zeros(pivot.count, np.int64) for pivot in collector.pivots.values()]
    for counts, pivot in zip(repeats, collector.pivots.values(), strict=True):
        counts[list(pivot.repeats)] = list(pivot.repeats.values())
    return Pairs(
        np.concatenate([rows for rows, _ in names.values()]),
        arrays.concat([text for _, text in names.values()]),
        Column(arrays.concat([pivot.values.result()[1] for pivot in collector.pivots.values()])),
        np.concatenate([np.full(len(rows), position) for position, (rows, _) in names.items()]),
        repeats=np.concatenate(repeats),
    )
