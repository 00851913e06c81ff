"""Reads one detail of all the faults that have a code, such as the value that a list did not know."""

from __future__ import annotations

import json
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from transformations.messages.message import Message
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.rejects import ROW_ID, stored_cause


def details_of(faults: pa.Table, code: str, detail: str) -> Iterator[tuple[Message, Index, Text]]:
    """For each cause with that code: its rows' ids, and their detail."""
    for stored in pc.unique(faults["cause"]).to_pylist():
        if (cause := stored_cause(stored)).code == code:
            own = faults.select([ROW_ID, "details"]).filter(pc.equal(faults["cause"], stored))
            place = json.loads(stored)[1].index(detail)
            yield cause, arrays.as_index(own[ROW_ID]), arrays.whole(pc.list_element(own["details"], place))
