"""Writes the catalogue, or what has changed in it, as one output."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import IO

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.assortment import Assortment
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names, distinct, fold
from transformations.options.outputs import CsvOutput, OutputColumn
from transformations.plan import Output
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.pictures import OpenKept, Pictures
from transformations.table.supplied import is_among, key_text, positions, stacked
from transformations.table.table import Table
from transformations.writers.output import write_output
from transformations.writers.untyped_decimals import untyped_decimals

SUPPLIER, MODE = "supplier", "mode"


@dataclass(frozen=True)
class Part:
    """One supplier's share of an export."""

    live: Assortment
    # For an export of changes: every version that was live in that time, the oldest first.
    earlier: Sequence[Assortment] = ()
    was_empty: bool = False  # at first it had none


@dataclass(frozen=True)
class Export:
    parts: Sequence[Part]
    columns: Sequence[str]  # of the whole catalogue, so that every export of it has the same
    key: Sequence[str]
    only_changes: bool
    open_picture: OpenKept | None = None


def write_export(export: Export, output: Output, target: IO[bytes], progress: Callable[[float], None]) -> int:
    """Returns the number of rows. A layout's own `supplier` keeps its name, but its `mode` gives way to ours."""
    key = [Names(export.columns).find(name) or name for name in export.key]
    names = [name for name in export.columns or key if not (export.only_changes and fold(name) == MODE)]
    added = [distinct(SUPPLIER, Names(names).folded), *([MODE] if export.only_changes else [])]
    tables = [Table({name: Column.of("", 0) for name in (added[0], *names, *added[1:])}, np.empty(0, np.int64))]
    shop = output.params.shop if isinstance(output.params, CsvOutput) else None
    output = output if shop else with_added_columns(output, added)  # an importer knows none of ours
    parent = Names(names).find(shop.parent) if shop and shop.parent else None
    for number, part in enumerate(export.parts):
        progress(number / len(export.parts))
        if export.only_changes and not (part.earlier or part.was_empty):
            continue
        own = _changes(part, names, key, parent) if export.only_changes else _read(part.live, names)
        tables.append(own.with_column(added[0], replace(Column.of(part.live.name, len(own)), type="text")))
        for question in untyped_decimals(tables[-1], [output]):
            refusal = Message("export.untyped", supplier=part.live.name, question=question.message)
            raise Refusal(Message("unwritable", name=output.file_name, refusal=refusal))
    progress(1)
    write_output(table := stacked(*tables), output, target, Pictures(open_kept=export.open_picture))
    return len(table)


def _read(assortment: Assortment, names: Sequence[str]) -> Table:
    with assortment.stored() as stored:
        return stored.only(names)


def _changes(part: Part, names: Sequence[str], key: Sequence[str], parent: str | None) -> Table:
    """Whichever of the earlier versions a reader has, these rows make it the live one."""
    live = _read(part.live, names)
    keys, removed = key_text(live, key), [live.slice(0, 0)]
    differs = is_new = np.full(len(live), part.was_empty)
    for assortment in reversed(part.earlier):
        old = _read(assortment, names)
        old_keys = key_text(old, key)
        partner = positions(keys, old_keys)
        differs, is_new = differs | (partner < 0), (partner < 0) | part.was_empty
        for name in names:
            differs |= arrays.as_mask(pc.not_equal(live.columns[name].text, old.columns[name].take(partner).text))
        removed.append(old.keep(~is_among(old_keys, keys, *(key_text(rows, key) for rows in removed))))
    if parent:  # a shop replaces a product's variants with those in the file
        codes = live.columns[parent].text
        differs = differs | (arrays.filled(codes) & is_among(codes, arrays.kept(codes, differs)))
    live, gone = live.with_column(MODE, Column(pc.if_else(is_new, "new", "update"))), stacked(*removed)
    return stacked(live.keep(differs), gone.with_column(MODE, Column.of("delete", len(gone))))


def with_added_columns(output: Output, added: Sequence[str]) -> Output:
    """An output that lists its columns gets ours after them, unless it has placed them."""
    if not (listed := output.params.columns):
        return output
    placed, taken = Names(column.source or column.name for column in listed), Names(c.name for c in listed).folded
    more = [OutputColumn.model_validate({"name": distinct(n, taken), "from": n}) for n in added if not placed.find(n)]
    return output.model_copy(update={"params": output.params.model_copy(update={"columns": [*listed, *more]})})
