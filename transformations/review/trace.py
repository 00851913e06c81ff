"""What a large job keeps of its stages, so that a cell is explained without running the file again.

The file has a row for each output row, and a column for each earlier value that the output does not hold. Its
metadata is the explanation of any row, with those columns in the places of the values.
"""

from __future__ import annotations

import json
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from transformations.context import READING_STAGE
from transformations.messages.errors import Refusal
from transformations.messages.message import Message, dump, load
from transformations.review.explain import Snapshot, history
from transformations.review.traced_lookups import explained, outlined
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.looked_up import Explains
from transformations.table.packed import packed, unpacked
from transformations.table.parquet import StoredTable
from transformations.table.reference import References
from transformations.table.row_groups import Source, open_parquet, pieces_of, write_arrow
from transformations.table.sparse import Sparse
from transformations.table.table import Origin, Table

TRACED_CELLS = 500_000  # a smaller file is run again in no time
OUTLINE = b"sdm.outline"
COMPARED = 4  # of the columns of one size, for finding a copy
Slot = tuple[str, int]  # "output" or "trace", and a column of that file


class Trace:
    """Give `observe` to `run()`."""

    def __init__(self) -> None:
        self.stages: list[Snapshot] = []

    def observe(self, stage: str, table: Table) -> None:
        self.stages = [*([] if stage is READING_STAGE else self.stages), Snapshot(stage, table)]

    def write(self, output: Table, target: Path) -> None:
        """Only if the output is large, and is that of the run that was observed."""
        if not self.stages or self.stages[-1].rows is not output or len(output) * len(output.columns) < TRACED_CELLS:
            return
        if all(np.isin(output.ids, stage.rows.ids).all() and arrays.ascends(stage.rows.ids) for stage in self.stages):
            slots = _Slots(output)
            outline = {name: slots.outline(name, self.stages) for name in output.columns}
            columns = {str(number): values for number, values in enumerate(slots.stored)}
            write_arrow(packed(columns or {"0": output.ids}, {OUTLINE: json.dumps(dump(outline))}), target)


class _Slots:
    def __init__(self, output: Table) -> None:
        self.output = output
        self.stored: list[Text] = []
        self.by_size: dict[Hashable, list[tuple[Text, Slot]]] = {}
        self.known: dict[int, Any] = {}  # by the identity of what the stages hold
        for number, column in enumerate(output.columns.values()):
            self.known[id(column.text)] = "output", number
            self.by_size.setdefault(_size(column.text), []).append((column.text, ("output", number)))

    def outline(self, name: str, stages: list[Snapshot]) -> dict[str, Any] | None:
        """None for a pivoted value, which only a run can explain."""
        column = self.output.columns[name]
        cells = [(origin, cell) for cell in column.cells for origin in self.output.origins if cell in origin.supplied]
        if any(cell in origin.sources for origin, cell in cells):
            return None
        return {
            "stages": history(stages, name, self._of_stage),
            "sources": [
                {**self._place(origin), "column": cell, "value": self._of_origin(origin, origin.supplied[cell])}
                for origin, cell in cells
            ],
            "lookups": [self._of_lookup(each) for each in column.lookups],
        }

    def _slot(self, values: Text) -> Slot:
        alike = self.by_size.setdefault(_size(values), [])
        for other, slot in alike[-COMPARED:]:
            if _are_equal(other, values):
                return slot
        alike.append((values, slot := ("trace", len(self.stored))))
        self.stored.append(values)
        return slot

    def _of_stage(self, table: Table, text: Text) -> Slot:
        if id(text) not in self.known:
            if id(table) not in self.known:
                self.known[id(table)] = np.isin(table.ids, self.output.ids)
            self.known[id(text)] = self._slot(arrays.kept(text, self.known[id(table)]))
        return self.known[id(text)]

    def _of_origin(self, origin: Origin, text: Text) -> Slot:
        if id(text) in self.known and len(text) == len(origin.index) and arrays.counts_up(origin.index):
            return self.known[id(text)]
        return self._slot(Column(text).take(origin.index).text)

    def _place(self, origin: Origin) -> dict[str, Any]:
        if id(origin) not in self.known:
            sheets, numbers = Table({}, self.output.ids, (origin,)).locate(np.arange(len(self.output)))
            rows = pa.array(numbers, mask=origin.index < 0)
            sheet = self._slot(sheets) if len(origin.sheets) > 1 else origin.sheets[0]
            self.known[id(origin)] = {"sheet": sheet, "row": self._slot(rows)}
        return self.known[id(origin)]

    def _of_lookup(self, lookup: Explains) -> dict[str, Any]:
        if id(lookup) not in self.known:
            self.known[id(lookup)] = outlined(lookup, self.output.ids, self._slot)
        return self.known[id(lookup)]


def _size(values: Text) -> Hashable:
    """Thousands of features have much the same size, but each fills other rows."""
    return (values.nbytes, hash(values.rows.tobytes())) if isinstance(values, Sparse) else values.nbytes


def _are_equal(one: Text, other: Text) -> bool:
    if isinstance(one, Sparse) and isinstance(other, Sparse):
        return one == other
    return bool(pa.chunked_array(arrays.chunks(one)).equals(pa.chunked_array(arrays.chunks(other))))


def explain_traced(
    trace: Source, output: Source, row_id: int, references: References | None = None
) -> dict[str, dict[str, Any] | None]:
    """As `explain_row`, with None for the cells that the trace does not cover. A placed category needs `references`."""
    stored, file = StoredTable(output), open_parquet(trace)
    if not len(position := np.flatnonzero(stored.ids() == row_id)):
        raise Refusal(Message("row_not_in_output"))
    values = {
        "output": [column.text for column in stored.take(position).columns.values()],
        "trace": list(unpacked(next(pieces_of(file, position))).values()),
    }

    def filled(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: filled(value) for name, value in part.items()}
        if isinstance(part, list):
            is_slot = part and isinstance(part[0], str)
            return values[part[0]][part[1]][0].as_py() if is_slot else [filled(each) for each in part]
        return part

    cells: dict[str, dict[str, Any] | None] = filled(load(json.loads(file.schema_arrow.metadata[OUTLINE])))
    return {name: cell and _completed(cell, references) for name, cell in cells.items()}


def _completed(cell: dict[str, Any], references: References | None) -> dict[str, Any] | None:
    if (lookups := explained(cell["lookups"], references)) is None:
        return None
    return cell | {"sources": [source for source in cell["sources"] if source["row"] is not None], "lookups": lookups}
