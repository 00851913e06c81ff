"""The reasons of rejected rows are stored in English. These are the same in the active language, from the faults."""

from __future__ import annotations

import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.rejects import OWN_MESSAGE, ROW_ID, SOURCE, Fault, own_message, stored_cause, with_source
from transformations.table.row_groups import Source, open_parquet, pieces_of
from transformations.table.table import Table

REASON = "_reason"
NEEDED = [ROW_ID, "cause", "reason", "details"]


class Reasons:
    def __init__(self, faults: pa.Table) -> None:
        ids = arrays.as_index(faults[ROW_ID])
        order = np.argsort(ids, kind="stable")
        starts = arrays.run_starts(ids[order])
        self.ids = ids[order][starts]
        self.texts = arrays.join_runs(arrays.taken(_of_each_fault(faults), order), starts, " ")

    @classmethod
    def read(cls, faults: Source, ids: list[int] | None = None) -> Reasons:
        """Of these rows, or of all."""
        file = open_parquet(faults)
        if ids is None:
            return cls(file.read(NEEDED))
        own = np.flatnonzero(np.isin(arrays.as_index(file.read([ROW_ID])[ROW_ID]), ids))
        return cls(pa.concat_tables(pieces_of(file, own, NEEDED)))

    def of(self, ids: Index | list[int]) -> Text:
        return arrays.taken(self.texts, np.searchsorted(self.ids, ids))

    def put_into(self, rejected: Table) -> Table:
        column = replace(rejected.columns[REASON], text=self.of(rejected.ids))
        return rejected.with_columns(rejected.columns | {REASON: column})


def _of_each_fault(faults: pa.Table) -> Text:
    causes = arrays.whole(faults["cause"]).dictionary_encode()
    numbers = arrays.as_index(causes.indices)
    order = np.argsort(numbers, kind="stable")
    ordered = faults.select(["reason", "details"] if "details" in faults.column_names else ["reason"]).take(order)
    counts = np.bincount(numbers, minlength=len(causes.dictionary))
    spans = zip(causes.dictionary.to_pylist(), np.cumsum(counts) - counts, counts, strict=True)
    worded = [_with_one_cause(cause, ordered.slice(start, count)) for cause, start, count in spans]
    return arrays.taken(arrays.concat(worded), np.argsort(order))


def _with_one_cause(stored: str, faults: pa.Table) -> Text:
    cause = stored_cause(stored)
    if cause.key == "verbatim":
        return arrays.whole(faults["reason"])
    names = json.loads(stored)[1]
    details = {name: arrays.whole(pc.list_element(faults["details"], n)) for n, name in enumerate(names)}
    if OWN_MESSAGE in details:
        return arrays.texts(map(own_message, details[OWN_MESSAGE].to_pylist()))
    source = {name: details.pop(name) for name in SOURCE if name in details}
    reasons = Fault.of(np.ones(len(faults), bool), cause, **details).reasons
    return with_source(reasons, source) if source else reasons
