"""Joins the rows of a sheet, XML source or file to those loaded so far."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import fold
from transformations.options.formats import Join
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.keys import key_codes
from transformations.table.table import Table

TELLING_ROWS = 5  # fewer may all lack a partner by chance
MULTIPLIED_CELLS = 100_000_000  # a join that multiplies rows beyond this has the wrong key


def paired(left: Table, right: Table, name: str, join: Join, context: Context) -> tuple[Table, Table, dict[str, str]]:
    """Both sides with a row for each row of the result, and the keys that they share: the right's name, the left's."""
    purpose = Message("join_of", name=name)
    left_keys = [left.name_of(key, purpose) for key in join.left_keys]
    right_keys = [right.name_of(key, purpose) for key in join.right_keys]
    keys = [
        arrays.concat([left.columns[a].text, right.columns[b].text]) for a, b in zip(left_keys, right_keys, strict=True)
    ]
    left, left_codes, right_codes = _coded(left, keys, name, join, context)
    partners, right_partners = _partners(left_codes, right_codes), _partners(right_codes, left_codes)
    keeps_left, keeps_right = join.how in ("left", "outer"), join.how in ("right", "outer")
    left_key, right_key = left.columns[left_keys[0]].text, right.columns[right_keys[0]].text
    if join.must_match and join.how != "outer" and not partners.any() and min(len(left), len(right)) >= TELLING_ROWS:
        left_values, right_values = (text.slice(0, 3).to_pylist() for text in (left_key, right_key))
        raise Refusal(
            Message("join_without_partners", name=name, keys=right_keys, own=right_values, others=left_values)
        )

    copies = np.maximum(partners, keeps_left)
    right_only = np.flatnonzero((right_partners == 0) & keeps_right)
    width = len(left.columns) + len(right.columns) - len(right_keys)
    what, advice = Message("table_after_join", name=name), Message("table_after_join.advice", keys=right_keys)
    length, limits = int(copies.sum()) + len(right_only), context.limits
    if length > len(left) + len(right):
        limits = replace(limits, cells=min(limits.cells, MULTIPLIED_CELLS))
    held = sum(side.held_cells * length // max(len(side), 1) for side in (left, right))
    limits.check_table(what, length, width, advice, held if left.is_wide or right.is_wide else None)
    if keeps_left:
        context.tell(Message("join_unmatched", keys=left_keys, name=name), left, partners == 0, left_key)
    elif not partners.all():
        context.pass_over(left, partners == 0, Message("join_left_out", keys=left_keys, name=name), left_key)
    if keeps_right:
        context.tell(Message("join_unmatched.own", keys=right_keys, name=name), right, right_partners == 0, right_key)
    elif not right_partners.all():
        message = Message("join_left_out.own", keys=right_keys, name=name)
        context.pass_over(right.with_columns({}), right_partners == 0, message, right_key)
    context.tell(Message("join_multiplied", name=name), left, partners > 1, left_key)

    left_index = np.repeat(np.arange(len(left)), copies)
    by_key = np.argsort(right_codes, kind="stable")
    nth = np.arange(len(left_index)) - (np.cumsum(copies) - copies)[left_index]
    slots = np.searchsorted(right_codes[by_key], left_codes)[left_index] + nth
    right_index = np.append(by_key, -1)[np.where(partners[left_index] > 0, slots, -1)]
    left_index, right_index = np.append(left_index, np.full(len(right_only), -1)), np.append(right_index, right_only)
    shared = {b: a for a, b in zip(left_keys, right_keys, strict=True) if fold(a) == fold(b)}
    return left.take(left_index), right.take(right_index), shared


def _coded(left: Table, keys: list[Text], name: str, join: Join, context: Context) -> tuple[Table, Index, Index]:
    """Numbers the keys of both sides. A key with no partner may have one but for its zeros or letter case."""
    codes, start = key_codes(keys), len(left)
    codes[arrays.blank_rows(keys, len(codes))] = -1
    loose_keys = context.answered(join).loose_keys if join.loose_keys is None else join.loose_keys
    partners = np.append(_partners(codes[:start], codes[start:]), _partners(codes[start:], codes[:start]))
    alone = np.flatnonzero((partners == 0) & (codes >= 0))
    own = int(np.searchsorted(alone, start))
    if loose_keys is False or own in (0, len(alone)):
        return left, codes[:start], codes[start:]
    loose = key_codes([_loosened(arrays.taken(text, alone)) for text in keys])
    if loose_keys:
        codes[alone] = codes.max() + 1 + loose
        return left, codes[:start], codes[start:]
    doubtful: Mask = np.zeros(start, bool)
    doubtful[alone[:own]] = np.isin(loose[:own], loose[own:])
    if not doubtful.any():
        return left, codes[:start], codes[start:]
    first = int(doubtful.argmax())
    partner = int(alone[own:][loose[own:] == loose[np.searchsorted(alone, first)]][0])
    ours, theirs = (" ".join(text[row].as_py() for text in keys) for row in (first, partner))
    answers = [
        Answer(True, Message("loose_keys.same"), [f"{ours} = {theirs}"]),
        Answer(False, Message("loose_keys.different"), [f"{ours} ≠ {theirs}"]),
    ]
    question = Question(Message("loose_keys", name=name, ours=ours, theirs=theirs), "loose_keys", answers)
    left = context.set_aside(left, doubtful, question, keys[0].slice(0, start))
    return replace(left, ids=np.arange(len(left))), codes[:start][~doubtful], codes[start:]


def _loosened(text: Text) -> Text:
    return pc.replace_substring_regex(pc.utf8_lower(arrays.trimmed(text)), r"^0+(.)", r"\1")


def _partners(codes: Index, others: Index) -> Index:
    """For each row, how many rows of the other side have its key. An empty key, -1, has none."""
    size = max(codes.max(initial=0), others.max(initial=0)) + 2
    return np.bincount(others[others >= 0], minlength=size)[codes]
