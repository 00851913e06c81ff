"""One live article: its values and where each came from, the changes that wait, and its price over time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.assortment import Assortment
from transformations.catalogue.derivation import BY_A_STEP, Derivation, derivations
from transformations.catalogue.guards import amounts
from transformations.catalogue.layout import Layout
from transformations.names import fold
from transformations.plan import Plan
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.later_fixes import FIXED
from transformations.table.pages import Page, shown_table
from transformations.table.parquet import StoredTable
from transformations.table.supplied import KEY, SEPARATOR, SOURCE, VALUE, key_text


@dataclass(frozen=True)
class Cell:
    """A value as the supplier sent it. Without `job`, no file had it."""

    value: str
    job: str = ""
    sheet: str = ""
    row: str = ""
    column: str = ""


@dataclass(frozen=True)
class Value:
    name: str
    text: str
    made: Derivation
    cells: list[Cell]
    is_corrected: bool  # in review, after a step had made it


@dataclass(frozen=True)
class PricePoint:
    since: str  # in ISO form
    text: str
    amount: str | None
    job: str


@dataclass(frozen=True)
class Article:
    row: int
    values: list[Value]
    waiting: list[dict[str, str]]  # its rows of the version's `waiting`
    is_declined: bool  # that change
    prices: list[PricePoint]  # the oldest first


def read_article(assortment: Assortment, key: str, layout: Layout, plan: Plan, declined: Text) -> Article | None:
    """`plan` has the steps that made the version."""
    with assortment.stored() as stored:
        rows = np.flatnonzero(arrays.as_mask(pc.equal(key_text(stored.only(layout.key), layout.key), key)))[:1]
        if not len(rows):
            return None
        (live,) = _records(stored, rows)
    # While a guard holds the latest values back, the live article is made of the accepted ones.
    supplied = (_with(assortment, "accepted", KEY, key) or _with(assortment, "supplied", KEY, key) or [{}])[0]
    cells = {
        name[1:]: Cell(text, *_place(supplied.get(SOURCE + name[1:], ""), name[1:]))
        for name, text in supplied.items()
        if name.startswith(VALUE)
    }
    known = derivations(plan, list(cells))
    values = [
        _value(name, text, known.get(fold(name), BY_A_STEP), cells, bool(supplied.get(FIXED + name)))
        for name, text in live.items()
    ]
    waiting = _with(assortment, "waiting", "key", key)
    is_declined = any(arrays.as_mask(pc.equal(declined, change["decision"])).any() for change in waiting[:1])
    return Article(int(rows[0]), values, waiting, is_declined, _prices(assortment, key, layout))


def _place(source: str, name: str) -> Sequence[str]:
    return [*source.split(SEPARATOR, 3), name][:4] if source else ()


def _value(name: str, text: str, made: Derivation, cells: dict[str, Cell], is_corrected: bool) -> Value:
    if not any(cells[own].value.strip() for own in made.inputs):
        made = made.if_empty or (BY_A_STEP if made.kind == "supplied" and text.strip() else made)
    return Value(name, text, made, [cells[own] for own in made.inputs if cells[own].job], is_corrected)


def _records(stored: StoredTable, rows: Index) -> list[dict[str, str]]:
    page = Page.of(stored, rows, len(rows))
    return [dict(zip(page.columns, row, strict=True)) for row in page.rows]


def _with(assortment: Assortment, file: str, column: str, key: str) -> list[dict[str, str]]:
    with assortment.stored(file) as stored:
        rows = np.flatnonzero(stored.where(column, partial(pc.equal, key)))
        return _records(stored, rows) if len(rows) else []


def _prices(assortment: Assortment, key: str, layout: Layout) -> list[PricePoint]:
    with assortment.stored("history") as stored:
        points = shown_table(stored, np.flatnonzero(stored.where("key", partial(pc.equal, key))))
    names = points.columns["column"].text.to_pylist()
    own = points.keep(np.array([fold(name) == fold(layout.price or "") for name in names], bool)).columns
    # The history keeps texts alone, and a typed price has a decimal point.
    plain = pc.if_else(arrays.found(own["value"].text, r"^-?[0-9]+(\.[0-9]+)?$"), own["value"].text, None)
    texts = (own["since"].text, own["value"].text, pc.coalesce(plain, amounts(own["value"])), own["job"].text)
    return [PricePoint(*point) for point in zip(*(text.to_pylist() for text in texts), strict=True)]
