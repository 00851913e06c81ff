"""Corrections of cells that steps made, which a supplier's stored values cannot show.

They are kept beside those values, and hold for as long as the steps make the same wrong value again.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column

FIXED = "~"  # in front of the column's name; a cell has the wrong and the right value, with `BETWEEN` them
BETWEEN = "\x1e"


@dataclass
class LaterFixes:
    by_column: dict[str, dict[int, str]] = field(default_factory=dict)  # the cells, by their rows' ids

    def load(self, name: str, ids: Index, stored: Column) -> None:
        rows = arrays.filled(stored.text)
        cells = zip(ids[rows].tolist(), arrays.kept(stored.text, rows).to_pylist(), strict=True)
        self.by_column[name.removeprefix(FIXED)] = dict(cells)

    def edits(self, name: str, ids: Index, made: Text, given: Mapping[int, str]) -> dict[int, str]:
        """Those that are given, which it notes, and the kept ones that still hold."""
        if not given and name not in self.by_column:
            return {}
        kept, edits = self.by_column.setdefault(name, {}), {}
        rows = np.isin(ids, [*kept, *given])
        for row, value in zip(ids[rows].tolist(), arrays.kept(made, rows).to_pylist(), strict=True):
            if row in given:
                kept[row] = value + BETWEEN + given[row]
            if kept[row].startswith(value + BETWEEN):
                edits[row] = kept[row].removeprefix(value + BETWEEN)
        return edits

    def columns(self, ids: Index) -> dict[str, Column]:
        found = {}
        for name, kept in self.by_column.items():
            if (rows := np.isin(ids, list(kept))).any():
                cells = arrays.texts([kept[row] for row in ids[rows].tolist()])
                found[FIXED + name] = Column(arrays.replaced(arrays.repeated("", len(ids)), rows, cells))
        return found
