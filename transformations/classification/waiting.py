"""The rows that wait for a category, read from a job's faults: by proposal, and a page at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.classification.assignments import Assignments
from transformations.table import arrays
from transformations.table.arrays import Index
from transformations.table.rejects import ROW_ID, stored_cause
from transformations.table.row_groups import Source, open_parquet
from transformations.table.row_set import RowSet

CODE = "awaits_category"
DETAILS = ("article", "text", "percent", "first", "second", "third", "near", "also_near")  # the first of each fault's


@dataclass(frozen=True)
class Group:
    category: str  # empty for the rows without a proposal
    count: int


@dataclass(frozen=True)
class WaitingRow:
    id: int
    article: str
    text: str
    percent: int
    categories: list[str]
    nearest: list[str]


@dataclass(frozen=True)
class Waiting:
    rows: pa.Table
    column: str  # as the table spells it

    @classmethod
    def in_faults(cls, faults: Source, stage: int) -> Waiting:
        """The file is read a group of rows at a time, since its other faults and details may be many."""
        file, fields = open_parquet(faults, ["cause"]), [ROW_ID, "cause", "details", "step", "column"]
        groups = [[number] for number in range(file.num_row_groups)] or [[]]
        parts = [cls._among_faults(file.read_row_groups(each, fields, use_threads=False), stage) for each in groups]
        return cls(pa.concat_tables([part.rows for part in parts]), max(part.column for part in parts))

    @classmethod
    def _among_faults(cls, table: pa.Table, stage: int) -> Waiting:
        table = table.filter(pc.equal(table["step"], stage))
        causes = table["cause"].combine_chunks()
        is_ours = [stored_cause(cause).code == CODE for cause in causes.dictionary.to_pylist()]
        table = table.filter(pa.array(np.array(is_ours, bool)[arrays.as_index(causes.indices)]))
        rows = {name: pc.list_element(table["details"], place) for place, name in enumerate(DETAILS)}
        rows |= {"id": table[ROW_ID], "percent": rows["percent"].cast(pa.int64())}
        return cls(pa.table(rows), table["column"][0].as_py() if len(table) else "")

    @classmethod
    def filled(cls, given: Assignments, column: str) -> Waiting:
        """Rows that have their category, to be looked through and changed in the same way."""
        rows = dict.fromkeys(DETAILS, arrays.repeated("", len(given)))
        rows |= {"article": given.articles, "text": given.texts, "first": given.categories}
        return cls(pa.table(rows | {"id": given.numbers("id"), "percent": np.zeros(len(given), np.int64)}), column)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ids(self) -> RowSet:
        return RowSet.of(self._ids)

    def among(self, rows: RowSet) -> Waiting:
        is_among = np.isin(self._ids, rows.ids)
        return self if is_among.all() else replace(self, rows=self.rows.filter(pa.array(is_among)))

    def without(self, decided: Iterable[RowSet]) -> Waiting:
        return self.among(self.ids.without(decided))

    def proposed(self, category: str) -> Waiting:
        return replace(self, rows=self.rows.filter(pc.equal(self.rows["first"], category)))

    def containing(self, words: Sequence[str]) -> Waiting:
        rows = self.rows
        for word in words:
            rows = rows.filter(pc.match_substring(rows["text"], word, ignore_case=True))
        return replace(self, rows=rows)

    def counts(self) -> dict[str, int]:
        """By proposal."""
        return {each["values"]: each["counts"] for each in self.rows["first"].value_counts().to_pylist()}

    def groups(self, in_order_of: Waiting) -> list[Group]:
        """The largest first, and last the rows without a proposal. Deciding some rows moves no group."""
        counts, at_first = self.counts(), in_order_of.counts()
        return [
            Group(name, counts[name]) for name in sorted(counts, key=lambda name: (not name, -at_first[name], name))
        ]

    def page(self, offset: int, limit: int) -> list[WaitingRow]:
        """The least sure first: whoever finds those right can confirm the rest."""
        order = pc.sort_indices(self.rows, [("percent", "ascending"), ("id", "ascending")])
        return [
            WaitingRow(
                row["id"],
                row["article"].replace("\x1f", " / "),
                row["text"],
                row["percent"],
                [row[name] for name in ("first", "second", "third") if row[name]],
                [row[name] for name in ("near", "also_near") if row[name]],
            )
            for row in self.rows.take(order.slice(offset, limit)).to_pylist()
        ]

    def as_assignments(self, category: str) -> Assignments:
        return Assignments.of(self._ids, self.rows["article"], self.rows["text"], arrays.repeated(category, len(self)))

    @property
    def _ids(self) -> Index:
        return arrays.as_index(self.rows["id"])
