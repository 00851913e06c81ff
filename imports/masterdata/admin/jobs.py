"""Those of a list's pages that are about jobs: its import history, the upload form, and dry runs."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from imports.accounts.access import Ability
from imports.files.limits import configured_limits
from imports.files.models import Upload
from imports.jobs import intake
from imports.jobs.models import Job, JobInput, Kind
from imports.jobs.previews import previews
from imports.masterdata.admin import MasterDataListAdmin
from imports.masterdata.admin.tables import ROWS_A_PAGE, changes_table
from imports.masterdata.forms import ConfigurationForm
from imports.masterdata.models import MasterDataList
from transformations.limits import in_bytes

SAMPLE_CHANGES = 10
page = MasterDataListAdmin.page


@page("imports/", "imports")
def history(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    jobs = (
        master_list.jobs.filter(kind=Kind.LIST_IMPORT)
        .select_related("version", "created_by")
        .defer("plan", "report", "version__partitions")
        .prefetch_related(Prefetch("inputs", JobInput.objects.select_related("upload")))
    )
    return admin.render(
        request, master_list, "imports", page=Paginator(jobs, ROWS_A_PAGE).get_page(request.GET.get("page"))
    )


@page("upload/", "upload", Ability.WORK)
def upload(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    errors = []
    if request.method == "POST":
        try:
            return redirect(intake.submit_import(master_list, request.FILES.getlist("file"), created_by=request.user))
        except ValidationError as error:
            errors = error.messages
    limit = configured_limits().file_bytes
    return admin.render(request, master_list, "upload", errors=errors, max_bytes=limit, max_size=in_bytes(limit))


@page("dry-runs/", "dry_run", Ability.CONFIGURE, post=True)
def start_dry_run(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> JsonResponse:
    """Takes the Configuration page's form, unsaved. Answers with its errors, or with the job to follow."""
    try:
        job = intake.submit(
            request.FILES.getlist("file") or _earlier_files(master_list, request.POST.get("sample", "")),
            kind=Kind.DRY_RUN,
            organization=master_list.organization,
            master_list=master_list,
            draft=_draft(request, master_list),
            created_by=request.user,
        )
    except ValidationError as error:
        return JsonResponse({"errors": error.messages})
    progress = reverse("admin:jobs_job_progress", args=[job.pk])
    result = reverse("admin:masterdata_masterdatalist_dry_run_result", args=[master_list.pk, job.pk])
    return JsonResponse({"job": job.pk, "progress": progress, "result": result})


def _draft(request: HttpRequest, master_list: MasterDataList) -> dict[str, Any]:
    form = ConfigurationForm(request.POST, instance=MasterDataList.objects.get(pk=master_list.pk))
    del form.fields["name"]
    if not form.is_valid():
        raise forms.ValidationError(form.errors.as_data())
    return form.cleaned_data


def _earlier_files(master_list: MasterDataList, dry_run_id: str) -> list[Upload]:
    """Those of that dry run, so that a sample is uploaded only once; without one, the last delivery."""
    if dry_run_id.isdecimal() and len(dry_run_id) < 19:
        if job := master_list.jobs.filter(kind=Kind.DRY_RUN, pk=int(dry_run_id)).first():
            return job.uploads
        raise ValidationError("The sample has expired. Choose the file again.")
    if job := master_list.jobs.filter(kind=Kind.LIST_IMPORT).first():
        return job.uploads
    raise ValidationError("Nothing has been delivered to this list yet. Choose a sample file.")


@page("dry-runs/<int:job_id>/", "dry_run_result", Ability.CONFIGURE)
def dry_run_result(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, job_id: int
) -> HttpResponse:
    job: Job = get_object_or_404(master_list.jobs, kind=Kind.DRY_RUN, pk=job_id)
    table = None
    if "changes" in job.report:
        with default_storage.open(f"{job.results_folder}/changes.parquet") as file:
            table = changes_table(file, None, 0, SAMPLE_CHANGES)
    return admin.render(
        request, master_list, "parts/dry_run_result", job=job, previews=previews(job, request.GET), table=table
    )
