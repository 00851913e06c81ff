"""A delivery's variants together with the supplier's live ones, which an update does not repeat."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names
from transformations.options.stage import Merging
from transformations.options.variants import final_name
from transformations.steps.merging import ApplyStage, after_stages
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.supplied import LIVE, SEPARATOR, is_among, key_text, positions
from transformations.table.table import Table


@dataclass(frozen=True)
class Family:
    """First the live articles that stay as they are, then the table's rows."""

    parent: Text
    values: dict[str, Text]
    is_settled: Mask  # it is live as this very variant, so a newcomer cannot take its place
    live_keys: Text


def beside_live(
    table: Table, parent: str, axes: list[str], shared: list[str], context: Context, apply_stage: ApplyStage
) -> Family:
    """Live articles have passed all steps, so the rows are compared as they will be by then."""
    names = [parent, *axes, *shared]
    values = {name: arrays.trimmed(table.columns[name].text) for name in names}
    alone = Family(values[parent], values, np.zeros(len(table), bool), arrays.texts([]))
    stages, merged, live = context.stages or (), context.merged, context.references.get(LIVE)
    if not (merged and live and live.names and len(table) and isinstance(merging := stages[0].step, Merging)):
        return alone
    final = after_stages(table, context, apply_stage, context.step + 1)
    later = [stage.step for stage in stages[context.step + 1 :]]
    renamed = {name: final.names.find(final_name(name, later)) for name in names}
    if removed := [name for name in (parent, *axes) if not renamed[name]]:
        if merged.is_update:
            raise Refusal(Message("variants_need_columns", names=removed))
        return alone
    wanted = filter(None, map(Names(live.names).find, filter(None, (*merging.key, *renamed.values()))))
    columns = {name: live.column(name) for name in wanted}
    articles = Table(columns, np.arange(len(live.column(live.names[0]))))
    values |= {name: arrays.trimmed(final.columns[own].text) for name, own in renamed.items() if own}
    old = {name: key_text(articles, [own or ""]) for name, own in renamed.items()}
    live_keys, keys = key_text(articles, merging.key), key_text(final, merging.key)

    partners = positions(keys, live_keys)
    same = (pc.equal(values[name], arrays.taken(old[name], partners)) for name in (parent, *axes))
    is_settled = np.logical_and.reduce([partners >= 0, *map(arrays.as_mask, same)])
    stays = is_among(old[parent], values[parent]) & ~is_among(live_keys, keys, merged.deleted_keys) & merged.is_update
    values = {name: arrays.concat([arrays.kept(old[name], stays), text]) for name, text in values.items()}
    shown_keys = pc.replace_substring(arrays.kept(live_keys, stays), SEPARATOR, " · ")
    return Family(values[parent], values, np.append(np.ones(stays.sum(), bool), is_settled), shown_keys)
