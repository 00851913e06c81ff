"""The ways to a supplier's next version: a delivery, and working on the stored values again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.incomplete import still_incomplete
from transformations.catalogue.settling import Outcome, Stamp, settle
from transformations.catalogue.storing import as_supplied, for_steps
from transformations.catalogue.version import ArticleVersion, keys
from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.message import Message
from transformations.options.articles import Articles
from transformations.pipeline import Observer, run_in, run_stages
from transformations.plan import Plan
from transformations.result import Result
from transformations.steps.kinds import apply_stage
from transformations.steps.merging import keys_of
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.keys import first_rows, group_codes
from transformations.table.later_fixes import FIXED, LaterFixes
from transformations.table.reference import Reference
from transformations.table.rejects import ROW_ID
from transformations.table.supplied import LIVE, SEPARATOR, SOURCE, SUPPLIED, VALUE, is_among, key_text, positions
from transformations.table.table import Table

NONE = arrays.texts([])


@dataclass(frozen=True)
class NextVersion:
    result: Result  # of the steps, before any guard
    version: ArticleVersion
    is_update: bool
    unattributed_rows: int = 0  # rejected rows whose key cannot be told, so that each may stand for any article
    goes_by_day: bool = False
    leaves_prices: bool = False


def deliver(
    files: Sequence[InputFile],
    plan: Plan,
    before: ArticleVersion,
    stamp: Stamp,
    context: Context,
    observe: Observer | None = None,
) -> NextVersion:
    """`context` comes from `context_for(plan, ...)`."""
    rules = _rules(plan)
    if len(before.supplied):
        earlier = {SUPPLIED: Reference.of(before.supplied), LIVE: Reference.of(before.live)}
        context.references = {**context.references, **earlier}
    result = run_in(context, files, plan, observe)
    merged = context.merged
    assert merged and context.as_read is not None
    table, output = merged.table, result.table
    if unwatched := [guard.column for guard in rules.guards if not output.names.find(guard.column)]:
        context.report.tell(Message("guard_without_column", names=unwatched))
    came_through = np.isin(table.ids, output.ids)
    others = keys_of(table.keep(~came_through), rules.key, context, apply_stage)
    own = arrays.replaced(arrays.repeated("", len(table)), came_through, key_text(output, rules.key))
    own = arrays.replaced(own, ~came_through, others)

    is_rejected = np.isin(table.ids, arrays.as_index(result.rejected[ROW_ID]))
    ends_deleted = _ends_deleted(own, merged.is_deleted)
    unmerged = context.as_read.keep(~np.isin(context.as_read.ids, table.ids))  # such as those dropped in review
    early = keys_of(unmerged, rules.key, context, apply_stage, first=0)
    rejected = arrays.concat(
        [arrays.kept(own, is_rejected), early, _maybe_unread(context.unread, keys(before.supplied))]
    )
    is_filtered = ~came_through & ~is_rejected & ~merged.is_deleted & arrays.filled(own)
    is_filtered &= ~is_among(own, arrays.kept(own, came_through), rejected)
    is_filtered[is_filtered] = np.isin(np.arange(is_filtered.sum()), _firsts(arrays.kept(own, is_filtered)))
    supplied = as_supplied(merged, own, before.supplied, stamp.job, context).keep(
        (came_through | is_filtered) & ~ends_deleted
    )

    def on_accepted(wanted: Text) -> tuple[Table, Table]:
        rows = before.accepted.keep(is_among(keys(before.accepted), wanted))
        new = supplied.take(positions(keys(rows), keys(supplied)))
        names = [mark + name for name in merged.delivered for mark in (VALUE, SOURCE)]
        lacking = {name: column for name, column in new.columns.items() if name not in rows.columns or name in names}
        rows = Table(rows.columns | lacking, np.arange(len(rows)))
        return rows, _run_stored(rows, plan, _beside(context)).table

    outcome = Outcome(
        supplied,
        output.keep(~ends_deleted[came_through]),
        _places,
        rejected,
        arrays.kept(own, ends_deleted),
        not merged.is_update,
        on_accepted if merged.is_update else None,
    )
    unattributed = int((is_rejected & ~arrays.filled(own)).sum() + (arrays.as_index(result.rejected[ROW_ID]) < 0).sum())
    incomplete = still_incomplete(before.incomplete, result.faults, table.ids, own, is_whole=outcome.is_whole)
    version = replace(settle(before, outcome, rules, stamp, NONE), incomplete=incomplete)
    return NextVersion(result, version, merged.is_update, unattributed, context.goes_by_day, merged.leaves_prices)


def rework(
    plan: Plan, before: ArticleVersion, stamp: Stamp, context: Context, approved: Text | None = None
) -> NextVersion:
    """Runs the steps on the stored values: of all articles, or of those whose waiting `decision`s are approved."""
    rows = Table(before.supplied.columns, np.arange(len(before.supplied)))
    if approved is not None:
        waiting = before.waiting.columns
        rows = rows.keep(
            is_among(keys(rows), arrays.kept(waiting["key"].text, is_among(waiting["decision"].text, approved)))
        )
    result = _run_stored(rows, plan, context)
    is_rejected = np.isin(rows.ids, arrays.as_index(result.rejected[ROW_ID]))

    def on_accepted(wanted: Text) -> tuple[Table, Table]:
        own = before.accepted.keep(is_among(keys(before.accepted), wanted))
        own = Table(own.columns, np.arange(len(own)))
        return own, _run_stored(own, plan, _beside(context)).table

    outcome = Outcome(
        rows.keep(~is_rejected), result.table, _places, arrays.kept(keys(rows), is_rejected), NONE, False, on_accepted
    )
    version = settle(before, outcome, _rules(plan), stamp, NONE if approved is None else approved)
    incomplete = still_incomplete(before.incomplete, result.faults, rows.ids, keys(rows), is_whole=False)
    return NextVersion(result, replace(version, incomplete=incomplete), True)


def _rules(plan: Plan) -> Articles:
    assert plan.articles, "only a supplier's plan has articles"
    return plan.articles


def _beside(context: Context) -> Context:
    """For a run whose rejections and notices are not the job's."""
    return Context(context.limits, readings=context.readings, references=context.references, choices=context.choices)


