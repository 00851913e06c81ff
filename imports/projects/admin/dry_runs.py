"""The dry run on a format's or a project's page: its samples, its start, and its result as a piece of that page."""

from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.access import Ability, scoped
from imports.accounts.models import Organization
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.editor.fields import JsonTextField
from imports.configuration.posted_answers import posted_answers
from imports.configuration.steps import in_step
from imports.files.models import InputFormat, OutputFormat, Upload
from imports.jobs.dry_run_pages import first_rows_page, stages_in
from imports.jobs.first_rows import has_first_rows
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.jobs.previews import previews
from imports.projects.admin.samples import as_sample, samples
from imports.projects.admin.suggestions import accepted_steps
from imports.projects.dry_runs import ProjectDryRun
from imports.projects.models import Project, Step
from imports.projects.plans import format_choice


class DryRunForm(forms.Form):
    """Also posted: `type` and `params`, once for a format or once for each step."""

    subject = forms.ChoiceField(choices={"format": "format", "steps": "steps", "suggest": "suggest"})
    name = forms.CharField(required=False, max_length=200)
    read_with = forms.CharField(required=False, max_length=18)
    answers = forms.CharField(required=False)
    file = forms.FileField(required=False, allow_empty_file=True)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST, request.FILES)
        self.user = request.user
        self.editors = list(zip(request.POST.getlist("type"), request.POST.getlist("params"), strict=False))
        choices: dict[str, Any] = {
            "organization": Organization,
            "project": Project,
            "input_format": InputFormat,
            "upload": Upload,
        }
        for name, model in choices.items():
            self.fields[name] = forms.ModelChoiceField(
                scoped(model.objects.all(), self.user, Ability.CONFIGURE),
                required=model is Organization,
                error_messages={
                    "required": _("Choose the organization first."),
                    "invalid_choice": _("That {kind} is no longer there. Reload the page.").format(
                        kind=model._meta.verbose_name
                    ),
                },
            )
        self.fields["output_formats"] = forms.ModelMultipleChoiceField(
            scoped(OutputFormat.objects.all(), self.user, Ability.CONFIGURE),
            required=False,
            error_messages={"invalid_choice": _("A ticked output format is no longer there. Reload the page.")},
        )

    def start(self) -> JsonResponse:
        try:
            job = self._submit()
        except ValidationError as error:
            return JsonResponse({"errors": error.messages})
        urls = {name: reverse(f"admin:jobs_job_{name}", args=[job.pk]) for name in ("progress", "dry_run_result")}
        return JsonResponse({**urls, "sample": as_sample(job.uploads[0])})

    def _submit(self) -> Job:
        if not self.is_valid():
            raise ValidationError([message for messages in self.errors.values() for message in messages])
        data = self.cleaned_data
        sample = data["file"] or data["upload"]
        if sample is None:
            raise ValidationError(_("Choose a file to try."))
        return submit(self.dry_run(data), [sample], data["organization"], self.user)

    def dry_run(self, data: dict[str, Any]) -> ProjectDryRun:
        saved = {name: data[name].pk for name in ("project", "input_format") if data[name]}
        saved["answers"] = posted_answers(data["answers"])
        if data["subject"] == "format":
            return ProjectDryRun(**saved, format=self._format())
        saved["input_format"] = format_choice(data["read_with"])
        saved["output_formats"] = [output.pk for output in data["output_formats"]]
        return ProjectDryRun(**saved, steps=self.steps(), suggest=data["subject"] == "suggest")

    def _format(self) -> dict[str, Any]:
        file_type, text = self.editors[0] if self.editors else ("", "")
        if file_type not in InputFormat.option_models:
            raise ValidationError(_("Choose a type."))
        unsaved = InputFormat(name=self.cleaned_data["name"], file_type=file_type, params=JsonTextField().clean(text))
        unsaved.clean_fields(exclude=["name", "organization", "position"])
        return unsaved.as_json()

    def steps(self) -> list[dict[str, Any]]:
        steps, errors = [], []
        for number, (step_type, text) in enumerate(self.editors, 1):
            try:
                if step_type not in Step.option_models:
                    raise ValidationError(_("Choose a type."))
                steps.append(JsonTextField().clean(text) | {"type": step_type})
                Step(type=step_type, params=steps[-1]).clean_fields(exclude=["project", "position"])
            except ValidationError as error:
                errors += [in_step(number, ValidationError(message)) for message in error.messages]
        if errors:
            raise ValidationError(errors)
        return steps


class DryRunViews:
    def __init__(self, admin: ScopedAdmin) -> None:
        self.admin = admin

    def urls(self) -> list[URLPattern]:
        view = self.admin.admin_site.admin_view
        return [
            path("dry-run/", view(require_POST(self.start)), name="jobs_job_dry_run"),
            path("dry-run/samples/", view(samples), name="jobs_job_dry_run_samples"),
            path("dry-run/<int:pk>/", view(self.result), name="jobs_job_dry_run_result"),
            path(
                "dry-run/<int:pk>/accept/",
                view(require_POST(partial(accepted_steps, self.admin))),
                name="jobs_job_dry_run_accept",
            ),
        ]

    def start(self, request: HttpRequest) -> JsonResponse:
        if not self.admin.allows(request, Ability.CONFIGURE):
            raise PermissionDenied
        return DryRunForm(request).start()

    def result(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = self.admin.get_or_404(request, pk, Ability.CONFIGURE)
        if not isinstance(job.request, ProjectDryRun):
            raise Http404
        if suggestions := job.report.get("suggestions"):
            return TemplateResponse(request, "admin/jobs/dry_run/suggestions.html", {"job": job, **suggestions})
        if has_first_rows(job):
            return first_rows_page(request, job)
        context = {"job": job, "stages": stages_in(job.report), "previews": previews(job, request.GET)}
        return TemplateResponse(request, "admin/jobs/dry_run/result.html", context)
