"""What the review page shows: the causes, a page of rejected rows, and a page of corrections."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from imports.jobs.models import Job
from imports.jobs.previews import MAX_COLUMNS, ROWS_A_PAGE, page_of, shortened, shown_positions
from imports.review.models import Correction
from imports.review.rejected import Cell, cause_key, cells_of, corrections_by_row, open_review, other_cells
from transformations.review.rejected_rows import ReviewRow


@dataclass(frozen=True)
class GridRow:
    id: int
    sheet: str
    number: int
    cells: list[Cell]
    supplied: list[tuple[str, bool]]  # each value, and whether it is at fault
    drop: Correction | None

    @property
    def can_be_fixed(self) -> bool:
        return not self.drop and all(cell.fault.column is not None for cell in self.cells)


def grid(job: Job, query: QueryDict) -> dict[str, Any]:
    causes = [{**listed, "key": cause_key(listed["cause"])} for listed in job.report["causes"]]
    cause = next((listed for listed in causes if listed["key"] == query.get("cause")), None)
    cause = causes[0] if len(causes) == 1 else cause
    page, offset = page_of(cause["count"] if cause else job.rows_rejected or 0, query.get("rows"))
    with open_review(job) as review:
        found = review.page(cause["cause"] if cause else None, offset, ROWS_A_PAGE)
    corrections = list(job.corrections.select_related("created_by", "undone_by"))
    by_row = corrections_by_row(corrections, [row.id for row in found.rows])
    opened = next((row for row in found.rows if str(row.id) == query.get("open")), None)
    faulty = {name for row in found.rows for fault in row.faults for name in fault.cells}
    shown = {n: found.columns[n] for n in shown_positions(found.columns, [row.supplied for row in found.rows], faulty)}
    return {
        "opened": opened and opened.id,
        "other_cells": other_cells(job, opened, by_row[opened.id], for_page=True)[:MAX_COLUMNS] if opened else [],
        "seen": corrections[-1].pk if corrections else 0,
        "causes": causes,
        "cause": cause,
        "page": page,
        "columns": list(shown.values()),
        "hidden_columns": len(found.columns) - len(shown),
        "rows": [_row(row, shown, by_row[row.id]) for row in found.rows],
        "log": Paginator(corrections[::-1], ROWS_A_PAGE).get_page(query.get("log")),
    }


def _row(row: ReviewRow, columns: dict[int, str], corrections: list[Correction]) -> GridRow:
    faulty = {name for fault in row.faults for name in fault.cells}
    supplied = [(shortened(row.supplied[position]), name in faulty) for position, name in columns.items()]
    drop = next((other for other in corrections if other.is_drop and not other.undone_at), None)
    return GridRow(row.id, row.sheet, row.row, cells_of(row, corrections), supplied, drop)
