"""Whether a row's figure is the sum of other rows."""

from __future__ import annotations

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.readers.cell_kinds import Kind, kind_of
from transformations.readers.odd_rows.body import Body, Cells
from transformations.table import arrays
from transformations.table.arrays import Text

OUTER_GROUPS = 200  # how many subtotals a total may span, short of the whole table


class Sums:
    """Running sums of each column of figures, without the suspects, under both decimal marks."""

    def __init__(self, body: Body, suspects: list[int]) -> None:
        self.body, self.suspects, self.articles = body, body.mask(suspects), list[int]()
        self.starts = [0]
        self.figures = cache(self._figures)

    def is_article(self, position: int) -> None:
        self.starts.pop()
        self.articles.append(position)

    def rows_added_up(self, position: int, cells: Cells) -> int:
        """How many rows one of this row's figures is the sum of; 0 if none is a sum. Rows come in their order."""
        starts = np.array([0, *self.starts[-OUTER_GROUPS:]])
        self.starts.append(position + 1)
        most = 0
        for column in (n for n, cell in enumerate(cells) if kind_of(cell) is Kind.FIGURE):
            for mark in ".,":
                values, sums, counts = self.figures(column, mark)
                # A group starts at the top, below an earlier total, or below a row with no figure.
                groups = np.append(starts, self._run_start(values, position))
                extra = [row for row in self.articles[-OUTER_GROUPS:] if not np.isnan(values[row])]
                found = sums[position] - sums[groups] + sum(values[row] * (groups <= row) for row in extra)
                added = counts[position] - counts[groups] + sum((groups <= row) * 1 for row in extra)
                if not counts[position]:  # a total may stand above its rows
                    found, added = sums[-1:], counts[-1:]
                right = np.isclose(found, values[position], rtol=1e-10, atol=0.0051) & (values[position] != 0)
                most = max(most, int(added[right].max(initial=0)))
        return most

    @staticmethod
    def _run_start(values: NDArray[np.float64], position: int) -> int:
        start = max(position - 1_000, 0)
        return start + int(np.flatnonzero(np.isnan(values[start:position])).max(initial=-1)) + 1

    def _figures(self, column: int, mark: str) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int64]]:
        values = _as_floats(self.body.texts[column], mark)
        counted = ~np.isnan(values) & ~self.suspects
        return values, np.append(0, np.cumsum(np.where(counted, values, 0))), np.append(0, np.cumsum(counted))


def _as_floats(text: Text, mark: str) -> NDArray[np.float64]:
    """NaN for what is no number with this decimal mark. Close enough to prove a sum, and never written out."""

    def parsed(values: Text) -> Text:
        bare = pc.replace_substring_regex(values, r"[€$£\s\x{a0}\x{202f}']|EUR|USD|GBP|CHF|[.,]-$", "")
        group = "," if mark == "." else "."
        valid = pc.match_substring_regex(
            bare, rf"^-?(?:[0-9]+|[0-9]{{1,3}}(?:[{group}][0-9]{{3}})+)(?:[{mark}][0-9]+)?$"
        )
        plain = pc.replace_substring(pc.replace_substring(bare, group, ""), mark, ".")
        return pc.if_else(valid, plain, "nan").cast(pa.float64())

    return np.asarray(arrays.on_distinct(text, parsed).to_numpy(zero_copy_only=False))
