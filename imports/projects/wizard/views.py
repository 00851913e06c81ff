"""The wizard's pages. They hand files and choices to a worker, and show what it found."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability, may, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from imports.projects.runs import ProjectRun
from imports.projects.wizard.forms import FinishForm, StartForm
from imports.projects.wizard.lists import ListFinishForm, list_to_set_up
from imports.projects.wizard.proposals import Proposal
from transformations import ConfigError
from transformations.options.parsing import parse_json

TITLE = gettext_lazy("File Format wizard")


class WizardViews:
    def __init__(self, admin: ScopedAdmin) -> None:
        self.admin = admin

    def urls(self) -> list[URLPattern]:
        views: dict[str, tuple[str, Callable[..., HttpResponse]]] = {
            "wizard_start": ("wizard/", self.start),
            "wizard_for_list": ("wizard/list/<int:pk>/", self.start),
            "wizard_from_job": ("<int:pk>/wizard/", require_POST(self.start_from_job)),
            "wizard": ("wizard/<int:pk>/", self.page),
            "wizard_try": ("wizard/<int:pk>/try/", require_POST(self.try_choices)),
            "wizard_proposal": ("wizard/<int:pk>/proposal/", self.proposal),
        }
        return [path(route, self.admin.admin_site.admin_view(view), name=name) for name, (route, view) in views.items()]

    def start(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        master_list = None if pk is None else list_to_set_up(request.user, pk)
        if not may(request.user, Ability.WORK):
            raise PermissionDenied
        posted = (request.POST, request.FILES) if request.method == "POST" else ()
        form = StartForm(*posted, user=request.user, master_list=master_list)
        if job := form.submit():
            return redirect("admin:wizard", job.pk)
        context = self.admin.page_context(request, str(TITLE), form=form, master_list=master_list)
        return TemplateResponse(request, "admin/wizard/start.html", context)

    def start_from_job(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = self.admin.get_or_404(request, pk, Ability.WORK)
        if job.kind != ProjectRun.kind:
            raise Http404
        start = submit(Proposal(project=job.project_id), job.uploads, job.organization, request.user)
        return redirect("admin:wizard", start.pk)

    def page(self, request: HttpRequest, pk: int) -> HttpResponse:
        start = _wizard_job(request, pk, subject=None)
        if (list_id := start.request_as(Proposal).master_list) is not None:
            return self._page_for_list(request, start, list_to_set_up(request.user, list_id))
        form = FinishForm(request.POST if request.method == "POST" else None, start=start, user=request.user)
        saved, job = form.finish()
        if saved:
            log = self.admin.log_change if saved == form.already_fits else self.admin.log_addition
            log(request, saved, str(TITLE))
            message = _("Saved “{name}”. Uploads that fit it are now read with it.")
            self.admin.message_user(request, message.format(name=saved), "success")
        if saved or job:
            return redirect(job or "admin:files_inputformat_changelist")
        return self._shown(request, start, form=form)

    def _page_for_list(self, request: HttpRequest, start: Job, master_list: MasterDataList) -> HttpResponse:
        form = ListFinishForm(request.POST if request.method == "POST" else None)
        if not form.finish(start, master_list.pk):
            return self._shown(request, start, form=form, master_list=master_list)
        text = _("The list now reads its files this way. Next, give the file as a sample below to map its columns.")
        self.admin.message_user(request, text, "success")
        return redirect("admin:masterdata_masterdatalist_change", master_list.pk)

    def _shown(self, request: HttpRequest, start: Job, **parts: Any) -> HttpResponse:
        context = self.admin.page_context(request, str(TITLE), **wizard_context(request, start), **parts)
        return TemplateResponse(request, "admin/wizard/wizard.html", context)

    def try_choices(self, request: HttpRequest, pk: int) -> HttpResponse:
        start = _wizard_job(request, pk, subject=None)
        try:
            proposal = Proposal(choices=parse_json(request.POST.get("choices", "")))
            job = submit(proposal, [], start.organization, request.user, subject=start)
        except ConfigError as error:
            return JsonResponse({"error": str(error)}, status=400)
        except ValidationError as error:
            return JsonResponse({"error": " ".join(error.messages)}, status=400)
        return JsonResponse(_addresses(job), status=202)

    def proposal(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = _wizard_job(request, pk)
        if proposal := job.report.get("proposal"):
            asked = {"questions": proposal.get("questions"), "can_answer": True}
            proposal["questions_html"] = render_to_string("admin/questions/questions.html", asked)
        return JsonResponse({"proposal": proposal, "error": job.error})


def wizard_context(request: HttpRequest, start: Job) -> dict[str, Any]:
    """What wizard.html needs, apart from its last form."""
    # The address names the latest proposal, so that reloading the page loses no choice.
    latest = request.GET.get("proposal", "")[:18]
    shown = _wizard_jobs(request).filter(pk=latest, subject=start).first() if latest.isdecimal() else None
    return {"start": start, "addresses": _addresses(shown or start), "is_nav_sidebar_enabled": False}


def _wizard_jobs(request: HttpRequest) -> QuerySet[Job]:
    return scoped(Job.objects.filter(kind=Proposal.kind).defer(*Job.BULKY), request.user)


def _wizard_job(request: HttpRequest, pk: int, **conditions: None) -> Job:
    job = _wizard_jobs(request).filter(pk=pk, **conditions).first()
    if job is None:
        raise Http404
    if not may(request.user, Ability.WORK, job.organization_id):
        raise PermissionDenied
    return job


def _addresses(job: Job) -> dict[str, int | str]:
    return {
        "id": job.pk,
        "progress": reverse("admin:jobs_job_progress", args=[job.pk]),
        "proposal": reverse("admin:wizard_proposal", args=[job.pk]),
    }
