"""The pages of output and rejected rows that a job's page shows."""

from collections.abc import Collection, Sequence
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
    def title(self) -> str:
        return str(_("Rejected rows") if self.table == "rejected" else _("Output rows"))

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
    shown = shown_positions(found.columns, found.rows)
    return Preview(
        table=table,
        columns=[shortened(headings.get(column, column)) for column in map(found.columns.__getitem__, shown)],
        rows=[[shortened(row[position]) for position in shown] for row in found.rows],
        hidden_columns=len(found.columns) - len(shown),
        ids=found.ids,
        page=page,
    )


def shown_positions(columns: Sequence[str], rows: Sequence[Sequence[str]], needed: Collection[str] = ()) -> list[int]:
    """Of too many columns, such as a catalogue's features, those that these rows fill."""
    if len(columns) <= MAX_COLUMNS:
        return list(range(len(columns)))
    filled = [n for n, (name, *cells) in enumerate(zip(columns, *rows, strict=True)) if name in needed or any(cells)]
    return sorted(sorted(filled, key=lambda position: columns[position] not in needed)[:MAX_COLUMNS])


def page_of(count: int, number: str | None) -> tuple[Page, int]:
    """For rows that are kept in a file: the page, and the offset to read it from."""
    page = Paginator(range(count), ROWS_A_PAGE).get_page(number)
    return page, (page.number - 1) * ROWS_A_PAGE


def shortened(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
