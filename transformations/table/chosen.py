"""Which of people's choices gave each row its value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from transformations.table.arrays import Index


@dataclass(frozen=True, eq=False)
class ChosenFor:
    """Like LookedUp, it goes by the rows' ids."""

    list_name: str
    column: str
    ids: Index
    cells: Index  # for each of `ids`, the number of its distinct cell
    choices_in: Callable[[int], Sequence[tuple[str, str]]]  # that cell's values, each with its option

    def explain(self, row_id: int) -> dict[str, Any] | None:
        chosen = self.choices_in(int(self.cells[self.ids.searchsorted(row_id)]))
        return {"list": self.list_name, "column": self.column, "chosen": list(map(list, chosen))} if chosen else None
