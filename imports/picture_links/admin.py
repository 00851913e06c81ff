"""What a job's page says about its links, and the download of the broken ones."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from imports.accounts.scoped_admin import ScopedAdmin
from imports.files.downloads import csv_attachment
from imports.jobs.admin import JobAdmin
from imports.jobs.models import Job
from imports.picture_links.collecting import checked_columns
from imports.picture_links.models import Link, LinkCheck
from transformations.writers.downloads import rows_as_csv

SHOWN = 20


def _broken(job: Job) -> QuerySet[Link]:
    return Link.objects.filter(checks__job=job, check_at=None).exclude(problem="").order_by("pk")


def _page_part(job: Job) -> dict[str, Any]:
    if job.rows_output is None or not checked_columns(job):
        return {}
    check = LinkCheck.objects.filter(job=job).first()
    if check is None or check.collected_from != job.results_folder:
        return {"link_check": {"is_starting": True}} if check or job.events.filter(reactions__isnull=False) else {}
    counts = check.links.aggregate(all=Count("pk"), checked=Count("pk", filter=Q(check_at=None)))
    broken = _broken(job)
    return {"link_check": counts | {"left_out": check.left_out, "broken": broken.count(), "first": broken[:SHOWN]}}


def _routes(jobs: ScopedAdmin) -> list[URLPattern]:
    def download(request: HttpRequest, pk: int) -> StreamingHttpResponse:
        rows = list(_broken(jobs.get_or_404(request, pk)).values_list("url", "problem"))
        return csv_attachment(rows_as_csv([_("Link"), _("Reason")], rows), f"broken-links-{pk}.csv")

    return [path("<int:pk>/broken-links/", jobs.admin_site.admin_view(download), name="jobs_job_broken_links")]


JobAdmin.page_parts.append(_page_part)
JobAdmin.routes.append(_routes)