def _run_stored(rows: Table, plan: Plan, context: Context) -> Result:
    context.later_fixes = LaterFixes()
    for name in (name for name in rows.columns if name.startswith(FIXED)):
        context.later_fixes.load(name, rows.ids, rows.columns[name])
    context.report.rows.read = len(rows)
    context.budget.supplied += rows.text_bytes
    return Result.of(run_stages(context.begin(for_steps(rows)), plan, context, None, first=1), plan, context)


def _places(rows: Table) -> tuple[Text, Text]:
    sheets, numbers = rows.locate(np.arange(len(rows)))
    return sheets, arrays.as_text(numbers)


def _ends_deleted(own: Text, is_deleted: Mask) -> Mask:
    """Of a key's rows, the last one counts."""
    if not is_deleted.any():
        return is_deleted
    last = len(own) - 1 - positions(own, arrays.taken(own, np.arange(len(own))[::-1]))
    return is_deleted[last] & arrays.filled(own)


def _firsts(own: Text) -> arrays.Index:
    return first_rows(group_codes([own], len(own)))


def _maybe_unread(unread: Sequence[Table], known: Text) -> Text:
    """The keys that a row may hold whose cells could not be told apart."""
    cells = [text for rows in unread for text in rows.supplied(np.arange(len(rows))).values()]
    if not cells:
        return NONE
    words = pc.list_flatten(pc.split_pattern_regex(arrays.whole(arrays.concat(cells)), r'[;,|\t"]'))
    leading = pc.list_element(pc.split_pattern(known, SEPARATOR), 0)
    return arrays.kept(known, is_among(_loosely(leading), _loosely(arrays.concat([words, *cells]))))


def _loosely(text: Text) -> Text:
    """Without what steps commonly do to a key."""
    return pc.ascii_ltrim(pc.replace_substring_regex(pc.utf8_upper(text), r"[^\pL\pN]", ""), "0")
