"""Admin pages for jobs: the list, and a job's page with its actions and downloads. Other apps add to them."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.jobs import actions, failures, results, turns
from imports.jobs.first_rows import has_first_rows
from imports.jobs.models import Job
from imports.jobs.previews import previews
from imports.jobs.requests import kinds_with
from transformations.messages.errors import Refusal

# It raises ValidationError if the job is not in a state for it, and may return another job to go to.
Action = Callable[[Job, Any], Job | None]


@admin.register(Job)
class JobAdmin(ScopedAdmin):
    change_ability = Ability.WORK
    list_display = ["file", "status_label", "output", "rejected", "submitted"]
    list_display_links = None
    list_select_related = ["organization"]
    list_filter = ["status", "project", "master_list", "organization", "created_at"]
    search_fields = ["name", "target_name"]
    list_per_page = 50

    # The apps above this one add their buttons, their addresses, and what they show on a job's page.
    job_actions: ClassVar[dict[str, Action]] = {
        "cancel": actions.cancel,
        "retry": actions.retry,
        "accept": actions.accept,
        "dismiss": failures.dismiss,
    }
    routes: ClassVar[list[Callable[[ScopedAdmin], list[URLPattern]]]] = []
    page_parts: ClassVar[list[Callable[[Job], dict[str, Any]]]] = []

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        jobs = super().get_queryset(request).defer(*Job.BULKY)
        page = request.resolver_match and request.resolver_match.url_name
        if page == "jobs_job_changelist":
            return jobs.exclude(kind__in=kinds_with(is_short_lived=True))
        return jobs if page == "jobs_job_progress" else jobs.filter(kind__in=kinds_with(has_page=True))

    @admin.display(description=gettext_lazy("File"), ordering="name")
    def file(self, job: Job) -> str:
        markup = '<a href="{}"><b>{}</b></a><div class="sdm-hint">{} · {} · {}</div>'
        number = _("Job {number}").format(number=job.pk)
        return format_html(markup, job.get_absolute_url(), job.name, number, job.target_name, job.organization)

    @admin.display(description=gettext_lazy("Submitted"), ordering="created_at")
    def submitted(self, job: Job) -> str:
        return date_format(localtime(job.created_at), "DATETIME_FORMAT")

    @admin.display(description=gettext_lazy("Status"), ordering="status")
    def status_label(self, job: Job) -> str:
        return format_html('<span class="sdm-status sdm-{}">{}</span>', job.status, job.get_status_display())

    @admin.display(description=gettext_lazy("Output"), ordering="rows_output")
    def output(self, job: Job) -> str | None:
        return None if job.rows_output is None else intcomma(job.rows_output)

    @admin.display(description=gettext_lazy("Rejected"), ordering="rows_rejected")
    def rejected(self, job: Job) -> str | None:
        return None if job.rows_rejected is None else intcomma(job.rows_rejected)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/progress/", view(self.progress_view), name="jobs_job_progress"),
            path("<int:pk>/download/<str:name>/", view(self.download_view), name="jobs_job_download"),
            path("<int:pk>/upload/<int:upload_id>/", view(self.upload_download_view), name="jobs_job_upload"),
            *(
                path(f"<int:pk>/{name}/", view(require_POST(self.action_view)), {"action": name}, f"jobs_job_{name}")
                for name in self.job_actions
            ),
            *(route for routes in self.routes for route in routes(self)),
            *(route for route in super().get_urls() if route.name != "jobs_job_add"),  # a delivery makes a job
        ]

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        job = self.get_or_404(request, object_id)
        if job.subject_id:
            return redirect("admin:jobs_job_review", job.subject_id)
        context = self.page_context(
            request,
            str(job),
            job=job,
            label=turns.labels([job])[job.pk],
            status_label=self.status_label(job),
            may_work=self.allows(request, Ability.WORK, job),
            may_configure=self.allows(request, Ability.CONFIGURE, job),
            custom_outputs=results.custom_outputs(job),
            previews=previews(job, request.GET),
            latest_retry=job.retries.only("name").first(),
            **{name: shown for part in self.page_parts for name, shown in part(job).items()},
        )
        return TemplateResponse(request, "admin/jobs/job/job.html", context)

    def progress_view(self, request: HttpRequest, pk: int) -> JsonResponse:
        job = self.get_or_404(request, pk)
        if "stale" in request.GET:
            return JsonResponse({"is_stale": job.request.is_stale(job)})
        state = {"status": job.status, "progress": job.progress, "label": turns.labels([job])[job.pk]}
        return JsonResponse(state | ({"has_first_rows": True} if has_first_rows(job) else {}))

    def action_view(self, request: HttpRequest, pk: int, action: str) -> HttpResponse:
        job = self.get_or_404(request, pk, Ability.WORK)
        try:
            following = self.job_actions[action](job, request.user)
            return redirect("admin:index" if "from_home" in request.POST else following or job)
        except ValidationError as error:
            self.message_user(request, " ".join(error.messages), messages.ERROR)
            return redirect(job)

    def download_view(self, request: HttpRequest, pk: int, name: str) -> HttpResponseBase:
        job = self.get_or_404(request, pk)
        try:
            return results.download(request, job, name, for_spreadsheets=True)
        except Refusal as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return redirect(job)

    def upload_download_view(self, request: HttpRequest, pk: int, upload_id: int) -> HttpResponseBase:
        entry = get_object_or_404(self.get_or_404(request, pk).inputs, upload_id=upload_id)
        return results.download_upload(entry.upload)
