"""What a delivery or a recomputation does to prices. It is worked out once, as figures and as a table of changes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue import spread
from transformations.catalogue.guards import column_or_empty
from transformations.catalogue.layout import Layout
from transformations.catalogue.naming import readable, shown, titles_of
from transformations.catalogue.version import ArticleVersion
from transformations.messages.message import Message
from transformations.messages.wording.reports import WORDING
from transformations.names import distinct
from transformations.options.articles import Articles
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.parquet import StoredTable, write_table
from transformations.table.row_groups import Source
from transformations.table.supplied import key_text, positions
from transformations.table.table import Table
from transformations.writers.xlsx import write_xlsx

FIGURES_FILE, TABLE_FILE = "report.json", "report.parquet"
LARGEST = 10
HEADINGS = (
    *(Message("report.article"), Message("report.title"), Message("report.change"), Message("report.field")),
    *(Message("report.old"), Message("report.new"), Message("report.percent"), Message("report.guards")),
)
WORDED_COLUMNS = ("report.change", "report.guards")


@dataclass(frozen=True)
class FieldChanges:
    """One row for each article whose value in the field differs."""

    field: str
    is_price: bool
    articles: Index  # among the new version's live ones
    old: Column
    new: Column
    is_held: Mask
    percent: spread.Floats
    direction: spread.Floats  # its sign counts; a rise from zero has one, though no percentage


def write_report(new: ArticleVersion, before: ArticleVersion, rules: Articles, job: str, folder: Path) -> None:
    """The held changes are those that this job brought. The price is reported even where no guard watches it."""
    live, old = new.live, before.live
    keys, old_keys = key_text(live, rules.key), key_text(old, rules.key)
    partner = positions(keys, old_keys)
    is_removed = ~np.isin(np.arange(len(old)), partner)
    held = new.waiting.keep(arrays.as_mask(pc.equal(new.waiting.columns["job"].text, job)))
    price = Layout.of(list(live.columns), rules.key, (), rules.guards).price or ""
    limited = [price, *(guard.column for guard in rules.guards if guard.has_limits)]
    prices = list(dict.fromkeys(filter(None, map(live.names.find, limited))))
    others = [name for guard in rules.guards if (name := live.names.find(guard.column)) and name not in prices]
    fields = [_changes(name, name in prices, live, old, keys, partner, held) for name in prices + others]

    titles = titles_of(live)
    figures = {
        "articles": len(live),
        "added": int((partner < 0).sum()),
        "removed": int(is_removed.sum()),
        "changed": int(_differs(live, old, partner).sum()),
        "held": len(pc.unique(held.columns["key"].text)),
        "fields": [_figures(changes, keys, titles) for changes in fields],
    }
    (folder / FIGURES_FILE).write_text(json.dumps(figures))
    parts = [_changed_rows(changes, keys, titles) for changes in fields]
    parts.append(_whole_rows(Message("report.removed"), old.keep(is_removed), rules, price, is_new=False))
    parts.append(_whole_rows(Message("report.added"), live.keep(partner < 0), rules, price, is_new=True))
    columns = {
        str(heading.translated(str)): Column.stacked([part[n] for part in parts]) for n, heading in enumerate(HEADINGS)
    }
    write_table(Table(columns, np.arange(sum(len(part[0]) for part in parts))), folder / TABLE_FILE)


def write_report_xlsx(file: Source, target: Path, *, translated: bool = False) -> None:
    table = StoredTable(file).read()
    with target.open("wb") as stream:
        write_xlsx(_in_active_language(table) if translated else table, "Data", stream)


def _in_active_language(report: Table) -> Table:
    """The stored table is in English."""
    words = [Message(key) for key in WORDING if key.startswith("report.")]
    english, local = arrays.texts(word.translated(str) for word in words), arrays.texts(words)
    columns: dict[str, Column] = {}
    for heading, column in zip(HEADINGS, report.columns.values(), strict=True):
        if heading.key in WORDED_COLUMNS:
            column = Column(pc.coalesce(local.take(pc.index_in(column.text, english)), column.text))
        columns[distinct(heading.translated(), columns)] = column
    return report.with_columns(columns)


def _differs(live: Table, old: Table, partner: Index) -> Mask:
    found = np.zeros(len(live), bool)
    for name in {*live.columns, *old.columns} if len(old) else ():
        before = column_or_empty(old, name).take(partner).text
        found |= arrays.where(pc.not_equal, before, column_or_empty(live, name).text)
    return found & (partner >= 0)


def _changes(
    name: str, is_price: bool, live: Table, old: Table, keys: Text, partner: Index, held: Table
) -> FieldChanges:
    before, after = column_or_empty(old, name).take(partner), live.columns[name]
    rows = np.flatnonzero((partner >= 0) & arrays.as_mask(pc.not_equal(before.text, after.text)))
    trips = held.keep(arrays.as_mask(pc.equal(held.columns["column"].text, name)))
    waiting = positions(trips.columns["key"].text, keys)
    was = Column.stacked([before.take(rows), before.take(waiting)])
    # The waiting table has only text. A value is a number if it is written plainly, and the live one is a number.
    text = trips.columns["new"].text
    proposed = Column(text, before.take(waiting).numbers & arrays.found(text, r"^-?\d+(\.\d+)?$"))
    now = Column.stacked([after.take(rows), proposed])
    first, second = (spread.values_of(column) if is_price else np.full(len(was), np.nan) for column in (was, now))
    is_held = np.arange(len(was)) >= len(rows)
    percent = spread.percents(first, second)
    order = np.argsort(-spread.severity(percent), kind="stable")
    order = order[(first != second)[order]]  # 2.50 is still 2.5
    articles = np.append(rows, waiting)[order]
    direction = (second - first)[order]
    return FieldChanges(
        name, is_price, articles, was.take(order), now.take(order), is_held[order], percent[order], direction
    )


def _figures(changes: FieldChanges, keys: Text, titles: Text) -> dict[str, Any]:
    def divided(rows: Mask) -> dict[str, int]:
        return {"all": int(rows.sum()), "held": int((rows & changes.is_held).sum())}

    bars, has_percent = spread.bars_of(changes.percent), ~np.isnan(changes.percent)
    # Prices that came or went would otherwise crowd out every percentage.
    measured, unmeasured = np.flatnonzero(has_percent), np.flatnonzero(~has_percent)
    room = LARGEST - min(len(measured), LARGEST - 3)
    top = np.append(unmeasured[:room], measured)[:LARGEST]
    cells = {
        "key": arrays.taken(keys, changes.articles[top]).to_pylist(),
        "article": shown(readable(arrays.taken(keys, changes.articles[top]))),
        "title": shown(arrays.taken(titles, changes.articles[top])),
        "old": shown(arrays.taken(changes.old.text, top)),
        "new": shown(arrays.taken(changes.new.text, top)),
        "percent": spread.as_texts(changes.percent[top]).to_pylist(),
        "is_held": changes.is_held[top].tolist(),
    }
    return {
        "field": changes.field,
        "is_price": changes.is_price,
        "changes": divided(np.ones(len(bars), bool)),
        "dearer": divided(changes.direction > 0),
        "cheaper": divided(changes.direction < 0),
        "median": f"{np.median(changes.percent[has_percent]) + 0.0:.1f}" if has_percent.any() else "",
        "passed_bars": spread.counts_of(bars[~changes.is_held]),
        "held_bars": spread.counts_of(bars[changes.is_held]),
        "largest": [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)],
    }


def _changed_rows(changes: FieldChanges, keys: Text, titles: Text) -> list[Column]:
    kinds = arrays.texts([Message("report.changed"), Message("report.dearer"), Message("report.cheaper")])
    verdicts = arrays.texts([Message("report.passed"), Message("report.held")])
    return [
        Column(readable(arrays.taken(keys, changes.articles))),
        Column(arrays.taken(titles, changes.articles)),
        Column(arrays.taken(kinds, (changes.direction > 0) + 2 * (changes.direction < 0))),
        Column.of(changes.field, len(changes.articles)),
        changes.old,
        changes.new,
        Column(spread.as_texts(changes.percent), ~np.isnan(changes.percent)),
        Column(arrays.taken(verdicts, changes.is_held.astype(np.int64))),
    ]


def _whole_rows(kind: str, articles: Table, rules: Articles, price: str, *, is_new: bool) -> list[Column]:
    count = len(articles)
    value, nothing = column_or_empty(articles, price), Column.of("", count)
    names = [Column(readable(key_text(articles, rules.key))), Column(titles_of(articles))]
    values = [nothing, value] if is_new else [value, nothing]
    return [*names, Column.of(kind, count), Column.of(price, count), *values, nothing, nothing]
