"""Sets of changes that a person has decided, and the waiting changes that they name."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.row_groups import open_parquet, write_arrow
from transformations.table.supplied import SEPARATOR, is_among
from transformations.table.table import Table

REMEMBERED = 1_000_000  # of a supplier's declined changes, the latest
Decisions = Text | Iterable[str]


def pack(decisions: Text) -> bytes:
    packed = io.BytesIO()
    write_arrow(pa.table({"decision": decisions.slice(max(len(decisions) - REMEMBERED, 0))}), packed)
    return packed.getvalue()


def unpack(packs: Iterable[bytes | memoryview]) -> Text:
    parts = [arrays.whole(open_parquet(io.BytesIO(each)).read()["decision"]) for each in packs]
    return arrays.concat([arrays.texts([]), *parts])


def joined(earlier: Text, later: Text) -> Text:
    return arrays.concat([without(earlier, later), later])


def without(decisions: Text, others: Text) -> Text:
    return arrays.kept(decisions, ~is_among(decisions, others))


def decisions_in(waiting: Table) -> Text:
    """One for each article, although it has a row for each guard that it trips."""
    return pc.unique(arrays.whole(waiting.columns["decision"].text))


def named(waiting: Table, decisions: Decisions, is_named: bool = True) -> Table:
    text = decisions if isinstance(decisions, pa.Array | pa.ChunkedArray) else arrays.texts(list(decisions))
    return waiting.keep(is_among(waiting.columns["decision"].text, text) == is_named)


def of_job(waiting: Table, job: int) -> Table:
    return waiting.keep(arrays.as_mask(pc.equal(waiting.columns["job"].text, str(job))))


def articles_by_job(waiting: Table) -> dict[int, int]:
    rows = pa.table({name: waiting.columns[name].text for name in ("job", "decision")})
    counts = rows.group_by("job", use_threads=False).aggregate([("decision", "count_distinct")]).to_pylist()
    return {int(found["job"]): found["decision_count_distinct"] for found in counts}


def in_rows(waiting: Table, numbers: Sequence[int], sheet: str | None = None) -> Text:
    """The decisions of these rows of the file. Raises Refusal unless each number names exactly one."""
    wanted = arrays.texts([str(number) for number in dict.fromkeys(numbers)])
    rows = waiting.keep(is_among(waiting.columns["row"].text, wanted))
    if sheet is not None:
        rows = rows.keep(arrays.as_mask(pc.equal(rows.columns["sheet"].text, sheet)))
    if len(missing := without(wanted, rows.columns["row"].text)):
        raise Refusal(Message("row_does_not_wait", row=missing[0].as_py()))
    if len(decisions := decisions_in(rows)) > len(wanted):
        raise Refusal(Message("row_in_several_sheets"))
    return decisions


def as_records(waiting: Table, offset: int, limit: int) -> list[dict[str, Any]]:
    rows = waiting.to_arrow().slice(offset, limit).to_pylist()
    return [row | {"key": row["key"].split(SEPARATOR)} for row in rows]
