"""Works out the next version from what became of each row. Any article that a row does not settle stays as it was."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.guards import column_or_empty, tripped
from transformations.catalogue.version import ArticleVersion, keys
from transformations.options.articles import Articles
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.table.keys import first_rows, group_codes
from transformations.table.supplied import KEY, is_among, key_text, positions, stacked
from transformations.table.table import Table

HISTORY_POINTS = 100  # for each value of each article


@dataclass(frozen=True)
class Stamp:
    job: str
    time: str  # in ISO form


@dataclass(frozen=True)
class Outcome:
    """What the steps made of some articles."""

    supplied: Table  # a row for each that came through or was filtered, with the id that it has in `output`
    output: Table
    places: Callable[[Table], tuple[Text, Text]]  # the sheet and row number of output rows
    rejected: Text  # keys
    deleted: Text
    is_whole: bool  # every other article is gone
    # For keys with held values: their accepted values with this update's, and what the steps make of those.
    on_accepted: Callable[[Text], tuple[Table, Table]] | None = None


def settle(before: ArticleVersion, outcome: Outcome, rules: Articles, stamp: Stamp, approved: Text) -> ArticleVersion:
    live_keys, own_keys = key_text(before.live, rules.key), keys(outcome.supplied)
    found_as = arrays.taken(own_keys, outcome.supplied.ids.searchsorted(outcome.output.ids))
    trips = tripped(rules.guards, before.live, outcome.output, found_as, positions(found_as, live_keys))
    trips = trips.keep(~is_among(trips.columns["decision"].text, approved))
    is_held = np.isin(np.arange(len(found_as)), trips.ids)
    held, passed = arrays.kept(found_as, is_held), outcome.output.keep(~is_held)
    beside, beside_output = _beside_held(before, outcome, rules, held, live_keys)

    def stays(old_keys: Text, *also: Text) -> Mask:
        """Old rows that this outcome does not replace or remove."""
        is_untouched = ~is_among(old_keys, own_keys, outcome.deleted) & (not outcome.is_whole)
        return (
            is_untouched
            | (is_among(old_keys, outcome.rejected) & ~is_among(old_keys, own_keys))
            | is_among(old_keys, *also)
        )

    live = _in_old_order(
        before.live.keep(stays(live_keys, held) & ~is_among(live_keys, keys(beside))),
        passed,
        beside_output,
        rules,
        live_keys,
    )
    # A change of the steps can respell a key.
    respelt = arrays.replaced(own_keys, np.isin(outcome.supplied.ids, passed.ids), key_text(passed, rules.key))
    supplied = stacked(
        outcome.supplied.with_column(KEY, Column(respelt)), before.supplied.keep(stays(keys(before.supplied)))
    )
    earlier = before.accepted.keep(stays(keys(before.accepted), held) & ~is_among(keys(before.accepted), keys(beside)))
    newly = before.supplied.keep(
        is_among(keys(before.supplied), held) & ~is_among(keys(before.supplied), keys(before.accepted))
    )
    return ArticleVersion(
        live,
        supplied,
        stacked(beside, earlier, newly),
        _waiting(before.waiting, stays(before.waiting.columns["key"].text), trips, keys(beside), outcome, stamp),
        _history(before, live, live_keys, rules, stamp),
    )


def _beside_held(
    before: ArticleVersion, outcome: Outcome, rules: Articles, held: Text, live_keys: Text
) -> tuple[Table, Table]:
    """A price that waits, or was declined, must not keep a new stock figure from going live."""
    earlier = arrays.kept(held, is_among(held, keys(before.accepted)))
    if outcome.on_accepted is None or not len(earlier):
        return before.accepted.slice(0, 0), outcome.output.slice(0, 0)
    supplied, output = outcome.on_accepted(earlier)
    supplied = supplied.keep(np.isin(supplied.ids, output.ids))
    trips = tripped(rules.guards, before.live, output, keys(supplied), positions(keys(supplied), live_keys))
    passes = ~np.isin(np.arange(len(output)), trips.ids)
    return supplied.keep(passes), output.keep(passes)


def _in_old_order(old: Table, passed: Table, beside: Table, rules: Articles, live_keys: Text) -> Table:
    """A column that the steps no longer make stays for as long as an article has a value in it."""
    gone = {
        name for name, column in old.columns.items() if name not in passed.columns and arrays.blank(column.text).all()
    }
    live = stacked(passed, beside, old.with_columns({n: c for n, c in old.columns.items() if n not in gone}))
    own = key_text(live, rules.key)
    firsts = first_rows(group_codes([own], len(live)))
    places = positions(own, live_keys)[firsts]
    places[places < 0] = len(live_keys)
    firsts = firsts[np.argsort(places, kind="stable")]
    del places
    live = live.take(firsts)
    return live.with_columns(
        {name: Column(column.text, column.known, type=column.type) for name, column in live.columns.items()}
    )


def _waiting(old: Table, stays: Mask, trips: Table, beside: Text, outcome: Outcome, stamp: Stamp) -> Table:
    """A change belongs to the latest job that brought it. An update of other values leaves it with its own."""
    is_old = is_among(trips.columns["key"].text, beside) & is_among(
        trips.columns["decision"].text, old.columns["decision"].text
    )
    stays = stays | is_among(old.columns["decision"].text, arrays.kept(trips.columns["decision"].text, is_old))
    trips = trips.keep(~is_old)
    sheets, rows = outcome.places(outcome.output.with_columns({}).take(trips.ids))
    more = {"job": Column(arrays.repeated(stamp.job, len(trips))), "sheet": Column(sheets), "row": Column(rows)}
    return stacked(old.keep(stays), trips.with_columns(trips.columns | more))


def _history(before: ArticleVersion, live: Table, live_keys: Text, rules: Articles, stamp: Stamp) -> Table:
    own, points = key_text(live, rules.key), [before.history]
    partner = positions(own, live_keys)
    for name in filter(None, (live.names.find(guard.column) for guard in rules.guards if guard.has_limits)):
        new, old = live.columns[name].text, column_or_empty(before.live, name).take(partner).text
        is_first = not arrays.as_mask(pc.equal(before.history.columns["column"].text, name)).any()
        rows = arrays.filled(new) if is_first else arrays.as_mask(pc.not_equal(new, old))
        count = int(rows.sum())
        texts = (arrays.kept(own, rows), name, arrays.kept(new, rows), stamp.time, stamp.job)
        columns = (Column(arrays.repeated(text, count) if isinstance(text, str) else text) for text in texts)
        points.append(Table(dict(zip(before.history.columns, columns, strict=True)), np.arange(count)))
    history = stacked(*points)
    codes = group_codes([history.columns[name].text for name in ("key", "column")], len(history))
    if np.bincount(codes).max(initial=0) <= HISTORY_POINTS:
        return history
    order = np.argsort(codes, kind="stable")
    later = np.empty(len(codes), np.int64)
    later[order] = np.searchsorted(codes[order], codes[order], "right") - np.arange(len(codes))
    return history.keep(later <= HISTORY_POINTS)
