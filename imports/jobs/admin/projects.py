"""Admin pages for projects and their ordered steps."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedInline
from imports.files.history.admin import HistoryAdmin
from imports.jobs.forms import ProjectForm, StepForm
from imports.jobs.models import Project, Step
from imports.jobs.project_history import PROJECTS


class StepInline(ScopedInline):
    model = Step
    form = StepForm
    classes = ["sdm-steps"]

    class Media:
        js = ["jobs/steps.js"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["type", "params", *(["position"] if self.has_change_permission(request, obj) else [])]


@admin.register(Project)
class ProjectAdmin(HistoryAdmin):
    documents = PROJECTS
    form = ProjectForm
    inlines = [StepInline]
    list_display = ["name", "organization", "step_names"]
    list_filter = ["organization"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return super().get_queryset(request).prefetch_related("steps")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description="Upload")
        def upload(project: Project) -> str:
            if not self.allows(request, Ability.WORK, project):
                return ""
            return format_html('<a href="{}?project={}">Upload a file</a>', reverse("admin:jobs_job_add"), project.pk)

        return [*self.list_display, upload] if self.allows(request, Ability.WORK) else list(self.list_display)

    @admin.display(description="Steps")
    def step_names(self, project: Project) -> str:
        return " → ".join(str(step) for step in project.steps.all())
