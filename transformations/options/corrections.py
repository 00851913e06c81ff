"""What people changed in review. Corrections replay from the upload, so nothing is ever transformed twice."""

from __future__ import annotations

from functools import cached_property
from typing import Annotated

from pydantic import Field

from transformations.options.parsing import Options

RowId = Annotated[int, Field(gt=-(2**62), lt=2**62)]

TODAY = "today"  # among the conventions


class Edit(Options):
    """A new value for one cell in some rows, in place of the supplier's."""

    rows: list[RowId]
    step: int
    column: str
    value: str


class Corrections(Options):
    edits: list[Edit] = []  # a later edit of a cell replaces an earlier one
    dropped: list[RowId] = []
    conventions: dict[str, list[str]] = {}  # from the first run's report

    @cached_property
    def by_column(self) -> dict[tuple[int, str], dict[int, str]]:
        values: dict[tuple[int, str], dict[int, str]] = {}
        for edit in self.edits:
            values.setdefault((edit.step, edit.column), {}).update(dict.fromkeys(edit.rows, edit.value))
        return values
