"""What a supplier's job shows on its page: what waits, and its report."""

from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from imports.accounts.language import other_language
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs import workbook_downloads
from imports.jobs.admin import JobAdmin
from imports.jobs.models import Job, Publication
from imports.jobs.workbooks import Workbook
from imports.suppliers.admin.chart import chart
from imports.suppliers.admin.recomputing import current_previews
from imports.suppliers.recomputing import RecomputationPreview
from imports.suppliers.reports import figures_of
from imports.suppliers.versions import version_of
from transformations import Refusal


def on_page(job: Job) -> dict[str, Any]:
    if (figures := figures_of(job)) is None:
        return {}
    for field in figures["fields"]:
        field["chart"] = chart(field["passed_bars"], field["held_bars"])
    is_preview = job.kind == RecomputationPreview.kind
    is_current = is_preview and job.supplier and current_previews([job.supplier], job)
    is_out = job.publication == Publication.PUBLISHED
    return {
        "supplied": {
            "figures": figures,
            "version": version_of(job),
            "is_preview": is_preview,
            "is_outdated": is_preview and not is_current,
            "is_live": is_out and job.supplier and job.supplier.live and job.supplier.live.submission == job.pk,
        }
    }


@require_safe
def download(request: HttpRequest, admin: ScopedAdmin, pk: int) -> HttpResponseBase:
    job = admin.get_or_404(request, pk)
    if not job.results_folder or "articles" not in job.report:
        raise Http404("This job has no report.")
    workbook = Workbook(folder=job.results_folder, table="report", language=other_language())
    saved_as = f"{PurePath(job.name).stem}-report.xlsx"
    try:
        return workbook_downloads.download(request, workbook, job.organization_id, saved_as, job.get_absolute_url())
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(job)


def _routes(admin: ScopedAdmin) -> list[URLPattern]:
    return [path("<int:pk>/report.xlsx", admin.admin_site.admin_view(download), {"admin": admin}, "jobs_job_report")]


JobAdmin.page_parts.append(on_page)
JobAdmin.routes.append(_routes)
