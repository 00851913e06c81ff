"""What articles refer to by a key: long texts, dimension texts, product groups and discount groups."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.readers.datanorm.records import Files, Records
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.keys import group_codes
from transformations.table.supplied import positions


def last_positions(keys: Text, among: Text) -> Index:
    """Where each key last stands among others, or -1. An empty key is nowhere."""
    if not len(among) or not (is_filled := arrays.filled(keys)).any():
        return np.full(len(keys), -1, np.int32)
    found = positions(keys, arrays.taken(among, np.arange(len(among))[::-1]))
    return np.where((found < 0) | ~is_filled, -1, len(among) - 1 - found).astype(np.int32)


@dataclass(frozen=True)
class Keyed:
    keys: Text
    values: Text

    def __getitem__(self, keys: Text) -> Text:
        return arrays.taken(self.values, last_positions(keys, self.keys))


def chosen(rows: Mask, one: Text | str, other: Text | str) -> Text:
    """Most fields are filled in all records or in none, and then nothing is copied."""
    if rows.any() and not rows.all():
        return arrays.chosen(rows, one, other)
    side = one if rows.any() else other
    return arrays.repeated(side, len(rows)) if isinstance(side, str) else side


def equal(text: Text, other: Text | str) -> Mask:
    return arrays.as_mask(pc.equal(text, other))


def either(text: Text, otherwise: Text | str) -> Text:
    return chosen(arrays.filled(text), text, otherwise)


def both(first: Text, second: Text, separator: str) -> Text:
    return arrays.in_slices(
        lambda *own: pc.utf8_trim(arrays.joined(*own, separator=separator), separator), first, second
    )


def _lines(files: Files, records: Records, offsets: tuple[int, ...]) -> tuple[Text, Records]:
    """The key of each line of text, and its fields from its number on. Version 4 has two lines in a record."""
    records = records.only(~records.has(1, "L"))
    lines = records.repeated(offsets)
    files.refuse(lines, ~arrays.found(lines[0], "^[0-9]{1,9}$"), "datanorm_damaged.line_number")
    return arrays.taken(records[2], np.searchsorted(records.starts, lines.starts, "right") - 1), lines


def _blocks(keys: Text, numbers: Text, lines: Text) -> Keyed:
    """Of two lines with one number, the later one holds."""
    if not len(keys):
        return Keyed(keys, lines)
    codes, places = group_codes([keys], len(keys)), arrays.as_index(numbers.cast(pa.int64()))
    order = np.lexsort((places, codes))
    order = order[np.append((np.diff(codes[order]) != 0) | (np.diff(places[order]) != 0), True)]
    starts = arrays.run_starts(codes[order])
    ordered = lines if len(order) == len(lines) and arrays.counts_up(order) else arrays.taken(lines, order)

    def joined(firsts: pa.Array, ends: Index) -> Text:
        first = firsts[0].as_py()
        own = pc.utf8_rtrim_whitespace(ordered[first : ends[-1]])
        return pc.utf8_trim_whitespace(arrays.join_runs(own, firsts.to_numpy() - first, "\n"))

    texts = arrays.in_slices(joined, pa.array(starts), np.append(starts[1:], len(order)))
    return Keyed(arrays.taken(keys, order[starts]), texts)


def long_texts(files: Files) -> Keyed:
    keys, lines = _lines(files, files.of("T"), (4, 7) if files.version == "4" else (4,))
    return _blocks(keys, lines[0], lines.as_written(2 if files.version == "4" else 1))


def dimension_texts(files: Files, blocks: Keyed) -> Keyed:
    """By article. A line is free text, or inserts a long text. Suppliers use either of two fields for both."""
    skus, lines = _lines(files, files.of("D"), (3, 7) if files.version == "4" else (3,))
    inserted = both(blocks[lines[2]], lines[3], " ")
    inserted = either(blocks[lines[3]], chosen(equal(blocks[lines[2]], ""), "", inserted))
    free = either(lines.as_written(3), lines.as_written(2))
    return _blocks(skus, lines[0], chosen(lines.has(1, "T", "E"), inserted, free))


def product_groups(files: Files) -> Keyed:
    """The names, by the main group and the group with a semicolon between them."""
    groups = files.of("S")
    if files.version == "5":
        return Keyed(arrays.joined(groups[1], groups[2], separator=";"), groups[3])
    keys = arrays.concat([arrays.joined(groups[2], ";"), arrays.joined(groups[2], groups[4], separator=";")])
    names = arrays.concat([groups[3], groups[5]])
    return Keyed(arrays.kept(keys, arrays.filled(names)), arrays.kept(names, arrays.filled(names)))


def category(names: Keyed, main: Text, group: Text) -> Text:
    """A group that the delivery does not name goes by its code."""
    upper = either(names[arrays.joined(main, ";")], main)
    lower = either(names[arrays.joined(main, group, separator=";")], group)
    lower = chosen(equal(group, ""), "", lower)
    has_both = arrays.filled(upper) & arrays.filled(lower)
    return chosen(has_both, arrays.joined(upper, lower, separator=" > "), either(upper, lower))
