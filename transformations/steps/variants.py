"""The variants step: adds each article's parent, and rejects the rows that contradict their product's other rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.row_steps import VariantsStep
from transformations.steps.field import THE_VALUE
from transformations.steps.live_variants import Family, beside_live
from transformations.steps.merging import ApplyStage
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.keys import group_codes
from transformations.table.rejects import Fault, other_rows, quoted
from transformations.table.table import Table

NEEDED = Message("needed_by.variants")
JOINER = "-"
WITH_LIVE = {"repeated_variant": "repeated_variant.live", "variants_differ": "variants_differ.live"}


@dataclass(frozen=True)
class Clash:
    """Members of a family that contradict an earlier one."""

    message: Message
    column: str  # the one to correct
    shown: Sequence[Text]
    members: Index
    earlier: Index


def apply_variants(table: Table, step: VariantsStep, context: Context, apply_stage: ApplyStage) -> Table:
    by, axes, shared = ([table.name_of(name, NEEDED) for name in own] for own in (step.by, step.axes, step.shared))
    if (name := table.names.find(step.name) or step.name) in table.columns and by != [name]:
        raise Refusal(Message("variants_overwrite", name=name))
    parts = [arrays.trimmed(table.columns[each].text) for each in by]
    # With a part of its name missing, an article would join all others that lack it.
    is_whole = np.logical_and.reduce([arrays.filled(part) for part in parts])
    code = arrays.joined(*parts, separator=JOINER)
    code = arrays.patched(code, ~is_whole, lambda some: arrays.repeated("", len(some)))
    parent = replace(Column.made_from([table.columns[each] for each in by], code), known=None, type="text")
    table = table.with_column(name, context.introduce(table, name, parent))
    # A-B with C, and A with B-C, make the same code.
    shared = [each for each in dict.fromkeys([*by[:-1], *shared]) if each != name]
    family = beside_live(table, name, axes, shared, context, apply_stage)
    return context.reject(table, [f for clash in _clashes(family, axes, shared) for f in _faults(clash, family, table)])


def _clashes(family: Family, axes: list[str], shared: list[str]) -> Iterator[Clash]:
    """As in the outputs for shops, an empty cell contradicts nothing, and letter case makes no other variant."""
    products = group_codes([family.parent], len(family.parent))
    sound = arrays.filled(family.parent).copy()
    about = {"parent": "…", "value": THE_VALUE, "other": Message("not_unique.earlier"), "article": "…"}
    for name in shared:
        text = family.values[name]
        members = np.flatnonzero(sound & arrays.filled(text))
        earlier = _first_alike(members, products)
        differs = arrays.as_mask(pc.not_equal(arrays.taken(text, members), arrays.taken(text, earlier)))
        message = Message("variants_differ", name=name, first="…", **about)
        yield Clash(message, name, [text], members[differs], earlier[differs])
        sound[members[differs]] = False
    if axes:
        texts = [family.values[name] for name in axes]
        members = np.flatnonzero(sound)
        members = members[np.argsort(~family.is_settled[members], kind="stable")]
        combinations = group_codes([pa.array(products), *map(pc.utf8_lower, texts)], len(products))
        earlier = _first_alike(members, combinations)
        repeats = members != earlier
        yield Clash(
            Message("repeated_variant", names=axes, **about), axes[0], texts, members[repeats], earlier[repeats]
        )


def _first_alike(members: Index, groups: Index) -> Index:
    first = np.zeros(len(groups), np.int64)
    np.put(first, groups[members][::-1], members[::-1])
    return first[groups[members]]


def _faults(clash: Clash, family: Family, table: Table) -> Iterator[Fault]:
    live = len(family.live_keys)
    for is_live in (False, True):
        own: Mask = (clash.members >= live) & ((clash.earlier < live) == is_live)
        if not own.any():
            continue
        order = np.argsort(clash.members[own])
        members, earlier = clash.members[own][order], clash.earlier[own][order]
        details = {
            "parent": quoted(arrays.taken(family.parent, members)),
            "value": arrays.joined(*(quoted(arrays.taken(text, members)) for text in clash.shown), separator=", "),
        }
        if "first" in clash.message.params:
            details["first"] = quoted(arrays.taken(clash.shown[0], earlier))
        if is_live:
            details["article"] = quoted(arrays.taken(family.live_keys, earlier))
        else:
            details |= other_rows(table, earlier - live)
        rows = np.zeros(len(table), bool)
        rows[members - live] = True
        message = Message(WITH_LIVE[clash.message.key] if is_live else clash.message.key, **clash.message.params)
        yield Fault.of(rows, message, clash.column, table.columns[clash.column], **details)
