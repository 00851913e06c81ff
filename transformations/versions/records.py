"""Searches and filters the records of a version without loading them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays, threads
from transformations.table.arrays import Mask, Text
from transformations.table.keys import MAIN_PARTITION, PARTITION, partitions_of
from transformations.table.packed import merged_runs
from transformations.table.pages import Page, read_page
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source, open_parquet, write_groups
from transformations.table.spool import offsets_of
from transformations.table.table import Table
from transformations.writers.csv import in_batches

SEARCH_WORDS = 8
BLOCKS = pa.schema({"text": pa.large_binary(), "offsets": pa.large_binary()})


def write_search_index(version: Table, target: Source) -> None:
    """Each record's cells as one lower-case text. Blocks of them are stored as single values, which load as a copy."""

    def block(records: Table) -> pa.Table:
        cells = merged_runs([column.text for column in records.columns.values()], "\n", with_empty=False)
        text = arrays.whole(pc.utf8_lower(arrays.joined(*cells, "", separator="\n")))
        offsets = offsets_of(text) - offsets_of(text)[0]
        return pa.table([[arrays.raw_bytes(text)], [offsets.astype("<i4").tobytes()]], schema=BLOCKS)

    write_groups(BLOCKS, threads.ahead(block, in_batches(version)), target)


def find_records(
    version: Source,
    search_index: Source,
    *,
    search: str = "",
    partition: str | None = None,
    filters: Mapping[str, str] | None = None,
    offset: int = 0,
    limit: int = 100,
    whole: bool = False,
) -> Page:
    """`search` needs each of its words in some cell; `partition` gives that customer's rows and those for all."""
    words = search_words(search)
    if not (words or partition or filters):
        return read_page(version, offset, limit, whole=whole)
    stored = StoredTable(version)
    matching = searched(search_index, words) if words and len(stored) else np.ones(len(stored), bool)
    if partition and PARTITION in stored.columns:
        wanted = arrays.texts([partition.strip(), MAIN_PARTITION])
        matching &= stored.where(PARTITION, lambda part: pc.is_in(partitions_of(part), wanted))
    rows = np.flatnonzero(matching & filtered(stored, filters or {}))
    return Page.of(stored, rows[max(offset, 0) :][:limit], len(rows), whole=whole)


def has_partition(version: Source, partition: str) -> bool:
    stored = StoredTable(version)
    if PARTITION not in stored.columns:
        return partition == MAIN_PARTITION
    return bool(stored.where(PARTITION, lambda part: pc.equal(partitions_of(part), partition)).any())


def filtered(stored: StoredTable, filters: Mapping[str, str | frozenset[str]]) -> Mask:
    """A column must have that value, or one of those."""
    matching = np.ones(len(stored), bool)
    for name, value in filters.items():
        test = partial(pc.equal, value) if isinstance(value, str) else partial(pc.is_in, value_set=arrays.texts(value))
        matching &= stored.where(own, test) if (own := stored.find(name)) else value == ""
    return matching


def search_words(search: str) -> list[str]:
    return pc.utf8_lower(arrays.texts(search.split()[:SEARCH_WORDS])).to_pylist()


def searched(search_index: Source, words: list[str]) -> Mask:
    patterns = [
        "".join(rf"\x{{{ord(character):x}}}" for character in word) for word in sorted(words, key=len, reverse=True)
    ]

    def search_block(text: Text) -> Mask:
        # One pass over the whole block rules a rare word out sooner than a search in each row.
        as_one = arrays.as_one_value(text.buffers()[2]).view(pa.string())
        matching = np.full(len(text), arrays.found(as_one, patterns[0])[0])
        for pattern in patterns:
            if matching.any():
                matching[matching.copy()] = arrays.found(arrays.kept(text, matching), pattern)
        return matching

    file = open_parquet(search_index)
    blocks = (_as_texts(file.read_row_group(group, use_threads=False)) for group in range(file.num_row_groups))
    return np.concatenate(list((threads.ahead if file.num_row_groups > 1 else map)(search_block, blocks)))


def _as_texts(block: pa.Table) -> Text:
    text, offsets = (block[name][0].as_buffer() for name in ("text", "offsets"))
    return pa.StringArray.from_buffers(offsets.size // 4 - 1, offsets, text)
