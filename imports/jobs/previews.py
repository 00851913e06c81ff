"""The pages of output and rejected rows that a job's page shows."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from imports.jobs import results
from imports.jobs.models import Job

ROWS_A_PAGE = 20
MAX_COLUMNS = 200  # a browser stalls on thousands; the downloads have them all
MAX_CHARACTERS = 500
REJECTED_HEADINGS = {"_sheet": _("Sheet"), "_row": _("Row"), "_reason": _("Reason")}


@dataclass
class Preview:
    table: str
    columns: list[str]
    rows: list[list[str]]
    hidden_columns: int
    ids: list[int]
    page: Page

    @property
    def rows_by_id(self) -> list[tuple[int, list[str]]]:
        return list(zip(self.ids, self.rows, strict=True))


def previews(job: Job, query: QueryDict) -> dict[str, Preview]:
    """By table name. `?output=3` asks for the output's third page."""
    counts = {"output": job.rows_output, "rejected": job.rows_rejected}
    return {table: _preview(job, table, count, query) for table, count in counts.items() if count}


def _preview(job: Job, table: str, count: int, query: QueryDict) -> Preview:
    page, offset = page_of(count, query.get(table))
    found = results.read_page(job, table, offset, ROWS_A_PAGE)
    headings = REJECTED_HEADINGS if table == "rejected" else {}
    return Preview(
        table=table,
        columns=[shortened(headings.get(column, column)) for column in found.columns[:MAX_COLUMNS]],
        rows=[[shortened(cell) for cell in row[:MAX_COLUMNS]] for row in found.rows],
        hidden_columns=max(len(found.columns) - MAX_COLUMNS, 0),
        ids=found.ids,
        page=page,
    )


def page_of(count: int, number: str | None) -> tuple[Page, int]:
    """For rows that are kept in a file: the page, and the offset to read it from."""
    page = Paginator(range(count), ROWS_A_PAGE).get_page(number)
    return page, (page.number - 1) * ROWS_A_PAGE


def shortened(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
