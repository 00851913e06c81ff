"""The admin's channel: the pages on which a person uploads a file to a supplier, a project or a list."""

from functools import partial

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from imports.accounts.access import Ability
from imports.accounts.scoped_admin import ScopedAdmin
from imports.deliveries.forms import DeliveryForm, UploadForm
from imports.deliveries.receiving import Receipt, receive
from imports.files.limits import configured_limits
from imports.jobs.admin import JobAdmin
from imports.masterdata.admin import MasterDataListAdmin
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList
from imports.projects.layouts.views import posted
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier
from transformations.limits import in_bytes


def _to_job(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    if receipt.is_unchanged:
        messages.info(request, _("Nothing was imported: the job below had the same content and settings, and is live."))
    return redirect(receipt.job)


@SupplierAdmin.page("upload/", "upload", Ability.WORK)
def upload_to_supplier(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    form = DeliveryForm(*posted(request), user=request.user, supplier=supplier)
    if receipt := form.submit():
        return _to_job(request, receipt)
    return admin.render(request, supplier, "upload", form=form)


def upload_to_project(admin: ScopedAdmin, request: HttpRequest) -> HttpResponse:
    if not admin.has_add_permission(request):
        raise PermissionDenied
    initial = {name: request.GET.get(name) for name in ("supplier", "project")}
    form = UploadForm(*posted(request), user=request.user, initial=initial)
    if receipt := form.submit():
        return _to_job(request, receipt)
    may_configure = admin.allows(request, Ability.CONFIGURE)
    context = admin.page_context(request, _("Upload a file"), form=form, may_configure=may_configure)
    return TemplateResponse(request, "admin/jobs/job/upload.html", context)


def _routes(admin: ScopedAdmin) -> list[URLPattern]:
    return [path("add/", admin.admin_site.admin_view(partial(upload_to_project, admin)), name="jobs_job_add")]


JobAdmin.routes.append(_routes)


@MasterDataListAdmin.page("upload/", "upload", Ability.WORK)
def upload_to_list(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    errors = []
    if request.method == "POST":
        files = request.FILES.getlist("file")
        try:
            receipt = receive(ListImport(master_list=master_list.pk), files, master_list.organization, request.user)
        except ValidationError as error:
            errors = error.messages
        else:
            return _to_job(request, receipt)
    limit = configured_limits().file_bytes
    return admin.render(request, master_list, "upload", errors=errors, max_bytes=limit, max_size=in_bytes(limit))
