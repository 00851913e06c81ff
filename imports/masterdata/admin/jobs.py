"""Those of a list's pages that are about jobs: its import history and dry runs."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from imports.accounts.access import Ability
from imports.configuration.posted_answers import posted_answers
from imports.configuration.steps import in_step
from imports.files.models import Upload
from imports.jobs.dry_run_pages import first_rows_page
from imports.jobs.first_rows import has_first_rows
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.jobs.previews import previews
from imports.masterdata.admin import versions
from imports.masterdata.admin.lists import MasterDataListAdmin
from imports.masterdata.admin.tables import changes_table
from imports.masterdata.dry_runs import ListDryRun
from imports.masterdata.forms import ConfigurationForm
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList

SAMPLE_CHANGES = 10
page = MasterDataListAdmin.page


@page("imports/", "imports")
def history(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    jobs = master_list.jobs.filter(kind=ListImport.kind)
    return versions.deliveries(admin, request, master_list, jobs, lambda own: master_list.versions.filter(job__in=own))


@page("dry-runs/", "dry_run", Ability.CONFIGURE, post=True)
def start_dry_run(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> JsonResponse:
    """Takes the Configuration page's form, unsaved. Answers with its errors, or with the job to follow."""
    try:
        files = request.FILES.getlist("file") or _earlier_files(master_list, request.POST.get("sample", ""))
        steps = _steps(admin, request, master_list)
        answers = posted_answers(request.POST.get("answers"))
        dry_run = ListDryRun(master_list=master_list.pk, steps=steps, answers=answers, **_unsaved(request, master_list))
        job = submit(dry_run, files, master_list.organization, request.user)
    except ValidationError as error:
        return JsonResponse({"errors": error.messages})
    progress = reverse("admin:jobs_job_progress", args=[job.pk])
    result = reverse("admin:masterdata_masterdatalist_dry_run_result", args=[master_list.pk, job.pk])
    return JsonResponse({"job": job.pk, "progress": progress, "result": result})


def _unsaved(request: HttpRequest, master_list: MasterDataList) -> dict[str, Any]:
    form = ConfigurationForm(request.POST, instance=MasterDataList.objects.get(pk=master_list.pk))
    del form.fields["name"]
    if not form.is_valid():
        raise forms.ValidationError(form.errors.as_data())
    return form.cleaned_data


def _steps(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> list[Any] | None:
    ((rows, _inline),) = admin.get_formsets_with_inlines(request, master_list)
    formset = rows(request.POST, instance=master_list)
    if not formset.management_form.is_valid():
        return None
    formset.is_valid()
    kept = [form for form in formset if form.cleaned_data and not form.cleaned_data.get("DELETE")]
    kept.sort(key=lambda form: form.cleaned_data.get("position", 0))
    if errors := [in_step(n, ValidationError(form.errors.as_data())) for n, form in enumerate(kept, 1) if form.errors]:
        raise ValidationError(errors)
    return [form.instance.as_json() for form in kept]


def _earlier_files(master_list: MasterDataList, dry_run_id: str) -> list[Upload]:
    """Those of that dry run, so that a sample is uploaded only once; without one, the last delivery."""
    if dry_run_id.isdecimal() and len(dry_run_id) < 19:
        if job := master_list.jobs.filter(kind=ListDryRun.kind, pk=int(dry_run_id)).first():
            return job.uploads
        raise ValidationError(_("The sample has expired. Choose the file again."))
    if job := master_list.jobs.filter(kind=ListImport.kind).first():
        return job.uploads
    raise ValidationError(_("Nothing has been delivered to this list yet. Choose a sample file."))


@page("dry-runs/<int:job_id>/", "dry_run_result", Ability.CONFIGURE)
def dry_run_result(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, job_id: int
) -> HttpResponse:
    job: Job = get_object_or_404(master_list.jobs, kind=ListDryRun.kind, pk=job_id)
    if has_first_rows(job):
        return first_rows_page(request, job)
    table = None
    if "changes" in job.report:
        with default_storage.open(f"{job.results_folder}/changes.parquet") as file:
            table = changes_table(file, None, 0, SAMPLE_CHANGES)
    return admin.render(
        request, master_list, "parts/dry_run_result", job=job, previews=previews(job, request.GET), table=table
    )
