"""Selects and categories: each value becomes one that its options or its list allow, or rejects its row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.messages.message import Message, spelt
from transformations.options.from_lists import OptionsFrom
from transformations.options.steps import NormalizedField
from transformations.steps.field import Field
from transformations.table import arrays
from transformations.table.arrays import Index
from transformations.table.chosen import ChosenFor
from transformations.table.column import Column
from transformations.table.looked_up import LookedUp
from transformations.table.rejects import Fault, quoted
from transformations.table.supplied import positions
from transformations.table.table import Table
from transformations.values.tree import CODE, CategoryTree
from transformations.values.vocabulary import JOINER, Codes, Vocabulary

USUAL_SEPARATORS = (";", ",", "\n")
MOST_UNKNOWN = 20  # that one cell is rejected for


@dataclass(frozen=True, slots=True)
class Chosen:
    """What one cell means."""

    codes: Codes
    unknown: Sequence[tuple[str, Codes]] = ()  # each with the codes that it may mean


def vocabulary_for(source: OptionsFrom, context: Context, *, is_tree: bool = False) -> Vocabulary:
    """The list's spellings, and those that people have chosen a code for."""
    reference = context.reference(source.list_name)
    listed = CategoryTree.of(reference, source.list_name).vocabulary if is_tree else Vocabulary.of(reference, source)
    own = [each for each in context.choices if each.is_about(source.list_name, source.column)]
    # Holding `own` keeps its ids from being used again.
    return reference.built(("chosen", listed, *map(id, own)), lambda: (own, listed.with_choices(own)))[1]


def as_choice(field: Field, option: NormalizedField) -> None:
    source = OptionsFrom.model_construct(list_name=option.tree, column=CODE) if option.tree else option.options_from
    if source:
        vocabulary = vocabulary_for(source, field.context, is_tree=bool(option.tree))
    else:
        vocabulary = Vocabulary([name.strip() for name in option.options])
    separators = [JOINER, *([option.separator] if option.separator else USUAL_SEPARATORS)]
    splitter = re.compile("|".join(map(re.escape, separators))) if option.multiple else None

    encoded = arrays.whole(field.column.text).dictionary_encode()
    cells, index = encoded.dictionary.to_pylist(), arrays.as_index(encoded.indices)
    meant = [_read(cell, vocabulary, splitter) for cell in cells]
    _reject_unknown(field, meant, index, source, option.options)
    values = [cell if each.unknown else JOINER.join(each.codes) for cell, each in zip(cells, meant, strict=True)]
    text = arrays.copied(arrays.texts(values), encoded.indices, field.column.text)
    field.column = replace(field.column, text=text, known=None)
    if source:
        field.column = with_records(field.column, field.table, source, field.context)
    if source and vocabulary.listed:
        chosen = ChosenFor(
            source.list_name, source.column, field.table.ids, index, lambda n: _chosen(cells[n], vocabulary, splitter)
        )
        field.column = replace(field.column, lookups=(*field.column.lookups, chosen))


def _found(cell: str, vocabulary: Vocabulary, splitter: re.Pattern[str] | None) -> dict[str, Codes]:
    found = {cell: vocabulary.find(cell)} if cell else {}
    if splitter and cell and not found[cell]:  # a value such as "black, matt" may be known as a whole
        found = {part: vocabulary.find(part) for part in map(str.strip, splitter.split(cell)) if part}
    return found


def _chosen(cell: str, vocabulary: Vocabulary, splitter: re.Pattern[str] | None) -> list[tuple[str, str]]:
    return [(part, own[0]) for part in _found(cell, vocabulary, splitter) if (own := vocabulary.find_own(part))]


def _read(cell: str, vocabulary: Vocabulary, splitter: re.Pattern[str] | None) -> Chosen:
    found = _found(cell, vocabulary, splitter)
    codes = dict.fromkeys(codes[0] for codes in found.values() if len(codes) == 1 and codes[0])
    return Chosen(tuple(codes), [each for each in found.items() if len(each[1]) != 1][:MOST_UNKNOWN])


def _reject_unknown(
    field: Field, meant: list[Chosen], index: Index, source: OptionsFrom | None, options: list[str]
) -> None:
    """A fault names one value, so a cell with three unknown values has three faults."""
    faulty: dict[tuple[int, bool], dict[int, tuple[str, Codes]]] = {}
    for cell, chosen in enumerate(meant):
        for position, (value, codes) in enumerate(chosen.unknown):
            faulty.setdefault((position, bool(codes and source)), {})[cell] = value, codes
    for (_, is_several), unknown in sorted(faulty.items()):
        places = np.full(len(meant), -1)
        places[list(unknown)] = np.arange(len(unknown))
        rows = places[index] >= 0
        own = pa.array(places[index[rows]])
        values = arrays.copied(arrays.texts([value for value, _ in unknown.values()]), own)
        details = {"value": quoted(values)}
        if source is None:
            message = Message("not_listed", **field.about, allowed=options)
        else:
            key = "unknown_value.several" if is_several else "unknown_value"
            message = Message(key, **field.about, list=source.list_name, column=source.column, codes="…")
            details["unknown"] = values
        if is_several:
            details["codes"] = arrays.copied(arrays.texts([spelt(codes, "list") for _, codes in unknown.values()]), own)
        field.faults.append(Fault.of(rows, message, field.name, field.column, **details))


def with_records(column: Column, table: Table, source: OptionsFrom, context: Context) -> Column:
    """Notes which of the list's records each value is from, for explanations."""
    reference = context.reference(source.list_name)
    name = reference.name_of(source.column, source.list_name)
    codes = reference.column(name).text
    records = np.where(arrays.filled(column.text), positions(column.text, codes), -1)
    found = LookedUp(source.list_name, reference.version, {name: codes}, name, codes, table.ids, records)
    return replace(column, lookups=(*column.lookups, found))
