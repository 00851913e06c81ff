"""One delivery through a link: its progress, and the rows that the supplier is to correct."""

import re
from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from imports.deliveries.links.correcting import correct
from imports.deliveries.links.gate import Visit, through_link
from imports.deliveries.links.rejected import Rejected, has_rows, opened, rejected_workbook
from imports.deliveries.links.standing import Standing, deliveries_of, under_way
from imports.deliveries.links.views import FileForm, as_download, reasons_in, upload
from imports.jobs.models import Channel, Job, Status
from imports.review.rejected import key_of
from transformations.for_suppliers.corrections_workbook import Typed, rows_that_fit
from transformations.for_suppliers.marks import CORRECTIONS, mark_of
from transformations.for_suppliers.own_rows import OwnRow

ROWS_A_PAGE = 20
ONE_LINE = 32  # characters, on a phone
INPUTS_A_ROW, CELLS_A_ROW = 45, 60  # Django takes 1,000 fields in a form
INPUT = re.compile("(-?[0-9]{1,10}):([0-9a-f]{16}|out)")


def _job(visit: Visit, job_id: int) -> Job:
    return get_object_or_404(deliveries_of(visit.supplier), pk=job_id)


@through_link("GET", "POST")
def delivery(visit: Visit, job_id: int) -> HttpResponse:
    job, posted = _job(visit, job_id), visit.request.POST
    if visit.request.method != "POST" or not has_rows(job):
        return _page(visit, job)
    with opened(job) as rejected:
        typed = _typed(posted, rejected)
    seen = int(posted["seen"]) if re.fullmatch("[0-9]{1,18}", posted.get("seen", "")) else 0
    try:
        is_new = correct(job, typed, seen, Channel.LINK)
    except ValidationError as error:
        return _page(visit, _job(visit, job_id), errors=reasons_in(error, visit), typed=typed)
    return redirect(visit.url("delivery", job.pk) + ("" if is_new else "?unchanged"))


@through_link("GET", "POST", is_transfer=True)
def workbook(visit: Visit, job_id: int) -> HttpResponse:
    job, request = _job(visit, job_id), visit.request
    if request.method != "POST":
        if (content := rejected_workbook(job)) is None:
            raise Http404
        return as_download(content, _("rows-to-correct"))
    form = FileForm(request.POST, request.FILES)
    if form.is_valid() and getattr(mark_of(form.cleaned_data["file"]), "kind", None) != CORRECTIONS:
        other = _("This is not the workbook from this page, saved as .xlsx. Upload a whole file on the first page.")
        form.add_error(None, other)
    return upload(visit, form) or _page(visit, job, form=form)


@through_link("GET")
def progress(visit: Visit, job_id: int) -> HttpResponse:
    """Without the job's own label, which names steps."""
    running = under_way(_job(visit, job_id))
    return JsonResponse(
        {"status": running.status, "progress": running.progress} if running else {"status": Status.DONE}
    )


def _typed(posted: QueryDict, rejected: Rejected) -> dict[int, Typed]:
    columns, typed = {key_of(name): name for name in rejected.rows.labels}, defaultdict[int, Typed](Typed)
    for found in filter(None, map(INPUT.fullmatch, posted)):
        if found[2] == "out":
            typed[int(found[1])].is_left_out = True
        elif found[2] in columns:
            typed[int(found[1])].values[columns[found[2]]] = str(posted[found[0]])
    return typed


def _page(visit: Visit, job: Job, typed: dict[int, Typed] | None = None, **context: Any) -> HttpResponse:
    context = {"form": FileForm(), "is_unchanged": "unchanged" in visit.request.GET, **context}
    if not has_rows(job) or not job.rows_rejected or (under_way(job) and not typed):
        return visit.page("delivery", delivery=Standing.of(job, 0), **context)
    with opened(job) as rejected:
        count = len(rejected.rows)
        page = Paginator(range(count), ROWS_A_PAGE).get_page(visit.request.GET.get("page"))
        rows = rejected.page((page.number - 1) * ROWS_A_PAGE, ROWS_A_PAGE)
    fitting = rows_that_fit(len(rejected.rows.labels))
    return visit.page(
        "delivery",
        delivery=Standing.of(job, count),
        rows=[_card(row, rejected, (typed or {}).get(row.id, Typed())) for row in rows],
        page=page,
        seen=rejected.seen,
        in_workbook=fitting if fitting < count else None,
        is_stuck=not typed and job.corrections.waiting().filter(by_supplier=True, undone_at=None).exists(),
        **context,
    )


def _card(row: OwnRow, rejected: Rejected, typed: Typed) -> dict[str, Any]:
    labels, values = rejected.rows.labels, row.values
    inputs = [(f"{row.id}:{key_of(name)}", labels[name], typed.values.get(name, values[name])) for name in row.faulty]
    return {
        "id": row.id,
        "sheet": row.sheet,
        "number": row.number,
        "article": " ".join(values.get(name, "") for name in dict.fromkeys(rejected.rows.key_columns)).strip(),
        "reasons": [str(reason.translated(_)) for reason in row.reasons],
        "inputs": [(*each, "\n" in each[2] or len(each[2]) > ONE_LINE) for each in inputs[:INPUTS_A_ROW]],
        "others": [(labels[name], value) for name, value in values.items() if value and name not in row.faulty][
            :CELLS_A_ROW
        ],
        "is_left_out": typed.is_left_out or row.id in rejected.left_out,
    }
