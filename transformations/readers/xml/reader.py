"""Reads an XML file as an XML input format describes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import reading
from transformations.context import Context
from transformations.expressions.xml_path import shown_path
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.message import Message
from transformations.names import distinct
from transformations.options.xml_formats import XmlParams, XmlSource
from transformations.readers.columns import named_columns
from transformations.readers.combine import Part, combine
from transformations.readers.garbled import settle_garbled_text
from transformations.readers.pivot import VALUE_SEPARATOR, Pairs, note_nameless, spread, with_pivoted
from transformations.readers.xml.collector import Collector
from transformations.readers.xml.gathered import Gathered, Pivoted, Values
from transformations.readers.xml.records import Record, Records
from transformations.readers.xml.sections import Sections
from transformations.readers.xml.short_tags import for_document
from transformations.readers.xml.standards import has_decimal_point
from transformations.readers.xml.stream import Element, document_element
from transformations.readers.xml.surroundings import Surroundings
from transformations.table import arrays, sparse
from transformations.table.column import Column
from transformations.table.table import Table

THE_FILE = Message("the_xml_file")


@dataclass(frozen=True)
class Sources:
    collectors: Sequence[Collector]
    limits: Limits

    def take(self, records: list[Record]) -> None:
        for collector in self.collectors:
            collector.take(records)
            rows, listed = max(len(collector.lines), len(collector.row_records)), len(collector.found)
            self.limits.check_table(THE_FILE, rows, listed + len(collector.leaves), filled=rows * listed)

    def stands_alone(self, record: Element) -> bool:
        return True

    def hand_over(self) -> list[Gathered]:
        return [collector.hand_over() for collector in self.collectors]


def read_xml(file: InputFile, params: XmlParams, prefix: str, context: Context) -> Table:
    with reading(file.path, context.limits):
        return combine(_parts(file, params, prefix, context), context)


def _parts(file: InputFile, params: XmlParams, prefix: str, context: Context) -> list[Part]:
    params = for_document(params, document_element(file, context.limits))
    surroundings = Surroundings()
    collectors = [Collector(source, surroundings) for source in params.sources]
    tags = {tag for collector in collectors for tag in collector.record_tags}
    gathered = _gathered(Records(file, tags, context.limits, context.advance, surroundings), collectors, context)
    if params.decimal_separator is None and has_decimal_point(file, context.limits):
        params = params.model_copy(update={"decimal_separator": "."})
    parts = []
    for collector, own in zip(collectors, gathered, strict=True):
        source, name = collector.source, "/".join(sorted(collector.record_tags))
        if not len(own.lines):
            context.report.tell(Message("no_records", paths=list(map(shown_path, source.root_paths))))
        label = prefix + name if len(collectors) > 1 else prefix.rstrip(" /")
        context.read_as(label, context.answered(params, label) if label else params)
        table = settle_garbled_text(_table(source, own, label, context), label, context)
        table = table.with_origin(open_ended=bool(collector.pivots or collector.rest))
        parts.append(Part(name, table, source.join, source.drop_duplicated_columns, named_columns(source.columns)))
    return parts


def _gathered(records: Records, collectors: Sequence[Collector], context: Context) -> list[Gathered]:
    pieces, sizes = [], np.zeros((len(collectors), 2), np.int64)
    for piece in Sections(records, Sources(collectors, context.limits)).pieces():
        pieces.append(piece)
        sizes += [(len(own.row_records), own.cells) for own in piece]
        for own, (rows, cells) in zip(piece, sizes.tolist(), strict=True):
            columns = len(own.found) + len(own.repeating) + len(own.leaves)
            context.limits.check_table(THE_FILE, rows, columns, filled=cells)
            own.spool()
    return [Gathered.stacked(parts) for parts in zip(*pieces, strict=True)]


def _default_name(tags: Sequence[str | None], source: XmlSource) -> str:
    named = [tag or "*" for tag in tags if tag not in ("/", "..")]
    return named[-1] if source.name_mode == "last" else source.name_separator.join(named)


def _table(source: XmlSource, gathered: Gathered, label: str, context: Context) -> Table:
    lines, row_records, records = gathered.lines, gathered.row_records, len(gathered.lines)
    context.limits.check_table(THE_FILE, len(row_records), len(gathered.found) + len(gathered.leaves), filled=0)
    taken = {column.name for column in source.columns if column and column.name}
    placed: list[tuple[int, str, Column]] = []

    def place(position: int, name: str | None, tags: Sequence[str | None], column: Column) -> None:
        placed.append((position, name or distinct(_default_name(tags, source), taken), column))
        taken.add(placed[-1][1])

    for position, option in enumerate(source.columns):
        if option is None:
            continue
        found = gathered.found.get(position) or gathered.repeating.get(position) or gathered.pivots[position].names
        if position in gathered.repeating:
            place(position, option.name, option.path, _column(found, len(row_records), first=True))
        elif position in gathered.found:
            column = _column(found, records, first=option.repeat == "first")
            place(position, option.name, option.path, column.take(row_records))
        if option.required and records and not found.is_found:
            context.report.tell(Message("path_not_found", path=shown_path(option.path)))
    # The wildcard's columns are named last, so that they never take a listed one's name.
    for leaf, found in gathered.leaves.items():
        place(source.columns.index(None), None, leaf, _column(found, records, first=False).take(row_records))
    placed.sort(key=lambda item: item[0])

    table = Table.from_sheet(label, {name: column for _, name, column in placed}, lines[row_records])
    if not gathered.pivots:
        return table
    pairs = _pairs(gathered.pivots)
    note_nameless(Table.from_sheet(label, {}, lines), pairs.rows, pairs.names, pairs.values.text, context)
    new = spread(pairs, records, len(placed), context)
    copies = np.bincount(row_records, minlength=records)[pairs.rows].sum()
    filled = len(row_records) * len(placed) + int(copies)
    context.limits.check_table(Message("table_after_pivot"), len(row_records), len(placed) + len(new), filled=filled)
    placed = [(position, name, table.columns[name]) for position, name, _ in placed]
    return with_pivoted(table, placed, [replace(made, column=made.column.take(row_records)) for made in new], set())


def _column(found: Values, height: int, *, first: bool) -> Column:
    if not found.is_found:
        return Column.absent(height)
    rows, text = found.records, found.text
    if len(rows) == height and np.array_equal(rows, np.arange(height)):
        return Column(text)
    starts = arrays.run_starts(rows)
    if len(starts) < len(rows) and not first:
        # Empty repeats keep their place among others, so that neighbouring columns stay in step.
        values = arrays.join_runs(text, starts, VALUE_SEPARATOR)
        text = pc.if_else(pa.array(np.logical_or.reduceat(arrays.filled(text), starts)), values, "")
    else:
        text = arrays.taken(text, starts)
    return Column(sparse.placed(rows[starts], text, height))


def _pairs(pivots: dict[int, Pivoted]) -> Pairs:
    every = Pivoted.stacked([(pivot, 0) for pivot in pivots.values()])
    entries = np.repeat(list(pivots), [len(pivot.values) for pivot in pivots.values()])
    return Pairs(every.names.records, every.names.text, Column(every.values), entries, repeats=every.repeats)
