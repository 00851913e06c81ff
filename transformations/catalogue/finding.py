"""Searches and filters the articles of many suppliers as one table, without loading them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from transformations.catalogue.assortment import Assortment, gathered, shortened
from transformations.catalogue.layout import Layout
from transformations.table import threads
from transformations.table.arrays import Index
from transformations.table.pages import WHOLE_BYTES, PageTooLarge
from transformations.table.supplied import key_text
from transformations.table.table import Table
from transformations.versions.records import filtered, search_words, searched

SHOWN_COLUMNS = 14
SHOWN_CHARACTERS = 200
LINKED_CHARACTERS = 1000  # of a key, which an address must hold


@dataclass(frozen=True)
class Found:
    assortments: Sequence[Assortment]
    rows: list[Index]  # of each, those on the page
    total: int


@dataclass(frozen=True)
class Listed:
    """An article in a table for people."""

    assortment: Assortment
    key: str
    values: dict[str, str]


def find_articles(
    assortments: Sequence[Assortment], search: str, filters: Mapping[str, str | frozenset[str]], offset: int, limit: int
) -> Found:
    """`search` needs each of its words in some cell, and `filters` exactly these values."""
    words = search_words(search)

    def matching(assortment: Assortment) -> Index | range:
        if not (assortment.records and (words or filters)):
            return range(assortment.records)
        found = np.ones(assortment.records, bool)
        if words:
            with assortment.open("search") as index:
                found = searched(index, words)
        if filters and found.any():
            with assortment.stored() as stored:
                found &= filtered(stored, filters)
        return np.flatnonzero(found)

    rows, total = [], 0
    for own in threads.in_threads(matching, assortments, worthwhile=bool(words or filters)):
        rows.append(np.array(own[max(offset - total, 0) : max(offset + limit - total, 0)], np.int64))
        total += len(own)
    return Found(assortments, rows, total)


def shown_columns(layout: Layout, also: Sequence[str] = ()) -> list[str]:
    """In the layout's order. Of a wide layout, the main ones are never left out."""
    main = dict.fromkeys([*layout.main_columns, *also])
    chosen = list(dict.fromkeys([*main, *layout.columns]))[: max(SHOWN_COLUMNS, len(main))]
    return [*layout.key, *(name for name in layout.columns if name in chosen and name not in layout.key)]


def shown_articles(found: Found, layout: Layout, columns: Sequence[str]) -> list[Listed]:
    table, owners = gathered(found.assortments, found.rows, columns, LINKED_CHARACTERS)
    return listed(table, [found.assortments[owner] for owner in owners], layout)


def listed(table: Table, owners: Sequence[Assortment], layout: Layout) -> list[Listed]:
    cells = zip(*(shortened(c.text, SHOWN_CHARACTERS).to_pylist() for c in table.columns.values()), strict=True)
    return [
        Listed(owner, key, dict(zip(table.columns, values, strict=True)))
        for owner, key, values in zip(owners, key_text(table, layout.key).to_pylist(), cells, strict=True)
    ]


def whole_articles(found: Found, columns: Sequence[str]) -> list[tuple[Assortment, tuple[str, ...]]]:
    """For programs, which get whole values or PageTooLarge."""
    records, size = [], 0
    for assortment, rows in zip(found.assortments, found.rows, strict=True):
        if not len(rows):
            continue
        with assortment.stored() as stored:
            for piece in stored.some(columns, rows):
                if (size := size + sum(column.text.nbytes for column in piece.columns.values())) > WHOLE_BYTES:
                    raise PageTooLarge
                cells = zip(*(column.text.to_pylist() for column in piece.columns.values()), strict=True)
                records += [(assortment, values) for values in cells]
    return records
