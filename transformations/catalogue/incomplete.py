"""Keeps track of the articles that were rejected for a missing attribute, which completeness has to count."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.fault_details import details_of
from transformations.table.rejects import ROW_ID
from transformations.table.supplied import is_among, stacked
from transformations.table.table import Table

INCOMPLETE_COLUMNS = ("key", "field", "category", "attribute")


def still_incomplete(before: Table, faults: pa.Table, ids: Index, keys: Text, *, is_whole: bool) -> Table:
    """`ids` and `keys` are those of a run's rows. A row that is rejected for something else settles nothing."""
    found = []
    for cause, rows, codes in details_of(faults, "missing_attribute", "code"):
        field, attribute = (Column.of(cause.params[name], len(rows)) for name in ("field", "name"))
        own = Column(arrays.taken(keys, ids.searchsorted(rows)))
        table = Table(dict(zip(INCOMPLETE_COLUMNS, (own, field, Column(codes), attribute), strict=True)), rows)
        found.append(table.keep(arrays.filled(own.text)))
    if is_whole or not len(before):
        return stacked(before.slice(0, 0), *found)
    passed = arrays.kept(keys, ~np.isin(ids, arrays.as_index(faults[ROW_ID])))
    is_settled = is_among(before.columns["key"].text, passed, *(each.columns["key"].text for each in found))
    return stacked(before.keep(~is_settled), *found)
