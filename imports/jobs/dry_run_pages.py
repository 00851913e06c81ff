"""The stages of a dry run, as its pages show them."""

from typing import Any

from django.http import HttpRequest
from django.template.response import TemplateResponse

from imports.jobs.first_rows import FIRST_ROWS
from imports.jobs.models import Job


def stages_in(report: dict[str, Any]) -> list[dict[str, Any]]:
    stages = [_with_rows(stage) for stage in report.get("walkthrough", [])]
    for stage, counts in zip(stages, report.get("stages", []), strict=False):
        stage |= counts
    return stages


def first_rows_page(request: HttpRequest, job: Job) -> TemplateResponse:
    found = job.report[FIRST_ROWS]
    context = {"job": job, "count": found["rows"]["read"], "stages": stages_in(found)}
    return TemplateResponse(request, "admin/jobs/dry_run/first_rows.html", context)


def _with_rows(stage: dict[str, Any]) -> dict[str, Any]:
    """The engine gives columns, and a page needs rows."""

    def cell(column: dict[str, Any], row: int) -> dict[str, Any]:
        differs = "differs" in column and column["differs"][row]
        return {"after": column["after"][row], "differs": differs, "before": differs and column["before"][row]}

    rows = [(place, [cell(column, row) for column in stage["columns"]]) for row, place in enumerate(stage["places"])]
    return {**stage, "rows": rows}
