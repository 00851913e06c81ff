"""The pages that start a project from a layout."""

from functools import partial

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs.models import Job, Status
from imports.projects.layouts.forms import FieldsForm, StartForm
from imports.projects.layouts.proposals import LayoutProposal
from imports.projects.models import Project
from transformations.suggest.new_layouts import ARTICLE_FIELDS


def layout_urls(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view
    return [
        path("layout/", view(partial(_start, admin)), name="jobs_project_layout"),
        path("layout/<int:pk>/", view(partial(_confirm, admin)), name="jobs_project_layout_fields"),
    ]


def proposal_or_404(request: HttpRequest, kind: str, pk: int) -> Job:
    """A job that proposes a configuration, for someone who may save that."""
    job: Job = get_object_or_404(scoped(Job.objects.filter(kind=kind), request.user), pk=pk)
    if not may(request.user, Ability.CONFIGURE, job.organization_id):
        raise PermissionDenied
    return job


def posted(request: HttpRequest) -> tuple[object, ...]:
    return (request.POST, request.FILES) if request.method == "POST" else ()


def _start(admin: ScopedAdmin, request: HttpRequest) -> HttpResponse:
    if not admin.has_add_permission(request):
        raise PermissionDenied
    form = StartForm(*posted(request), user=request.user)
    made = form.submit()
    if isinstance(made, Job):
        return redirect("admin:jobs_project_layout_fields", made.pk)
    if made:
        return _created(admin, request, made)
    context = admin.page_context(request, _("Define your layout"), form=form, ready_made=ARTICLE_FIELDS)
    return TemplateResponse(request, "admin/jobs/project/layout.html", context)


def _confirm(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    job = proposal_or_404(request, LayoutProposal.kind, pk)
    form = FieldsForm(*posted(request), job=job) if job.status == Status.DONE else None
    if form and (project := form.save()):
        return _created(admin, request, project)
    context = admin.page_context(request, _("The fields of {file}").format(file=job.name), job=job, form=form)
    return TemplateResponse(request, "admin/jobs/project/layout_fields.html", context)


def _created(admin: ScopedAdmin, request: HttpRequest, project: Project) -> HttpResponse:
    text = _('Created “{}”, with the fields, the key and the guards below. Next, <a href="{}">set up a supplier</a>.')
    address = f"{reverse('admin:suppliers_supplier_set_up')}?project={project.pk}"
    admin.message_user(request, format_html(text, project, address), "success")
    return redirect("admin:jobs_project_change", project.pk)
