"""Prepares rows from a version's files for a page."""

from collections.abc import Callable
from typing import IO, Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from imports.jobs.previews import shown_positions
from transformations.versions.changes import read_changes

ROWS_A_PAGE = 50
Found = TypeVar("Found")


def paged(
    request: HttpRequest, read: Callable[[int, int], Found], total_of: Callable[[Found], int]
) -> tuple[Found, Page]:
    """`read(offset, limit)` is a search that also counts, so it runs twice only for a page past the end."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 12 else 1
    found = read((number - 1) * ROWS_A_PAGE, ROWS_A_PAGE)
    page = Paginator(range(total_of(found)), ROWS_A_PAGE).get_page(number)
    return (found if page.number == number else read((page.number - 1) * ROWS_A_PAGE, ROWS_A_PAGE)), page


def changes_table(file: IO[bytes], kind: str | None, offset: int, limit: int) -> dict[str, Any]:
    """What parts/changes_table.html shows."""
    found = read_changes(file, kind, offset, limit)
    olds = zip(found.columns, *(change.old for change in found.changes), strict=True)
    differing = {name for name, *cells in olds if any(cell is not None for cell in cells)}
    shown = shown_positions(found.columns, [change.values for change in found.changes], differing)
    rows = [(change.kind, [(change.old[n], change.values[n]) for n in shown]) for change in found.changes]
    columns, hidden = [found.columns[n] for n in shown], len(found.columns) - len(shown)
    return {"columns": columns, "hidden_columns": hidden, "rows": rows, "total": found.total}
