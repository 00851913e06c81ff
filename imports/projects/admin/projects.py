"""Admin pages for projects and their ordered steps."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms.widgets import Script
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse, reverse_lazy
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin, ScopedInline
from imports.configuration.history.admin import HistoryAdmin
from imports.configuration.step_rows import StepRows
from imports.jobs.intake import submit
from imports.masterdata.admin.lookups import WarnsOfEmptyLists
from imports.projects.admin.samples import tried_run
from imports.projects.forms import ProjectForm, StepForm
from imports.projects.history import PROJECTS
from imports.projects.layouts.views import layout_urls
from imports.projects.models import Project, Step

LISTS_URL = reverse_lazy("admin:masterdata_masterdatalist_columns")
LOOKUP_PICKERS = Script("masterdata/lookup-pickers.js", type="module", **{"data-url": LISTS_URL})


class StepInline(ScopedInline):
    model = Step
    form = StepForm
    formset = StepRows
    classes = ["sdm-steps"]

    class Media:
        js = ["projects/steps.js", LOOKUP_PICKERS]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["type", "params", *(["position"] if self.has_change_permission(request, obj) else [])]


@admin.register(Project)
class ProjectAdmin(WarnsOfEmptyLists, HistoryAdmin):
    documents = PROJECTS
    form = ProjectForm
    inlines = [StepInline]
    list_display = ["name", "organization", "step_names"]
    list_filter = ["organization"]
    search_fields = ["name"]
    routes: ClassVar[list[Callable[[ScopedAdmin], list[URLPattern]]]] = [layout_urls]  # higher apps add theirs

    def get_urls(self) -> list[URLPattern]:
        return [*(route for routes in self.routes for route in routes(self)), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return super().get_queryset(request).prefetch_related("steps")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("Upload"))
        def upload(project: Project) -> str:
            if not self.allows(request, Ability.WORK, project):
                return ""
            address = reverse("admin:jobs_job_add", query={"project": project.pk})
            return format_html('<a href="{}">{}</a>', address, _("Upload a file"))

        return [*self.list_display, upload] if self.allows(request, Ability.WORK) else list(self.list_display)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        return self._run_sample(request, obj) or super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        return self._run_sample(request, obj) or super().response_change(request, obj)

    def _run_sample(self, request: HttpRequest, project: Project) -> HttpResponse | None:
        """The button "Save and run this file" names the upload that the steps were tried on."""
        if "_run" not in request.POST:
            return None
        try:
            run, upload = tried_run(project, request.POST["_run"])
            job = submit(run, [upload], project.organization, request.user)
        except ValidationError as error:
            self.message_user(request, " ".join([_("The file was not run."), *error.messages]), messages.WARNING)
            return None
        self.message_user(request, _("Saved “{name}”.").format(name=project), messages.SUCCESS)
        return redirect(job)

    @admin.display(description=gettext_lazy("Steps"))
    def step_names(self, project: Project) -> str:
        return " → ".join(str(step) for step in project.steps.all())
