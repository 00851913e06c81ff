"""What the set-up adds to other pages: the question on a failed delivery, and making a supplier of a project."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.history.recording import changes_by
from imports.jobs.admin import JobAdmin
from imports.jobs.models import Job
from imports.projects.admin.projects import ProjectAdmin
from imports.projects.layouts.views import posted
from imports.suppliers.onboarding import renames
from imports.suppliers.onboarding.from_project import FromProjectForm
from transformations.messages.message import Message


def _on_job_page(job: Job) -> dict[str, Any]:
    if not job.supplier_id:
        return {}
    return {
        "renamed": renames.open_renames(job),
        "is_unknown_file": job.error_code == "format_does_not_fit" and not job.retries.exists(),
    }


def _answer(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    job = admin.get_or_404(request, pk, Ability.CONFIGURE)
    questions = (job.report.get("renamed") or {}).get("questions", [])
    chosen = {
        question["column"]: candidate["name"]
        for number, question in enumerate(questions)
        for position, candidate in enumerate(question["candidates"])
        if request.POST.get(f"column-{number}") == str(position)
    }
    try:
        with changes_by(request.user, Message("way.answered")):
            successor = renames.answer(job, request.user, chosen)
    except ValidationError as error:
        admin.message_user(request, " ".join(error.messages), messages.ERROR)
        return redirect(job)
    admin.message_user(request, _("This supplier's files may now have either name."), messages.SUCCESS)
    return redirect(successor)


def _make_supplier(admin: ScopedAdmin, request: HttpRequest, pk: int) -> HttpResponse:
    project = admin.get_or_404(request, pk, Ability.CONFIGURE)
    form = FromProjectForm(*posted(request), project=project, user=request.user)
    with changes_by(request.user, Message("way.from_project")):
        if made := form.save():
            admin.message_user(request, _("The supplier is set up. The project stays as it was."), messages.SUCCESS)
            return redirect(made)
    context = admin.page_context(request, _("Turn {name} into a supplier").format(name=project), form=form)
    return TemplateResponse(request, "admin/suppliers/set_up/from_project.html", context)


def _job_routes(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view(require_POST(partial(_answer, admin)))
    return [path("<int:pk>/renamed/", view, name="jobs_job_renamed")]


def _project_routes(admin: ScopedAdmin) -> list[URLPattern]:
    view = admin.admin_site.admin_view(partial(_make_supplier, admin))
    return [path("<int:pk>/as-supplier/", view, name="jobs_project_as_supplier")]


JobAdmin.page_parts.append(_on_job_page)
JobAdmin.routes.append(_job_routes)
ProjectAdmin.routes.append(_project_routes)
