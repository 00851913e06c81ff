"""The pages that lists and suppliers share: deliveries, versions, what each changed, and going back."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from imports.configuration.tabbed_admin import TabbedAdmin
from imports.jobs.models import Job, JobInput
from imports.masterdata.admin.tables import ROWS_A_PAGE, changes_table, paged
from imports.masterdata.versioned import Versioned
from transformations.versions.changes import KINDS


def deliveries(
    admin: TabbedAdmin,
    request: HttpRequest,
    owner: Versioned,
    jobs: QuerySet[Job],
    versions_of: Callable[[Sequence[Job]], QuerySet],
) -> HttpResponse:
    inputs = Prefetch("inputs", JobInput.objects.select_related("upload"))
    jobs = jobs.select_related("created_by").defer(*Job.BULKY).prefetch_related(inputs)
    page = Paginator(jobs, ROWS_A_PAGE).get_page(request.GET.get("page"))
    latest = {version.job_id: version for version in versions_of(list(page)).defer("partitions").order_by("pk")}
    return _render(admin, request, owner, "imports", page=page, rows=[(job, latest.get(job.pk)) for job in page])


def versions(admin: TabbedAdmin, request: HttpRequest, owner: Versioned) -> HttpResponse:
    published = owner.versions.exclude(number=None).select_related("restored_by").defer("partitions")
    page = Paginator(published, ROWS_A_PAGE).get_page(request.GET.get("page"))
    return _render(admin, request, owner, "versions", page=page)


def changes(admin: TabbedAdmin, request: HttpRequest, owner: Versioned, version_id: int) -> HttpResponse:
    version = get_object_or_404(owner.versions, pk=version_id)
    kind = request.GET["kind"] if request.GET.get("kind") in KINDS else None
    with version.open("changes") as file:
        table, page = paged(request, partial(changes_table, file, kind), itemgetter("total"))
    shown = {"table": table, "page": page, "kind": kind, "counts": [(name, getattr(version, name)) for name in KINDS]}
    return _render(admin, request, owner, "changes", version=version, tab="versions", **shown)


def go_back(
    restore: Callable[[Any, Any], None], admin: TabbedAdmin, request: HttpRequest, owner: Versioned, version_id: int
) -> HttpResponse:
    version = get_object_or_404(owner.versions.exclude(number=None), pk=version_id)
    try:
        restore(version, request.user)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        admin.log_change(request, owner, f"Made version {version.number} live again.")
        messages.success(request, _("{version} is live again.").format(version=version))
    return redirect(f"admin:{admin.opts.app_label}_{admin.opts.model_name}_versions", owner.pk)


def _render(admin: TabbedAdmin, request: HttpRequest, owner: Versioned, template: str, **context: Any) -> HttpResponse:
    frame = f"admin/{admin.opts.app_label}/{admin.opts.model_name}/frame.html"
    return admin.render(request, owner, template, owner=owner, frame=frame, **context)
