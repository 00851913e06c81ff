"""The records that someone needs who has an earlier version of a list."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.keys import group_codes, record_codes
from transformations.table.supplied import stacked
from transformations.table.table import Table
from transformations.versions.pairing import column_or_empty


def changed_records(live: Table, earlier: Iterable[Table], key: Sequence[str], all_new: bool) -> tuple[Table, Text]:
    """Their rows, each with `new`, `update` or `delete`. All tables have the same columns; the oldest comes first.

    A record may have several rows, such as an article's units, and comes with all of them if one has changed.
    Without a key, a row is known by all of its values.
    """
    differs = is_new = np.full(len(live), all_new)
    gone = live.slice(0, 0)
    for old in reversed(list(earlier)):
        rows = stacked(live, old, gone)
        side = np.repeat(np.arange(3), [len(live), len(old), len(gone)])
        alike = group_codes((column.text for column in rows.columns.values()), len(rows))
        records = record_codes({name: column_or_empty(rows, name).text for name in key}, len(rows)) if key else alike
        in_live, in_old, in_gone = (np.bincount(records[side == n], minlength=len(rows)) > 0 for n in range(3))
        surplus = np.bincount(alike, weights=np.array([1, -1, 0])[side], minlength=len(rows))
        is_touched = np.bincount(records[surplus[alike] != 0], minlength=len(rows)) > 0
        differs, is_new = differs | is_touched[records[side == 0]], ~in_old[records[side == 0]] | all_new
        gone = stacked(gone, old.keep(~(in_live | in_gone)[records[side == 1]]))
    modes = [arrays.repeated("delete", len(gone)), pc.if_else(is_new[differs], "new", "update")]
    return stacked(gone, live.keep(differs)), arrays.concat(modes)
