"""The cells that a pivot's values came from, which are in other rows and columns than they end up in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transformations.table import arrays
from transformations.table.arrays import Index, Text


@dataclass(frozen=True)
class Sources:
    """One entry for each value of one pivoted column."""

    positions: Index  # ascending: the row of the origin that the value went to
    row_numbers: Index
    columns: Text
    values: Text

    @classmethod
    def stacked(cls, parts: Sequence[tuple[Sources, int]]) -> Sources:
        """Each part comes with the position at which its origin starts."""
        return cls(
            np.concatenate([part.positions + start for part, start in parts]),
            np.concatenate([part.row_numbers for part, _ in parts]),
            arrays.concat([part.columns for part, _ in parts]),
            arrays.concat([part.values for part, _ in parts]),
        )

    def all_of(self, position: int) -> range:
        return range(*np.searchsorted(self.positions, [position, position + 1]))

    def first_of(self, positions: Index) -> Index:
        """-1 for a row that has no value."""
        entries = np.searchsorted(self.positions, positions)
        return np.where(np.append(self.positions, -2)[entries] == positions, entries, -1)
