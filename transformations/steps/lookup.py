"""The lookup step: finds each row's record in a list, and takes columns from it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.row_steps import LookupStep
from transformations.steps.duplicates import key_fault
from transformations.steps.list_values import with_own_meaning
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.keys import differing_rows, first_rows, key_codes
from transformations.table.looked_up import LookedUp
from transformations.table.table import Table


def apply_lookup(table: Table, step: LookupStep, context: Context) -> Table:
    reference = context.reference(step.list_name)
    names = [table.name_of(name, Message("needed_by.lookup", list=step.list_name)) for name in step.on]
    ours = [table.columns[name] for name in names]
    theirs = [reference.name_of(name, step.list_name) for name in step.on.values()]
    key = {name: reference.column(name).text for name in theirs}
    wanted = {name: reference.name_of(name, step.list_name) for name in step.take}
    values = {name: with_own_meaning(reference, own) for name, own in wanted.items()}
    keyless = arrays.blank_rows((column.text for column in ours), len(table))
    records, several = _records(ours, [key[name] for name in theirs], [each.text for each in values.values()])
    records[keyless] = -1

    for name, column in values.items():
        if table.names.find(name):
            raise Refusal(Message("lookup_overwrites", name=name))
        source = LookedUp(step.list_name, reference.version, key, wanted[name], column.text, table.ids, records)
        taken = column.take(records).fed_by(ours)
        taken = replace(taken, lookups=(*taken.lookups, source), is_absent=all(own.is_absent for own in ours))
        table = table.with_column(name, context.introduce(table, name, taken))
    return _sorted_out(table, step, names, records >= 0, several & ~keyless, keyless, context)


def _records(ours: list[Column], theirs: list[Text], taken: list[Text]) -> tuple[Index, Mask]:
    """Each row's first record or -1, and the rows whose records differ in what is taken. Keys compare as in joins."""
    count = len(theirs[0])
    codes = key_codes([arrays.concat([listed, own.text]) for listed, own in zip(theirs, ours, strict=True)])
    first = first_rows(codes)[codes]
    differing = differing_rows(taken, first[:count] != np.arange(count), first[:count])
    is_unclear = np.zeros(len(codes), bool)
    is_unclear[first[:count][differing]] = True
    return np.where(first[count:] < count, first[count:], -1), is_unclear[first[count:]]


def _sorted_out(
    table: Table, step: LookupStep, names: list[str], found: Mask, several: Mask, keyless: Mask, context: Context
) -> Table:
    about = {"names": names, "list": step.list_name}
    rejected = {"several_in_list": several} if step.found == "keep" else {}
    if step.missing == "reject":
        rejected |= {"not_in_list": ~found & ~keyless, "not_in_list.empty": keyless}
    elif step.missing == "empty" and step.take:
        context.tell(Message("not_in_list.kept", **about), table, ~found, table.columns[names[0]].text)
    faults = [key_fault(table, names, rows, key, list=step.list_name) for key, rows in rejected.items() if rows.any()]
    sound = context.reject(table, faults)
    found = found if sound is table else found[table.ids.searchsorted(sound.ids)]
    if step.found == "drop":
        sound, found = context.drop(sound, found, Message("filtered.in_list", **about)), found[~found]
    return context.drop(sound, ~found, Message("filtered.not_in_list", **about)) if step.missing == "drop" else sound
