"""Takes the columns that a format lists from a sheet or CSV file."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.hints import instead
from transformations.messages.message import Message
from transformations.names import Names, distinct, fold
from transformations.options import formats
from transformations.readers.cell_parts import part_name
from transformations.readers.header import Spellings, numbered
from transformations.readers.listed import spellings
from transformations.readers.pivot import Pairs, note_nameless, spread, with_pivoted
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.keys import first_rows, group_codes
from transformations.table.spool import spooled_marks
from transformations.table.table import Table

Entries = Sequence[formats.ListedColumn | None]


def wanted_columns(entries: Entries, keys: Sequence[str], fill_down: Sequence[str]) -> list[Spellings]:
    """The columns that the file must have for the format to fit, each in its allowed spellings."""
    listed = [entry for entry in entries if entry]
    wanted: list[Spellings] = []
    for entry in listed:
        if entry.required:
            wanted += [(entry.name_from,), (str(entry.value_from),)] if entry.name_from else [spellings(entry)]
    own = Names(name for entry in listed for name in (entry.name, entry.value_from) if name)
    only_from_file = None in entries and not any(entry.name_from for entry in listed)
    return wanted + [(name,) for name in (*(keys if only_from_file else ()), *fill_down) if not own.find(name)]


def named_columns(entries: Sequence[formats.NamedColumn | None]) -> frozenset[str]:
    return frozenset(entry.name for entry in entries if entry and entry.name)


def _source(table: Table, entry: formats.ListedColumn) -> str | None:
    found = table.names.find(*spellings(entry))
    return found and table.names.find(part_name(found, entry.take))


def select_columns(
    table: Table,
    option: formats.Sheet | formats.CsvParams | formats.JsonParams,
    keys: Sequence[str],
    lost: Sequence[str],
    context: Context,
) -> Table:
    """`lost` are the listed columns that the file no longer has."""
    entries, fill_down = option.columns, option.ffill_columns
    context.report.tell(Message("columns_gone", names=lost), len(lost))
    has_pivot = any(entry and entry.name_from for entry in entries)
    unlisted = None in entries and not option.may_lose_columns
    table = table.with_origin(open_ended=has_pivot, unlisted=unlisted, lost=tuple(lost))
    plain = {n: (entry.name, _source(table, entry)) for n, entry in enumerate(entries) if entry and entry.name}
    pivots = [
        (n, *pair) for n, entry in enumerate(entries) if entry and entry.name_from for pair in _pairs(table, entry)
    ]
    table = _filled_down(table, fill_down, dict(plain.values()))

    placed: list[tuple[int, str, Column]] = []
    for position, (name, source) in plain.items():
        if source is None:
            context.report.tell(Message("optional_column_missing.in_format", name=name))
        placed.append((position, name, table.columns[source] if source else Column.absent(len(table))))
    pivoted = {name for _, *pair in pivots for name in pair}
    if None in entries:
        used = pivoted | {source for _, source in plain.values()}
        taken = {name for name, _ in plain.values()}
        named = Names(taken)
        spelt = {table.names.find(name): name for name in (*fill_down, *keys)}
        for name, column in table.columns.items():
            if name not in used:
                own = named.find(name) or spelt.get(name, name)  # a namesake in another letter case is numbered too
                placed.append((entries.index(None), distinct(own, taken), column))
                taken.add(placed[-1][1])
    if pivots:
        return _pivot(table, placed, pivots, pivoted - {source for _, source in plain.values()}, context)
    return table.with_columns({name: column for _, name, column in sorted(placed, key=lambda item: item[0])})


def _pairs(table: Table, entry: formats.ListedColumn) -> list[tuple[str, str]]:
    """The file's name column and value column: one pair, or one for each number that {n} stands for."""
    name_from, value_from = str(entry.name_from), str(entry.value_from)
    if formats.NUMBER_MARK not in name_from:
        names, values = table.names.find(name_from), table.names.find(value_from)
        return [(names, values)] if names and values else []
    sides = [
        {found["n"]: name for name in table.columns if (found := numbered(side).fullmatch(fold(name)))}
        for side in (name_from, value_from)
    ]
    for own, other, pattern in ((sides[0], sides[1], value_from), (sides[1], sides[0], name_from)):
        for number in sorted(own.keys() - other.keys()):
            if not arrays.blank(table.columns[own[number]].text).all():
                partner = pattern.replace(formats.NUMBER_MARK, number)
                hint = instead(partner, table.columns)
                raise Refusal(Message("pivot_without_partner", name=own[number], partner=partner, instead=hint))
    return [(name, sides[1][number]) for number, name in sides[0].items() if number in sides[1]]


def _filled_down(table: Table, names: Sequence[str], renamed: dict[str, str | None]) -> Table:
    for name in names:
        listed = Names(renamed).find(name)
        if source := (renamed[listed] if listed else table.names.find(name)):
            column, rows = table.columns[source], np.arange(len(table))
            above = np.maximum.accumulate(np.where(arrays.blank(column.text), -1, rows))
            table = table.with_column(source, column.take(np.where(above < 0, rows, above)))
    return table


def _pivot(
    table: Table,
    placed: list[tuple[int, str, Column]],
    pivots: list[tuple[int, str, str]],
    used: set[str],
    context: Context,
) -> Table:
    groups = spooled_marks(group_codes((column.text for _, _, column in placed), len(table)))
    firsts = first_rows(groups)
    entries, name_columns, value_columns = zip(*pivots, strict=True)
    names, values = (_row_by_row([table.columns[name] for name in side]) for side in (name_columns, value_columns))
    note_nameless(table, np.arange(len(table), dtype=np.int32).repeat(len(pivots)), names.text, values.text, context)
    (origin,) = table.origins
    cells = spooled_marks(origin.row_numbers[origin.index]), arrays.texts(value_columns)
    rows = spooled_marks(groups.repeat(len(pivots))) if len(pivots) > 1 else groups
    found_by = np.tile(np.array(entries, np.min_scalar_type(max(entries))), len(table))
    pairs = Pairs(rows, names.text, values, found_by, cells=cells)
    new = spread(pairs, len(firsts), len(placed), context)
    kept = [(position, name, column.take(firsts)) for position, name, column in placed]
    return with_pivoted(table.with_columns({}).take(firsts), kept, new, used)


def _row_by_row(columns: Sequence[Column]) -> Column:
    """And within a row from left to right."""
    stacked = Column.stacked(columns)
    return stacked.take(np.arange(len(stacked)).reshape(len(columns), -1).T.ravel()) if len(columns) > 1 else stacked
